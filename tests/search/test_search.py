"""Searching with no trained model."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import qastack
from qastack.cli.main import main
from qastack.features.sentence_embeddings import Encoder
from qastack.jobs.search import pretrained
from qastack.jobs.search.backtesting import bm25_weights
from qastack.jobs.search.collection import SIGNALS, best_rows
from qastack.jobs.search.finder import in_order
from qastack.jobs.search.ranking import fitted_weights


@pytest.fixture(scope="module")
def tickets(tracker, tmp_path_factory):
    work = tmp_path_factory.mktemp("tickets")
    qastack.index(tracker, work=work, encoder="none")
    with qastack.Index(work) as index:
        yield index


def test_meaning_is_found_with_no_training_and_the_unrelated_is_left_out(default_encoder, faq, tmp_path, capsys):
    qastack.index(faq, work=tmp_path)

    def printed(*arguments):
        assert main(["search", *arguments, "--work", str(tmp_path)]) == 0
        return capsys.readouterr().out

    assert qastack.search("the quickest way to shed pounds", work=tmp_path)[0].id == "q1"
    heading, line = printed("What is the best way to learn Python?").splitlines()
    assert heading == "Likely duplicates:" and line.endswith("%  How do I learn Python?  [q0]")
    assert printed("Python tutorials for children").splitlines()[:2] == ["No likely duplicate.", "Related:"]
    assert printed("Which zeppelin is the tallest?") == "No likely duplicate.\n"
    listed = json.loads(printed("Which zeppelin is the tallest?", "--json", "--top", "5"))
    assert [list(match) for match in listed] == [["id", "question", "probability"]] * 5


@pytest.mark.parametrize("encoder", ["none", "auto"])
def test_a_misspelt_or_half_typed_query_finds_its_question(request, faq, tmp_path, encoder):
    if encoder == "auto":
        request.getfixturevalue("default_encoder")
    qastack.index(faq, work=tmp_path, encoder=encoder)
    with qastack.Index(tmp_path) as index:
        for typed, id in [("How do I lern Pyhton?", "q0"), ("how do i desc", "q6"), ("used bicy", "q7")]:
            best = index.search(typed)[0]
            assert (best.id, best.probability >= 0.02) == (id, True)
        assert index.search("How do I lern Pyhton?")[0].probability >= 0.5


def test_a_later_question_in_another_script_gets_the_multilingual_encoder(multilingual_encoder, faq, tmp_path):
    qastack.index(pd.concat([faq, faq + " again"]), work=tmp_path)
    with qastack.Index(tmp_path) as index:
        index.put("weight", "Как быстро похудеть?")
        index.put("car", "Как быстро продать машину?")
        best, second = index.search("Как мне сбросить вес за короткое время?", 2)
        assert best.id == "weight" and best.probability >= 0.5 > second.probability
        assert index.search("How can I slim down quickly?")[0].id.startswith("q1")


def test_texts_in_another_language_get_the_multilingual_encoder(multilingual_encoder, tmp_path):
    texts = [
        "Wie kann ich mein Passwort ändern?",
        "Wie kann ich mein Konto löschen?",
        "Wie lässt sich das Passwort wechseln?",
    ]
    assert qastack.dedupe(pd.DataFrame({"question": texts}), work=tmp_path)["cluster"].tolist() == [1, 2, 1]


def test_without_a_download_the_error_names_the_way_out(faq, tmp_path, monkeypatch):
    monkeypatch.setattr("qastack.jobs.search.encoding.DEFAULT_ENCODER", str(tmp_path / "absent/model"))
    with pytest.raises(qastack.InputError, match="--encoder none"):
        qastack.index(faq, work=tmp_path)
    assert qastack.index(faq, work=tmp_path, encoder="none") == len(faq)
    assert qastack.search("learn python", work=tmp_path)[0].id == "q0"


def test_vectors_are_computed_once_unless_their_cache_is_damaged(default_encoder, tracker, tmp_path, monkeypatch):
    embedded, embed = [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda self, texts: embedded.append(len(texts)) or embed(self, texts))
    monkeypatch.setattr(pretrained, "_FEW_TEXTS", 0)
    titles, cache = tracker[["id", "title"]], tmp_path / "search/vectors.sqlite"
    for count in (20, 22, 40):
        qastack.index(titles[:count], work=tmp_path)
    assert embedded == [20, 2, 18]
    expected = qastack.dedupe(titles[:40], work=tmp_path)
    content = cache.read_bytes()
    for damaged in (b"", b"noise" * 1000, content[:-300] + bytes(100) + content[-200:]):
        embedded.clear()
        cache.write_bytes(damaged)
        pd.testing.assert_frame_equal(qastack.dedupe(titles[:40], work=tmp_path), expected)
        assert sum(embedded) > 0


def test_a_match_brings_its_records_other_parts(tickets, tracker):
    row = tracker.iloc[12]
    assert tickets.search(row["title"], body=row["body"])[0].as_json() == {
        "id": "T-12",
        "question": row["title"],
        "probability": 0.999,
        "created": "2024-01-13T00:00:00Z",
        "fields": {"project": "usual", "labels": "core"},
        **row[["body", "url", "duplicate_of"]],
    }


@pytest.mark.parametrize(
    ("where", "before", "rows"),
    [
        ({"Project": "RARE"}, None, "project == 'rare'"),
        (["project=rare", "labels=ui"], "2024-06-01", "project == 'rare' and created < '2024-06-01'"),
        ({"project": ["rare", "usual"], "labels": "ui"}, "2024-01-20", "labels != 'core' and created < '2024-01-20'"),
        ({"project": "absent"}, None, "project == 'absent'"),
    ],
)
def test_a_narrow_filter_still_finds_all_that_pass_it(tickets, tracker, where, before, rows):
    found = tickets.search(tracker["title"][200], where=where, before=before)
    assert {match.id for match in found} == set(tracker.query(rows)["id"])


def test_a_filter_finds_an_accent_however_it_is_encoded(plain):
    with qastack.Index(plain) as index:
        index.put("a", "The till hangs", fields={"site": "cafe\u0301"})
        assert [match.id for match in index.search("till", where={"site": "caf\u00e9"})] == ["a"]


def test_a_filter_on_an_unknown_field_is_refused(tickets):
    with pytest.raises(qastack.InputError, match="Their fields: labels, project"):
        tickets.search("a", where={"projetc": "rare"})


def test_recency_counts_only_where_the_dates_tell_something(tracker, tmp_path):
    def age_weight(created, name):
        qastack.index(tracker[["id", "title"]].assign(created=created), work=tmp_path / name, encoder="none")
        return qastack.Index(tmp_path / name)._finder().weights[SIGNALS.index("age")]

    shuffled = tracker["created"].sample(frac=1, random_state=0).to_numpy()
    assert age_weight(tracker["created"], "real") < -0.3 < -0.1 < age_weight(shuffled, "shuffled")


def test_the_backtest_learns_from_earlier_marks_and_never_from_the_replayed_ones(tracker, tmp_path, capsys):
    result = qastack.backtest(tracker.sample(frac=1, random_state=0), work=tmp_path, encoder="none")
    assert (result.replayed, result.learnt_from) == (120, (tracker["duplicate_of"][:280] != "").sum())
    first = {system: shares[1] for system, shares in result.recall.items()}
    assert first["BM25"].out_of == 30
    assert first["qastack, with marks"].value > max(0.95, first["BM25"].value)
    # Marks that point anywhere cannot be found, unless they leak.
    leaky = tracker.copy()
    leaky.loc[280:, "duplicate_of"] = [f"T-{2 * row + 1}" for row in range(120)]
    leaky.to_csv(tmp_path / "leaky.csv", index=False)
    assert qastack.backtest(leaky, work=tmp_path, encoder="none").recall["qastack, with marks"][1].value < 0.1
    assert main(["backtest", str(tmp_path / "leaky.csv"), "--work", str(tmp_path), "--encoder", "none"]) == 0
    assert "BM25" in capsys.readouterr().out
    with pytest.raises(qastack.InputError, match="duplicate_of"):
        qastack.backtest(tracker.drop(columns="duplicate_of"), work=tmp_path)


def test_verdicts_hold_for_their_pairs_and_teach_what_counts_as_the_same(tmp_path):
    faults = ["printer jams", "screen flickers", "login hangs", "export fails", "upload stalls", "battery drains"]
    faults += ["camera freezes", "sound crackles", "backup aborts", "router reboots", "cursor jumps"]
    texts = [f"The {fault} after the update to version {version}" for fault in faults for version in (4, 5)]
    table = pd.DataFrame({"id": range(len(texts)), "question": texts})
    qastack.index(table, work=tmp_path, encoder="none")
    assert qastack.dedupe(table, work=tmp_path)["cluster"].is_unique
    with qastack.Index(tmp_path) as index:
        for first in range(0, 18, 2):
            index.judge(first, first + 1, True)
        index.judge(18, 19, False)
        assert [index.search(texts[row], 2)[1].probability >= 0.5 for row in (0, 18, 20)] == [True, False, True]
    assert qastack.dedupe(table, work=tmp_path)["cluster_size"].tolist() == [2] * 18 + [1, 1, 2, 2]


def test_rejections_raise_the_bar_for_likely(tracker, tmp_path):
    qastack.index(tracker[["id", "title"]], work=tmp_path, encoder="none")
    with qastack.Index(tmp_path) as index:
        *rejected, (question, match) = index.review(20).pairs
        before = index.search(question.question, 2)[1].probability
        for one, other in rejected:
            index.judge(one.id, other.id, False)
        assert index.search(question.question, 2)[1].probability < 0.5 < before


def test_learnt_weights_recover_those_that_chose_the_duplicates():
    rng, truth = np.random.default_rng(0), np.array([2.0, -1.0, 0.0])
    signals = [rng.normal(size=(rng.integers(2, 9), 3)) for _ in range(2000)]
    lists = [(own, np.arange(len(own)) == np.argmax(own @ truth + rng.gumbel(size=len(own)))) for own in signals]
    np.testing.assert_allclose(fitted_weights(lists, np.zeros(3), np.ones(3)), truth, atol=0.15)


def test_the_backtests_bm25_is_that_of_bm25s():
    import bm25s

    counts = np.random.default_rng(0).poisson(0.7, (30, 12))
    peer = bm25s.BM25()
    peer.index([[f"w{term}" for term in np.repeat(np.arange(12), row)] for row in counts], show_progress=False)
    ours = bm25_weights(sparse.csr_array(counts.astype(float)))[:, [1, 5]].sum(axis=1)
    np.testing.assert_allclose(ours, peer.get_scores(["w1", "w5"]), rtol=1e-5)


@given(st.integers(0, 3000), st.integers(1, 20), st.floats(0, 1))
def test_the_best_rows_are_those_of_a_full_sort(size, count, share_allowed):
    rng = np.random.default_rng(size)
    scores = np.where(rng.random(size) < share_allowed, rng.normal(size=size), -np.inf)
    assert best_rows(scores, count).tolist() == [row for row in np.argsort(-scores)[:count] if scores[row] > -np.inf]


@given(st.lists(st.tuples(st.floats(-9, 9), st.floats(0, 1)), min_size=1))
def test_shown_probabilities_fall_down_the_list_and_keep_every_verdict(candidates):
    scores, probabilities = np.array(candidates).T
    places, shown = zip(*in_order(scores, probabilities), strict=True)
    assert list(shown) == sorted(shown, reverse=True) and sorted(places) == list(range(len(scores)))
    for bar in (0.02, 0.5):
        np.testing.assert_array_equal(np.array(shown) >= bar, probabilities[list(places)] >= bar)
