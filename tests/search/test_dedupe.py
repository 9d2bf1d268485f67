"""`dedupe` with no trained model."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qastack
from qastack.cli.main import main
from qastack.jobs.search import neighbours
from qastack.jobs.search.clusters import cluster
from qastack.jobs.search.segment import Segment

TEMPLATE = """### Before you file
- [x] I looked through the open and closed issues and found no report of this
- [x] I have read the contribution guide and agree to the code of conduct

### What happened
{}

### Anything else
_No response_"""
ISSUES = {
    "Dark theme resets after restart": "I pick the dark theme, quit, and it is light again.",
    "Export to PDF drops images": "Pictures are missing from the exported document.",
    "Add Hindi translation": "The menus should be offered in Hindi.",
    "Calendar shows wrong week number": "Week numbers are one too high in January.",
    "Dark mode is lost on restart": "After restarting the app my dark theme is gone.",
    "Images missing in PDF export": "The exported PDF has no pictures.",
}
OPENING = " ".join(f"Rule {number} of the help desk applies to this message too." for number in range(60))
APART = [
    *("Which foods are safe for dogs?", "Which foods are not safe for dogs?"),
    *("How do I enable two-factor authentication?", "How do I disable two-factor authentication?"),
    *("Is 5 mg of melatonin safe for a child?", "Is 50 mg of melatonin safe for a child?"),
    *("Best book for learning C", "Best book for learning C#", "What is the value of 5", "What is the value of 5!"),
    *("Cheapest flights from Oslo to Lisbon", "Cheapest flights from Lisbon to Oslo"),
    *(
        "minWidth is ignored on labels",
        "maxWidth is ignored on labels",
        "Unlock account jsmith",
        "Unlock account asmith",
    ),
    *("Onboard new hire: Maria Lopez", "Onboard new hire: Mario Lopez", "Disk full on web-a", "Disk full on web-b"),
    *(f"Order #{number} has not arrived, where is my package?" for number in range(100_000, 100_020)),
]


@pytest.fixture(params=["none", "auto"])
def clusters_of(request, tmp_path):
    if request.param == "auto":
        request.getfixturevalue("default_encoder")
    return lambda **columns: qastack.dedupe(pd.DataFrame(columns), work=tmp_path, encoder=request.param)["cluster"]


def test_contrasts_stay_apart_while_typos_and_copies_join(clusters_of):
    same = ["How do I learn Python?", "How do I lern Pyhton?", "how do I  learn python"]
    assert clusters_of(question=same + APART).tolist() == [1, 1, 1, *range(2, len(APART) + 2)]


def test_a_reporters_version_parts_no_tickets_but_another_term_in_the_title_does(clusters_of):
    titles = [f"Export of the monthly report to {kind} fails" for kind in ("printer", "printer", "clipboard")]
    steps = "Open the monthly report, press export and wait. A dialog then says that the export has failed."
    bodies = [f"{steps}\nVersion: {version}" for version in ("1.2.0", "1.3.1", "1.2.0")]
    assert clusters_of(title=titles, body=bodies).tolist() == [1, 1, 2]


@pytest.mark.parametrize("count", [2, 4])
def test_long_texts_are_judged_past_the_opening_that_they_share(clusters_of, count):
    endings = ["The door sensor reports open all night.", "Please send me a new laptop charger soon."]
    endings += ["My invoice shows the wrong address on it.", "Who can unlock the meeting room upstairs?"]
    texts = [f"{OPENING} {ending}" for ending in endings[:count]]
    assert clusters_of(question=[*texts, texts[0].upper()]).tolist() == [*range(1, count + 1), 1]


def test_a_template_joins_nothing_and_hides_nothing(default_encoder, tmp_path):
    issues = pd.DataFrame({"title": list(ISSUES), "body": [TEMPLATE.format(text) for text in ISSUES.values()]})
    assert qastack.dedupe(issues, work=tmp_path)["cluster"].tolist() == [1, 2, 3, 4, 1, 2]


def test_every_row_and_column_comes_back_with_its_canonical_row(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = ["How do I learn Python?", "", "=1+cmd|' /C calc'!A0", "How do I learn Pyhton?", ""]
    created = ["2026-03-01", "2026-03-02", "2026-03-03", "2026-01-04", "2026-03-05"]
    pd.DataFrame({"question": texts, "owner": list("abcde"), "created": created}).to_csv("backlog.csv", index=False)
    for _ in range(2):
        assert main(["dedupe", "backlog.csv", "--out", "clusters.csv", "--encoder", "none"]) == 0
    written = pd.read_csv("clusters.csv", keep_default_na=False).to_dict("list")
    probabilities = written.pop("probability")
    assert list(written.items()) == [
        ("id", [1, 2, 3, 4, 5]),
        ("question", [*texts[:2], f"'{texts[2]}", *texts[3:]]),
        ("cluster", [1, 2, 3, 1, 4]),
        ("cluster_size", [2, 1, 1, 2, 1]),
        ("owner", list("abcde")),
        ("created", created),
        ("canonical", [4, 2, 3, 4, 5]),
    ]
    assert 0.5 <= probabilities[0] < 0.999 and probabilities[1:] == [1] * 4


def test_dedupe_joins_what_a_search_of_the_same_file_calls_likely(tracker, tmp_path):
    table = tracker[["id", "title"]][:80]
    qastack.index(table, work=tmp_path, encoder="none")
    found = qastack.dedupe(table, work=tmp_path)
    joined = found[found["id"] != found["canonical"]]
    assert len(joined) > 10
    with qastack.Index(tmp_path) as index:
        for row in joined.itertuples():
            matches = index.search(row.title)
            assert row.canonical in [match.id for match in matches if match.probability >= 0.5]


def test_marked_duplicates_stay_together_however_they_are_worded(faq, tmp_path):
    marked = faq.assign(duplicate_of=["", "q0", "q1", "", "", "gone", "", ""])
    assert qastack.dedupe(marked, work=tmp_path, encoder="none")["cluster"].tolist() == [1, 1, 1, 2, 3, 4, 5, 6]


@given(st.lists(st.integers(1, 12), min_size=2, max_size=5), st.randoms())
def test_one_false_link_joins_no_two_clusters(sizes, random):
    truth = np.repeat(np.arange(len(sizes)), np.array(sizes) + 1)
    random.shuffle(truth)
    chances = np.where(truth[:, None] == truth, 0.9, 0.1)
    one, other = np.argmax(truth == 0), np.argmax(truth == 1)
    chances[one, other] = chances[other, one] = 0.85
    found, _ = cluster(len(truth), np.argwhere(np.triu(chances, 1)), lambda pairs: chances[tuple(pairs.T)], 0.5)
    np.testing.assert_array_equal(found[:, None] == found, truth[:, None] == truth)


@given(st.integers(2, 9), st.integers(0, 999))
def test_no_small_cluster_holds_a_pair_that_was_judged_apart(count, seed):
    chances = np.random.default_rng(seed).random((count, count)) ** 0.5
    chances = np.triu(chances, 1) + np.triu(chances, 1).T + np.eye(count)
    found, against = cluster(count, np.argwhere(np.triu(chances, 1)), lambda pairs: chances[tuple(pairs.T)], 0.5)
    assert chances[found[:, None] == found].min() >= 0.5
    np.testing.assert_array_equal(against, chances[found, np.arange(count)])


@pytest.mark.parametrize("most_compared", [0, 10_000])
def test_neighbours_are_the_nearest_by_either_method(monkeypatch, most_compared):
    monkeypatch.setattr(neighbours, "_MOST_COMPARED", most_compared)
    monkeypatch.setattr(neighbours, "_COLUMNS_AT_ONCE", 128)
    vectors = np.random.default_rng(0).integers(-100, 100, (600, 16), np.int8)
    scales = (1 / np.linalg.norm(vectors.astype(float), axis=1)).astype(np.float32)
    units = vectors * scales[:, None]
    nearest = np.argsort(-units @ units.T)[:, 1:4]
    expected = {(min(row, other), max(row, other)) for row in range(600) for other in nearest[row]}
    found = set(map(tuple, neighbours.neighbour_pairs(Segment(*[scales] * 3, vectors, *[scales] * 3), 3)))
    assert len(found ^ expected) <= (0 if most_compared else len(expected) / 100)
