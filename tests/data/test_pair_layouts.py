import json
import shlex

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from qastack.data.dataset import read_dataset, read_new_pairs
from qastack.data.frames import write_frame
from qastack.data.records import read_records
from qastack.data.sources import Sources
from qastack.errors import InputError

NESTINGS = {
    "object of lists": lambda one, other: {"id": [1, 2], "text": [one, other]},
    "list of objects": lambda one, other: [{"id": 1, "text": one}, {"id": 2, "text": other}],
    "list": lambda one, other: [one, other],
}


def dataset_of(train, test=None):
    return read_dataset(Sources.of_files(train, test), None)


def advice(read):
    with pytest.raises(InputError, match="--columns") as error:
        read()
    return shlex.split(str(error.value).split("--columns")[1].split(";")[0])[0]


@pytest.mark.parametrize("nesting", NESTINGS)
@pytest.mark.parametrize("form", ["jsonl", "json", "parquet", "frame"])
def test_nested_pairs(nesting, form, save, rows, read_rows):
    objects = [{"questions": NESTINGS[nesting](one, other), "is_duplicate": bool(label)} for one, other, label in rows]
    if form.startswith("json"):
        path = save(f"a.{form}", json.dumps(objects) if form == "json" else "\n".join(map(json.dumps, objects)))
    elif form == "parquet":
        pq.write_table(pa.Table.from_pylist(objects), path := save("a.parquet", ""))
    else:
        write_frame(pd.DataFrame(objects), path := save("a.parquet", ""))
    assert read_rows(path, path) == rows + [(one, other, str(n)) for n, (one, other, _) in enumerate(rows)]
    assert not dataset_of(path).fields
    assert read_new_pairs(path, None, []).texts[1].to_pylist() == [row[1] for row in rows]


def test_a_nested_pair_of_three_is_refused(save, rows, read_rows):
    objects = [{"set": [one, other], "label": label} for one, other, label in rows] + [{"set": list("abc"), "label": 1}]
    with pytest.raises(InputError, match="item 61: set should hold two items"):
        read_rows(save("a.json", json.dumps(objects)))


@pytest.mark.parametrize("header", [("anchor", "positive"), ("Question", "Duplicate"), ("q1", "q2", "is_duplicate")])
def test_duplicates_only(header, save, rows, read_rows):
    ones = [(one, other, 1) for one, other, _ in rows]
    path = save("a.csv", [header, *(row[: len(header)] for row in ones)])
    assert read_rows(path) == ones
    assert "a pair of duplicates" in dataset_of(path).understood[0]


@pytest.mark.parametrize("header", [("anchor", "positive", "verdict"), ("old", "new", "verdict", "version")])
def test_an_unknown_label_is_not_taken_for_duplicates_only(header, save, rows, read_rows):
    spelt = [(one, other, ["differ", "alike"][label], 1)[: len(header)] for one, other, label in rows]
    with pytest.raises(InputError, match="column verdict is the label, write its 'alike', 'differ' as 0 and 1"):
        read_rows(save("a.csv", [header, *spelt]))


def test_pairs_with_no_label_are_duplicates_only_if_the_user_says_so(save, rows, read_rows):
    path = save("a.csv", [("question1", "question2"), *(row[:2] for row in rows)])
    assert read_rows(path, columns=advice(lambda: read_rows(path))) == [(one, other, 1) for one, other, _ in rows]


def test_triplets(save, rows, read_rows):
    triplets = [(one, other, "Zebras?" * label) for one, other, label in rows]
    found = read_rows(save("a.csv", [("anchor", "positive", "negative"), *triplets]))
    assert found[:4] == [(*rows[0][:2], 1), (rows[0][0], "Zebras?", 0), (*rows[1][:2], 1), (*rows[2][:2], 1)]
    assert len(found) == 80


@pytest.mark.parametrize("date", ["03/Feb/26 9:15 AM", "2026-02-03T09:15:00Z", "February 3, 2026"])
def test_advice_names_the_texts_and_a_label_that_trains(date, save, rows, read_rows):
    wide = [(date, "Sam Example", one, 1, other, label) for one, other, label in rows]
    path = save("a.csv", [("when", "who", "old", "seen", "new", "alike"), *wide])
    assert read_rows(path, columns=advice(lambda: read_rows(path))) == rows
    found = read_new_pairs(path, advice(lambda: read_new_pairs(path, None, [])), [])
    assert [text[0].as_py() for text in found.texts] == list(rows[0][:2])
    assert read_records(path, advice(lambda: read_records(path))).titles[0].as_py() in rows[0][:2]


def test_advice_does_not_turn_an_unknown_header_into_a_row(save, rows):
    path = save("a.csv", [("Wer", "Frage"), *(("Sam Example", row[0]) for row in rows)])
    assert read_records(path, advice(lambda: read_records(path))).titles.to_pylist() == [row[0] for row in rows]


def listings(form, names=("id", "name", "notes", "price", "cluster")):
    def side(n, word):
        return {"id": n, "name": f"{word} {n}", "notes": f"in {word}" * (n % 2), "price": f"$1,{n:03}.50", "cluster": n}

    header = [form.format(side=mark, name=name) for mark in ("left", "right") for name in names]
    header = [name.replace("#left", "1").replace("#right", "2") for name in header]
    cells = [[side(n, word)[name] for word in ("Red", "White") for name in names] + [n % 2] for n in range(60)]
    return [[*header, "label"], *cells]


@pytest.mark.parametrize("form", ["{side}_{name}", "{name} ({side})", "{name}#{side}"])
def test_fields(form, save, read_rows):
    train = save("train.csv", listings(form))
    dataset = dataset_of(train, save("test.csv", listings(form)[:3]))
    assert [(field.name, field.numeric) for field in dataset.fields] == [("name", 0), ("notes", 0), ("price", 1)]
    assert read_rows(train)[:2] == [("Red 0", "White 0", 0), ("Red 1 in Red", "White 1 in White", 1)]
    assert dataset.fields[0].right.to_pylist()[59:] == ["White 59", "White 0", "White 1"]
    assert dataset.fields[2].left[59:].tolist() == [1059.5, 1000.5, 1001.5]

    stored = json.loads(json.dumps([dataset.text_headings, dataset.field_headings]))
    new = read_new_pairs(save("new.csv", [row[::-1] for row in listings(form, ["name", "notes"])]), None, *stored)
    assert new.texts[0][1].as_py() == "Red 1 in Red" and new.fields[1].left[1].as_py() == "in Red"
    assert np.isnan(new.fields[2].left).all() and "lacks fields" in new.understood[-1]


def test_the_order_of_the_columns_does_not_change_the_texts(save, read_rows):
    table = listings("{side}_{name}")
    assert read_rows(save("a.csv", table)) == read_rows(save("b.csv", [row[::-1] for row in table]))


def test_only_fields_that_both_tables_have(save, read_rows):
    train = save("train.csv", listings("{side}_{name}"))
    test = save("test.csv", listings("{side}_{name}", ["name", "price"]))
    assert [field.name for field in dataset_of(train, test).fields] == ["name", "price"]
    assert read_rows(train, test)[1] == ("Red 1", "White 1", 1)


@pytest.mark.parametrize(("extra", "fields"), [("qid", []), ("label", []), ("views", ["question", "views"])])
def test_two_usual_texts_stay_the_texts(extra, fields, save, rows, read_rows):
    header = (f"{extra}1", f"{extra}2", "question1", "question2", "is_duplicate")
    train = save("train.csv", [header, *((n, n + 1, *row) for n, row in enumerate(rows))])
    assert read_rows(train) == rows
    assert [field.name for field in dataset_of(train).fields] == fields
