import gzip
import shlex

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from qastack.data.dataset import read_dataset
from qastack.data.frames import write_frame
from qastack.data.pairs import Pairs
from qastack.data.sources import Sources
from qastack.errors import InputError

HEADER = ("question1", "question2", "is_duplicate")
TEST_HEADER = "test_id,question1,question2\n"


def test_pairs_store_each_text_once_in_byte_order():
    pairs = Pairs.from_texts(pa.chunked_array([["é", "b"], [None, "b"]]), pa.array(["Z", "b", "b ", "é"]))
    assert pairs.texts.equals(pa.array(["", "Z", "b", "b ", "é"], pa.large_string()))
    assert (pairs.first.tolist(), pairs.second.tolist()) == ([1, 2, 0, 2], [4, 2, 3, 4])
    assert pairs.first.dtype == pairs.second.dtype == np.int32


def test_no_pairs():
    nothing = pa.array([], pa.string())
    assert len(Pairs.from_texts(nothing, nothing)) == 0


@pytest.mark.parametrize(
    "header",
    [
        ("Question 1", "QUESTION_2", "Is Duplicate"),
        ("#1 String", "#2 String", "Quality"),
        ("alt", "neu", "gleich"),
        ("old", "new", "duplicate"),
        ("a", "b", "y"),
        ("0", "1", "2"),
    ],
)
def test_columns_are_found_under_any_header(header, save, rows, read_rows):
    assert read_rows(save("train.csv", [header, *rows])) == rows


def test_ids_and_categories_are_no_texts(save, rows, read_rows):
    wide = [(f"T-{n}", "billing", label, one, other) for n, (one, other, label) in enumerate(rows)]
    assert read_rows(save("train.csv", [("ticket", "queue", "verdict", "old", "new"), *wide])) == rows


@pytest.mark.parametrize("spellings", [("0.0", "1.0"), ("FALSE", "True"), ("no", " Yes"), ("n", "y")])
def test_label_spellings(spellings, save, rows, read_rows):
    assert read_rows(save("train.csv", [(one, other, spellings[label]) for one, other, label in rows])) == rows


def test_awkward_pairs_are_kept(save, rows, read_rows):
    rows[:5] = [("", "n/a", 0), ("", "", 1), ("NULL", "NaN", 0), ("same", "same", 1), ("same", "same", 0)]
    assert read_rows(save("train.csv", [HEADER, *rows[:50]])) == rows[:50]
    assert read_rows(save("train.csv", rows[:50])) == rows[:50]


@pytest.mark.parametrize("columns", ["Subject 1+body1, subject_2 + body2,label", "1+2,3+4,5"])
def test_joined_columns(columns, save, rows, read_rows):
    header = ["subject1", "body1", "subject2", "body2", "label"]
    train = save("train.csv", [header, *(("A", one, "", other, label) for one, other, label in rows)])
    test = save("test.csv", "body2,subject2,body1,subject1\nd,c,,\n")
    expected = [(f"A {one}", other, label) for one, other, label in rows]
    assert read_rows(train, test, columns) == [*expected, ("", "c d", "0")]


def test_an_ambiguous_file_shows_a_columns_option_that_works(save, rows, read_rows):
    path = save("train.csv", [("old text", "new, text", "ok", "notes"), *((*row, "See me") for row in rows)])
    with pytest.raises(InputError, match="Its columns are: 1 'old text', 2 'new, text'") as error:
        read_rows(path)
    assert read_rows(path, columns=shlex.split(str(error.value).split("--columns")[1])[0]) == rows


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda rows: [HEADER, *rows[:49]], "too few rows: it has 49"),
        (lambda rows: [HEADER, *rows, ("a", "b", 2)], "line 62: the label in column is_duplicate is '2'"),
        (lambda rows: [HEADER, ("a", "b", ""), *rows], "line 2: the label .* is empty"),
        (lambda rows: [("Why?", "How?", "maybe"), *rows], "line 1: the label in column 3 is 'maybe'"),
        (lambda rows: [HEADER, *rows, ("a", "b")], "line 62: has nothing for column is_duplicate"),
        (lambda rows: [HEADER, *((a, b, 0) for a, b, _ in rows)], "single class: every label is 0"),
        (lambda rows: [HEADER, rows[0], *rows[1:3] * 30], "only 1 row has the label 1"),
        (lambda rows: [row[:2] for row in [HEADER, *rows]], "has no label column"),
        (lambda rows: [("question1", "notes", "label"), *rows], "has no two text columns"),
        (lambda rows: [HEADER, *((a, "", label) for a, _, label in rows)], "question2 is empty in every row"),
        (lambda rows: [("a", "b", "c", "d"), *((*row, 1) for row in rows)], "which column is the label"),
        (lambda rows: [(*row, row[0]) for row in [HEADER, *rows]], "which two columns hold the texts"),
    ],
)
def test_bad_training_files(edit, message, save, rows, read_rows):
    with pytest.raises(InputError, match=f"train.csv.*{message}"):
        read_rows(save("train.csv", edit(rows)))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("1,2", "takes TEXT1,TEXT2,LABEL"),
        ("1,1,3", "uses one column twice"),
        ("0,1,2", "has no column '0'"),
        ("1,2,4", "has no column '4'"),
        ("question1,answer,is_duplicate", "has no column 'answer'.* 2 'question2'"),
    ],
)
def test_bad_columns_option(columns, message, train, read_rows):
    with pytest.raises(InputError, match=message):
        read_rows(train, columns=columns)


@pytest.mark.parametrize(
    ("content", "id_column", "ids"),
    [
        ("ID,question1,question2\n007,a,b\n1e5,c,d\n", "ID", ["007", "1e5"]),
        ("question2,question1,Ticket No.\nb,a,x\nd,c,y\n", "Ticket No.", ["x", "y"]),
        ("Vorgang,question1,question2\n9,a,b\n8,c,d\n", "Vorgang", ["9", "8"]),
        ("qid1,qid2,question1,question2\n5,6,a,b\n7,8,c,d\n", "test_id", ["0", "1"]),
        ("is_duplicate,question1,question2\n1,a,b\n?,c,d\n", "test_id", ["0", "1"]),
        ("id,sentence1,sentence2\n4,a,b\n5,c,d\n", "id", ["4", "5"]),
    ],
)
def test_test_ids(content, id_column, ids, train, save, rows, read_rows):
    test = save("test.csv", content)
    assert read_rows(train, test) == [*rows, ("a", "b", ids[0]), ("c", "d", ids[1])]
    assert read_dataset(Sources.of_files(train, test), None).id_column == id_column


@pytest.mark.parametrize(
    ("line", "ids"),
    [("{a}\t{b}", "01"), ("{a}\t{b}\t1", "01"), ("{n}\t{a}\t{b}", "78"), ("1\t{a}\t{b}", "01")],
)
def test_test_files_without_a_header(line, ids, save, rows, read_rows):
    test = save("test.tsv", line.format(n=7, a="a a", b="b b") + "\n" + line.format(n=8, a="c c", b="d d"))
    assert read_rows(save("train.csv", rows), test) == [*rows, ("a a", "b b", ids[0]), ("c c", "d d", ids[1])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEST_HEADER + "0,a,b\n1,c,d\n0,e,f\n", "line 4: the id '0' is repeated from line 2"),
        (TEST_HEADER + "0,a,b\n,c,d\n", "line 3: the id in column test_id is empty"),
        (TEST_HEADER + "0,a,b\n1,c\n", "line 3: has nothing for column question2"),
        (TEST_HEADER + "0,a,b\n2,c,d\n", "test.csv, line 3: the id '2' is not in sample_submission.csv"),
        (TEST_HEADER + "0,a,b\n", "sample_submission.csv, line 3: the id '1' is not in test.csv"),
        ("test_id,question1,notes\n0,a,b\n1,c,d\n", "no single column to match column question2"),
        ("foo,bar\na,b\nc,d\n", "Give both files the same headings"),
    ],
)
def test_bad_test_files(content, message, train, save, read_rows):
    save("sample_submission.csv", "test_id,is_duplicate\n0,1\n1,1\n")
    with pytest.raises(InputError, match=message):
        read_rows(train, save("test.csv", content))


def test_the_test_file_that_passes_is_used(train, save):
    good = TEST_HEADER + "0,a,b\n1,c,d\n"
    save("test.csv.gz", gzip.compress(good.encode()))
    for plain, unused in ((good + "1,c,d\n", True), (good, False)):
        save("test.csv", plain)
        dataset = read_dataset(Sources.in_folder(train.parent), None)
        assert dataset.test_ids.to_pylist() == ["0", "1"]
        assert dataset.understood[-1].startswith("Not used") == unused
    save("test.csv", good + "2,e,f\n")
    with pytest.raises(InputError, match="The test files differ"):
        read_dataset(Sources.in_folder(train.parent), None)


def test_what_was_understood(train):
    assert read_dataset(Sources.of_files(train, None), None).understood == [
        "train.csv: 60 rows; texts question1 and question2; label is_duplicate, 33.3% duplicates",
        "No test file",
    ]


@pytest.mark.parametrize("names", [HEADER, None])
def test_frames(names, tmp_path, rows, read_rows):
    odd = [(None, "a", True), (float("nan"), 7, 0.0), (1.5, b"b", "yes"), (pd.NA, pd.NaT, np.int8(0))]
    frame = pd.DataFrame(odd + rows, columns=names, index=["x"] * 64)
    write_frame(frame, tmp_path / "one.parquet")
    write_frame(frame.reset_index(drop=True), tmp_path / "other.parquet")
    assert read_rows(tmp_path / "one.parquet") == [
        ("", "a", 1),
        ("", "7", 0),
        ("1.5", "b", 1),
        ("", "", 0),
        *rows,
    ]
    assert (tmp_path / "one.parquet").read_bytes() == (tmp_path / "other.parquet").read_bytes()


def test_a_frame_indexed_by_its_ids_keeps_them(tmp_path, train, read_rows):
    frame = pd.DataFrame({"test_id": ["007"], "question1": ["a"], "question2": ["b"]}).set_index("test_id")
    write_frame(frame, tmp_path / "test.parquet")
    assert read_rows(train, tmp_path / "test.parquet")[-1] == ("a", "b", "007")


@pytest.mark.parametrize("text", [b"\xe9", "\ud83d"], ids=["bytes", "surrogate"])
def test_a_frame_with_broken_text_is_refused(text, tmp_path, rows, read_rows):
    with pytest.raises(InputError, match="olumn question1 .* UTF-8"):
        write_frame(pd.DataFrame([(text, "b", 1), *rows], columns=HEADER, dtype=object), tmp_path / "frame.parquet")
        read_rows(tmp_path / "frame.parquet")
