import bz2
import csv
import gzip
import json
import lzma
import zipfile
from uuid import UUID

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qastack.data import limits
from qastack.data.dataset import read_new_pairs
from qastack.data.frames import write_frame
from qastack.data.numbers import read_numbers
from qastack.data.reader import read_table
from qastack.errors import InputError

HEADER = ("question1", "question2", "is_duplicate")
COMPRESSORS = {
    "": bytes,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda content: pa.compress(content, "zstd", asbytes=True),
}


def save_workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.fixture(params=["csv", "jsonl", "parquet", "xlsx"])
def each_format(request, tmp_path, save, rows):
    path = tmp_path / f"pairs.{request.param}"
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    if request.param == "xlsx":
        save_workbook(path, notes=[["Made by the support team"]], pairs=[["Title"], [], HEADER, *rows])
    elif request.param == "parquet":
        pq.write_table(pa.Table.from_pylist([{**record, "tags": ["a"]} for record in records]), path)
    else:
        save(path.name, "\n".join(map(json.dumps, records)) if request.param == "jsonl" else [HEADER, *rows])
    return path


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_every_format_under_every_compression(each_format, suffix, save, rows, read_rows):
    assert read_rows(save(each_format.name + suffix, COMPRESSORS[suffix](each_format.read_bytes()))) == rows


def test_a_zip_takes_its_format_from_its_one_visible_file(each_format, tmp_path, rows, read_rows):
    with zipfile.ZipFile(tmp_path / "train.zip", "w") as archive:
        archive.write(each_format, f"export/{each_format.name}")
        archive.writestr(f"__MACOSX/._{each_format.name}", "")
    assert read_rows(tmp_path / "train.zip") == rows
    with zipfile.ZipFile(tmp_path / "train.zip", "a") as archive:
        archive.writestr("test.csv", "")
    with pytest.raises(InputError, match="should hold one file"):
        read_rows(tmp_path / "train.zip")


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_a_truncated_archive_is_refused(train, suffix, save):
    with pytest.raises(InputError, match="cannot be read"):
        read_table(save(f"train.csv{suffix}", COMPRESSORS[suffix](train.read_bytes())[:-20]))


awkward_text = st.text(st.sampled_from("ab \"',;|\t\n\r\\#\0é😀\u2028\ufeff"), max_size=12) | st.text(max_size=8)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(
    texts=st.lists(st.tuples(awkward_text, awkward_text), min_size=1, max_size=8),
    delimiter=st.sampled_from(",;|\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_comes_back(tmp_path_factory, as_csv, texts, delimiter, quoting):
    rows = [[str(number), *pair] for number, pair in enumerate(texts)]
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    header = ["id", "one", "other"]
    content = as_csv([header, *rows], delimiter=delimiter, quoting=quoting, lineterminator="\r\n")
    path.write_bytes(content.encode())
    try:
        table = read_table(path, header)
    except InputError as error:
        assert delimiter == "\t" and "either one row" in str(error)
    else:
        assert [column.to_pylist() for column in table.columns] == [list(c) for c in zip(*rows, strict=True)]


LAYOUTS = {
    "byte order mark": lambda text: "\ufeff" + text,
    "windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old mac line ends": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "titles": lambda text: "Pairs, second batch\nExported:,2024\n\n" + text,
    "separator hint": lambda text: "sep=,\n" + text,
    "headings in two rows": lambda text: "Old,New,Verdict\n" + text,
    "empty rows": lambda text: "\n" + text.replace("1\n", "1\n,,\n \n"),
    "stray columns": lambda text: "".join(f",{line},,\n" for line in text.splitlines()),
    "spaces after separators": lambda text: text.replace('",', '", ').replace("?,", "?, "),
    "no header": lambda text: text.split("\n", 1)[1],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, train, save, rows, read_rows):
    assert read_rows(save("saved.csv", LAYOUTS[layout](train.read_text("utf-8")))) == rows


def test_skipped_rows_are_reported(save):
    table = read_table(save("test.csv", "My title\na,b\nx,y\n,\nz,w\n,\n"), ["a", "b"])
    assert table.lines.tolist() == [3, 5]
    assert table.notes == (
        "skipped what stands above the header, from 'My title'",
        "skipped rows of empty cells: 1, from line 4",
    )


@pytest.mark.parametrize("start", [0, 1000])
def test_bare_quote_marks_in_tsv_swallow_no_row(start, save, rows, read_rows):
    rows = rows * 20
    rows[start : start + 3] = [('"Open', "a", 0), ('"Yes," she said', "b", 1), ('"Whole"', 'c 5"', 0)]
    assert read_rows(save("train.tsv", "".join(f"{a}\t{b}\t{label}\n" for a, b, label in rows))) == rows


@pytest.mark.parametrize(("separator", "header"), [("\t", []), ("\t", [HEADER]), (";", [HEADER])])
def test_texts_full_of_commas_do_not_choose_the_separator(separator, header, save, as_csv, rows, read_rows):
    rows = [(f"A, b, c, {one}", other, label) for one, other, label in rows]
    assert read_rows(save("train.txt", as_csv(header + rows, delimiter=separator))) == rows


@pytest.mark.parametrize("separator", ",;|\t")
def test_the_separator_is_found_without_known_headings(separator, save, as_csv, rows, read_rows):
    rows[3] = ("A|b; it's c\td", 'Say "e",\nf', 1)
    assert read_rows(save("train.txt", as_csv([("alt", "neu", "gleich"), *rows], delimiter=separator))) == rows


def test_a_long_cell_is_read_whole(save, rows, read_rows):
    rows[0] = ("A, b. " * 200_000 + "End", "z", 1)
    assert read_rows(save("train.csv", [HEADER, *rows])) == rows


def test_json_numbers_stay_as_typed(save):
    table = read_table(save("test.jsonl", '{"id": 1e5, "text": null}\n\n{"text": 1.50, "id": "007"}\n'))
    assert [column.to_pylist() for column in table.columns] == [["1e5", "007"], ["", "1.50"]]


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path, rows, read_rows):
    book = openpyxl.load_workbook(save_workbook(tmp_path / "pairs.xlsx", pairs=[HEADER, *rows]))
    book["pairs"].merge_cells("A2:A3")
    book.save(tmp_path / "pairs.xlsx")
    assert read_rows(tmp_path / "pairs.xlsx") == [rows[0], (rows[0][0], *rows[1][1:]), *rows[2:]]


def test_a_workbook_with_two_tables_is_refused(tmp_path, rows):
    with pytest.raises(InputError, match="several sheets: old, new"):
        read_table(save_workbook(tmp_path / "pairs.xlsx", old=rows, new=rows))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "a.csv: is empty"),
        ("a.csv", "a,b\n", "has a header but no rows"),
        ("a.csv", "a,b\nx,y\ncafé,z\n".encode("cp1252"), "line 3: the encoding is not UTF-8"),
        ("a.csv", b"a,b\n" + b"x,y\n" * 9000 + b"\xe9,z\n", "line 9002: the encoding is not UTF-8"),
        ("a.csv", "a,b\nx,y\n".encode("utf-16"), "line 1: the encoding is not UTF-8"),
        ("a.csv", "a,b\nx,y\n".encode("utf-16-le"), "line 1: .* the encoding is not UTF-8"),
        ("a.csv", 'a,b\n"x\ny",z\nv,w,u\n', "line 4: has 3 cells, but the table has 2 columns"),
        ("a.csv", "a,b,\nx,y,\nx,y,\nv,w,u,\n", "line 4: has 4 cells"),
        ("a.csv", "a,b,\nx,y\nx,y\nv,w,u\n", "line 4: has 3 cells"),
        ("a.csv", 'a,b\nx,y\n"v,w\nt,u\n', "line 3: a quoted text is not closed"),
        ("a.csv", 'a,b\n"say \\"x\\"",y\n', "line 2: .* write a quote mark twice"),
        ("a.csv", "a,b\nx,y\na,b\nv,w\n", "line 3: repeats the header"),
        ("a.tsv", 'a\tb\n"x\ty\nv 5"\tw\n', "line 2: the lines up to 3 are either one row"),
        ("a.csv", "a,b\nx,y\nv," + "w" * 2_000_001, "line 3: a cell is longer than the limit"),
        ("a.jsonl", '{"a": "' + "w" * 2_000_001 + '"}', "line 1: a cell is longer than the limit"),
        ("a.jsonl", '{"a": 1}\n{"a": \n', "line 2: JSON Lines needs one whole object"),
        ("a.json", '[{"a": 1}, 2]', "item 2: is not an object"),
        ("a.json", '[{"a": 1},\n{"a": }]', "line 2: is not valid JSON"),
        ("a.json", "[]", "is empty"),
        ("a.jsonl", '{"a": "\\ud83d"}', "half of a surrogate pair"),
        ("a.xlsx", "a,b\n", "cannot be read as a workbook"),
        ("a.parquet", "a,b\n", "cannot be read as parquet"),
        ("a.csv.gz", "a,b\n", "not what its name says"),
        ("a.zip", "a,b\n", "not what its name says"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_bad_files(name, content, message, save):
    with pytest.raises(InputError, match=message):
        read_table(save(name, content), ["a", "b"])


@pytest.mark.parametrize(("limit", "message"), [("MAX_ROWS", "more rows than"), ("MAX_BYTES", "larger than")])
def test_size_limits(limit, message, each_format, monkeypatch):
    monkeypatch.setattr(limits, limit, 59)
    with pytest.raises(InputError, match=message):
        read_table(each_format)


def test_spaces_around_a_text_do_not_make_it_another_text(save, rows, read_rows):
    padded = [(f" {first}\u00a0", f"{second} ", label) for first, second, label in rows]
    assert read_rows(save("train.csv", [HEADER, *padded])) == rows


def test_a_hidden_sheet_is_no_second_table(tmp_path, rows, read_rows):
    book = openpyxl.load_workbook(save_workbook(tmp_path / "a.xlsx", old=rows[::-1], pairs=[HEADER, *rows]))
    book["old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert read_rows(tmp_path / "a.xlsx") == rows


@pytest.mark.parametrize("error", ["#N/A", "#REF!"])
def test_an_error_cell_stops_only_what_needs_it(error, tmp_path, rows, read_rows):
    path = save_workbook(tmp_path / "a.xlsx", pairs=[(*HEADER, "views"), (*rows[0], error), *rows[1:]])
    assert read_rows(path) == rows
    assert np.isnan(read_numbers(read_table(path), 3)[0])
    with pytest.raises(InputError, match=f"row 62: column question2 holds the spreadsheet's error {error}"):
        read_rows(save_workbook(path, pairs=[HEADER, *rows, ("Why?", error, 1)]))


def test_a_number_keeps_the_zeros_that_its_format_shows(tmp_path):
    cases = [(17, '"T-"0', "T-17"), (7, '"T-"General', "T-7"), (7, '"T-"#', "T-7"), (7, '"EUR "0', "7")]
    cases += [(7, "000", "007"), (12345, "000", "12345"), (7, '"T-"000', "T-007"), (1234, r"000\-00", "012-34")]
    cases += [(7, "General", "7"), (7, "0.00", "7"), (1200, "#,##0", "1200"), (7.5, "000", "7.5"), ("a", "000", "a")]
    book = openpyxl.Workbook()
    sheet = book.create_sheet("second")
    sheet["AB1"] = "id"
    for row, (value, number_format, _) in enumerate(cases, start=2):
        sheet.cell(row, 28, value).number_format = number_format
    sheet["AD40"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx", ["id"]).columns[27].to_pylist() == [shown for _, _, shown in cases]


ID = UUID("f81d4fae-7dec-11d0-a765-00a0c91e6bf6")


@pytest.mark.parametrize("as_frame", [False, True])
@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (pa.array([12345678901.0]), "12345678901"),
        (pa.array([0.25]), "0.25"),
        (pa.array([ID.bytes], pa.uuid()), str(ID)),
        (pa.array([ID.bytes], pa.binary(16)), str(ID)),
        (pa.array(["007"]).dictionary_encode(), "007"),
    ],
    ids=lambda value: str(getattr(value, "type", "")),
)
def test_typed_ids_beside_unused_bytes(ids, expected, as_frame, tmp_path, train, read_rows):
    content = pa.table({"id": ids, "question1": ["a"], "question2": ["b"], "photo": [b"\xff\xd8"], "vector": [[0.5]]})
    path = tmp_path / "test.parquet"
    write_frame(content.to_pandas(), path) if as_frame else pq.write_table(content, path)
    assert read_rows(train, path)[-1] == ("a", "b", expected)


def test_a_note_under_no_heading_is_no_text_and_hides_no_id(save):
    found = read_new_pairs(save("a.csv", "Vorgang,alt,neu,\n7,a a,b b,\n8,c c,d d,check again\n9,e e,f f,\n"), None, [])
    assert (found.ids.to_pylist(), found.texts[1].to_pylist()) == (["7", "8", "9"], ["b b", "d d", "f f"])


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("question\nWhy?\n\nHow?\n\n", ["Why?", "", "How?"]),
        ('question\n""\nWhy?\n""\n', ["", "Why?", ""]),
        ("# Exported: today, at noon\nsep=,\nquestion\nWhy?\n", ["Why?"]),
        ("My report\n\nquestion\nWhy?\n", ["Why?"]),
        ("Answer\nQuestion\nWhy?\n", ["Answer", "Question", "Why?"]),
        ('question\nA; b\nC, d\n"E, f"\n', ["A; b", "C, d", "E, f"]),
    ],
)
def test_a_file_of_one_column(content, texts, save):
    assert read_table(save("a.csv", content), ["question"]).columns[0].to_pylist() == texts
