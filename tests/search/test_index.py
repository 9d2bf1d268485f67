import json
import sqlite3

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qastack
from qastack.cli.main import main
from qastack.jobs.search import bag_encoder
from qastack.jobs.search.clusters import cluster
from qastack.jobs.search.vectors import Vectors

pytestmark = pytest.mark.usefixtures("in_process")
NEW = "Which zeppelin hangar in Narnia is the tallest?"


@pytest.fixture
def indexed(work, sample):
    texts = pd.unique(pd.concat([sample.train["question1"], sample.test["question2"]]))
    qastack.index(pd.DataFrame({"Question": texts, "ID": [f"{n:05}" for n in range(len(texts))]}), work=work)
    return work


def test_duplicates_are_found_and_an_unrelated_question_has_none(indexed, sample, capsys):
    pairs = sample.test.query("is_duplicate == 1")
    with qastack.Index(indexed) as index:
        found = [
            b in [match.question for match in index.search(a)] for a, b in pairs[["question1", "question2"]].values
        ]
        assert np.mean(found) > 0.85
        assert max(index.search(text)[0].probability for text in (NEW, "qwzx vbnm", "你好", "?", "what")) < 0.5
        assert index.search(sample.train["question1"][0])[0].probability > 0.8
    capsys.readouterr()
    assert main(["search", "--work", str(indexed), NEW, "--json", "--top", "70"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert [list(match) for match in listed] == [["id", "question", "probability"]] * 70
    assert listed == sorted(listed, key=lambda match: -match["probability"])
    main(["search", "--work", str(indexed), NEW])
    assert capsys.readouterr().out.startswith("No likely duplicate")


def test_changes_show_at_once_elsewhere_and_only_they_are_embedded(indexed, monkeypatch):
    with qastack.Index(indexed) as one, qastack.Index(indexed) as other:
        assert one.put("new", NEW) and not one.put("new", NEW + " Really?")
        assert [(m.id, m.question) for m in other.search(NEW) if "zeppelin" in m.question] == [
            ("new", NEW + " Really?")
        ]
        embedded, embed = [], Vectors.embed
        monkeypatch.setattr(Vectors, "embed", lambda self, texts: embedded.append(len(texts)) or embed(self, texts))
        qastack.index(pd.DataFrame({"id": ["00000"], "question": ["Do quokkas hum?"]}), work=indexed)
        assert embedded == [2]
        assert other.search("do quokkas hum")[0].id == "00000"
        assert one.delete("new") and not one.delete("new")
        assert "new" not in [match.id for match in other.search(NEW)]


def test_deleted_questions_do_not_crowd_out_the_rest(indexed):
    with qastack.Index(indexed) as index:
        index.add([f"{NEW} {n}" for n in range(300)], [f"z{n}" for n in range(300)])
        for n in range(1, 300):
            index.delete(f"z{n}")
        found = index.search(NEW)
        assert len(found) == 10 and found[0].id == "z0"


def test_questions_outlive_a_retraining_and_the_loss_of_the_index_files(indexed, small_stack, sample):
    with qastack.Index(indexed) as index:
        index.put("new", NEW)
        before = len(index)
    (old,) = indexed.glob("search/index-*")
    qastack.run(sample.train[:2000], config=small_stack, work=indexed)
    qastack.prune(indexed)
    for _ in range(2):
        with qastack.Index(indexed) as index:
            assert (len(index), index.search(NEW)[0].id) == (before, "new")
        (vectors,) = indexed.glob("search/index-*/vectors.usearch")
        vectors.write_bytes(b"cut")
    assert not old.exists()
    sqlite3.connect(indexed / "search/questions.sqlite").execute("PRAGMA user_version = 2").close()
    with pytest.raises(qastack.InputError, match="Upgrade qastack"):
        qastack.Index(indexed)


def test_lines_of_a_later_file_do_not_replace_an_earlier_ones(work, tmp_path):
    (tmp_path / "a.txt").write_text('Question\nFirst, "of all"?\n\nSecond, then?\n')
    (tmp_path / "b.txt").write_text("Second, then?\r\nThird?")
    assert [qastack.index(tmp_path / name, work=work) for name in ("a.txt", "b.txt", "a.txt")] == [2, 3, 3]
    with qastack.Index(work) as index:
        found = {match.id: match.question for match in index.search("x")}
    assert found == {"auto-1": 'First, "of all"?', "auto-2": "Second, then?", "auto-3": "Third?"}


def test_dedupe_keeps_rows_and_defuses_formulas(work, sample):
    first, second = sample.train.query("is_duplicate == 1").iloc[0][["question1", "question2"]]
    texts = [first, NEW, "=1+cmd|' /C calc'!A0", second, NEW, "@sam - why?"]
    pd.DataFrame({"id": list("abcdef"), "question": texts}).to_csv("backlog.csv", index=False)
    for _ in range(2):
        assert main(["dedupe", "--work", str(work), "backlog.csv", "--out", "clusters.csv"]) == 0
    written = pd.read_csv("clusters.csv")
    assert written["cluster"].tolist() == [1, 2, 3, 1, 2, 4]
    assert written["question"].tolist() == [*texts[:2], f"'{texts[2]}", *texts[3:]]


@given(st.lists(st.integers(1, 12), min_size=2, max_size=5), st.randoms())
def test_one_false_link_joins_no_two_clusters(sizes, random):
    truth = np.repeat(np.arange(len(sizes)), np.array(sizes) + 1)
    random.shuffle(truth)
    chances = np.where(truth[:, None] == truth, 0.9, 0.1)
    one, other = np.argmax(truth == 0), np.argmax(truth == 1)
    chances[one, other] = chances[other, one] = 0.85
    found = cluster(len(truth), np.argwhere(np.triu(chances, 1)), lambda pairs: chances[tuple(pairs.T)], 0.5)
    np.testing.assert_array_equal(found[:, None] == found, truth[:, None] == truth)


def test_the_encoders_gradient_is_that_of_its_loss():
    sums, clusters = np.random.default_rng(0).normal(size=(9, 5)), np.array([0, 0, 1, 0, 0, 1, 2, 1, 3])

    def loss(sums):
        units = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        odds = np.exp(bag_encoder._SHARPNESS * units[:3] @ units[3:].T)
        return sum(np.log1p(odds[row, clusters[3:] != clusters[row]].sum() / odds[row, row]) for row in range(3))

    nudges = np.eye(sums.size).reshape(-1, *sums.shape) * 1e-6
    expected = [(loss(sums + nudge) - loss(sums - nudge)) / 2e-6 for nudge in nudges]
    np.testing.assert_allclose(bag_encoder._errors(sums, clusters, 3).ravel(), expected, atol=1e-5)
