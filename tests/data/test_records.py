import json
from datetime import UTC, datetime

import numpy as np
import pytest

from qastack.data.lists import QUESTION_NAMES, read_list
from qastack.data.records import read_records
from qastack.errors import InputError

MOMENT = datetime(2026, 2, 3, 9, 15, tzinfo=UTC).timestamp()


def listed(records, *names):
    return [getattr(records, name).to_pylist() for name in names]


def fields(records):
    return {name: cells.to_pylist() for name, cells in records.fields.items()}


def test_jira(save):
    header = ["Summary", "Issue key", "Issue id", "Created", "Labels", "Labels", "Description"]
    header += ["Inward issue link (Duplicate)", "Outward issue link (Duplicate)", "Outward issue link (Duplicate)"]
    rows = [
        ["Theme resets", "APP-1", "101", "03/Feb/26 9:15 AM", "ui", "core", "It is\nlight again. ", "APP-2", "", ""],
        ["Theme is lost", "APP-2", "102", "03/Feb/26 9:15 PM", "", "ui", "", "", "", ""],
        ["No dark theme", "APP-3", "103", "", "", "", "Gone.", "", "OLD-7", "101"],
        ["Slow start", "APP-4", "104", "", "", "", "", "", "OLD-8", ""],
    ]
    records = read_records(save("export.csv", [header, *rows]), None)
    assert listed(records, "ids", "bodies", "duplicate_of") == [
        ["APP-1", "APP-2", "APP-3", "APP-4"],
        ["It is\nlight again.", "", "Gone.", ""],
        ["", "APP-1", "APP-1", "OLD-8"],
    ]
    np.testing.assert_array_equal(records.created, [MOMENT, MOMENT + 12 * 3600, np.nan, np.nan])
    assert fields(records) == {"Issue id": ["101", "102", "103", "104"], "Labels": ["ui, core", "ui", "", ""]}
    assert "3 marked as duplicates, 1 of records that are not in this file" in records.understood


@pytest.mark.parametrize("indent", [None, 2])
def test_github(indent, save):
    author = {"id": "U_1", "is_bot": False, "login": "sam", "name": "Sam"}
    labels = [{"id": "L_1", "name": "bug"}, {"id": "L_2", "name": "good first issue"}]
    issues = [
        {"id": "I_a", "number": 9, "title": "A", "body": "a", "createdAt": "2026-02-03T09:15:00Z", "url": "http://x/9"},
        {"id": "I_b", "number": 7, "title": "B", "body": None, "author": author, "labels": labels},
    ]
    records = read_records(save("issues.json", json.dumps(issues, indent=indent)), None)
    assert listed(records, "ids", "titles", "bodies", "urls") == [["9", "7"], ["A", "B"], ["a", ""], ["http://x/9", ""]]
    assert fields(records) == {"id": ["I_a", "I_b"], "author": ["", "sam"], "labels": ["", "bug, good first issue"]}
    assert records.created[0] == MOMENT


@pytest.mark.parametrize("tags", ["<c++><io>", "|c++|io|"])
def test_stack_exchange(tags, save):
    body = (
        "<p>Is <code>a &lt; b</code> t<b>rue</b>?</p><pre><code>if a:\n  b\n</code></pre><ul><li>x</li><li>y</li></ul>"
    )
    rows = [("Id", "Title", "Body", "CreationDate", "Tags"), (4, "What is <p>?", body, "2026-02-03 09:15:00", tags)]
    records = read_records(save("QueryResults.csv", rows), None)
    assert listed(records, "ids", "titles", "bodies") == [["4"], ["What is <p>?"], ["Is a < b true?\nif a:\n  b\nx\ny"]]
    assert fields(records) == {"Tags": ["c++, io"]}


@pytest.mark.parametrize(("title", "texts"), [("T", [["T"], ["Some text"]]), ("", [["Some text"], [""]])])
def test_beir(title, texts, save):
    line = json.dumps({"_id": "d1", "title": title, "text": "Some text", "metadata": {}})
    assert listed(read_records(save("corpus.jsonl", line), None), "ids", "titles", "bodies") == [["d1"], *texts]


def test_a_key_that_first_appears_late_is_a_column(save):
    lines = [{"id": number, "title": "Why?"} for number in range(1500)] + [{"id": -2, "title": "A", "duplicate_of": 3}]
    records = read_records(save("a.jsonl", "\n".join(map(json.dumps, lines))), None)
    assert records.duplicate_of.to_pylist() == [""] * 1500 + ["3"]


def test_links_as_people_and_pandas_write_them(save):
    rows = [("id", "title", "duplicate_of"), (1, "a", "NULL"), (2, "b", "1.0"), (3, "c", "#1"), (4, "d", "4")]
    assert read_records(save("a.csv", rows), None).duplicate_of.to_pylist() == ["", "1", "1", ""]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "question,owner\nWhy?,ann\n,bob\nHow?,cy\n"), ("a.txt", "\nWhy?\n\nHow?\n\n")],
)
def test_a_blank_text_keeps_its_row(name, content, save):
    path = save(name, content)
    records = read_records(path, None)
    assert (records.titles.to_pylist(), records.ids, records.duplicate_of) == (["Why?", "", "How?"], None, None)
    assert read_list(path, QUESTION_NAMES).texts.to_pylist() == ["Why?", "How?"]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("Betreff+Inhalt,Nr", ["7", "Hallo Welt", "Mehr dazu"]),
        ("2,1", ["7", "Hallo Welt", ""]),
        ("title=Inhalt, body=Betreff+Tag, id=Tag", ["13.02.2026", "Mehr dazu", "Hallo Welt\n13.02.2026"]),
        ("Betreff,body=Inhalt,created=Tag", ["7", "Hallo Welt", "Mehr dazu"]),
    ],
)
def test_naming_the_roles(columns, expected, save):
    records = read_records(save("a.csv", "Nr,Betreff,Inhalt,Tag\n7,Hallo Welt,Mehr dazu,13.02.2026\n"), columns)
    assert [cells[0] for cells in listed(records, "ids", "titles", "bodies")] == expected
    assert np.isnan(records.created[0]) == ("created" not in columns)


@pytest.mark.parametrize(
    ("columns", "message"),
    [("when=date", "ROLE=COLUMN"), ("created=date", "line 2: .* day or with the month"), ("url=x", "no column 'x'")],
)
def test_bad_roles(columns, message, save):
    with pytest.raises(InputError, match=message):
        read_records(save("a.csv", "id,title,date\n1,Why?,03/02/2026\n"), columns)


def test_unclear_dates_are_not_guessed(save):
    records = read_records(save("a.csv", "id,title,date\n1,Why?,03/02/2026\n"), None)
    assert np.isnan(records.created).all() and fields(records) == {"date": ["03/02/2026"]}
    assert "dates are not used (line 2: '03/02/2026'" in records.understood


def test_long_html_loses_no_word(save):
    words = [f"w{number}" for number in range(9000)]
    body = "".join(f"<p class='x'>{word}</p>" for word in words)
    records = read_records(save("a.csv", [("Id", "Title", "Body"), (1, "Why?", body)]), None)
    assert records.bodies[0].as_py().split("\n") == words
