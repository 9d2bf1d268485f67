"""Search and `dedupe` in a work folder that holds a run's model."""

import numpy as np
import pandas as pd
import pytest

import qastack
from qastack.jobs.search import bag_encoder, training
from qastack.steps.progress import Progress

pytestmark = pytest.mark.usefixtures("in_process")
NEW = "Which zeppelin hangar in Narnia is the tallest?"


@pytest.fixture
def questions(sample):
    texts = pd.unique(pd.concat([sample.train["question1"], sample.test["question2"]]))
    return pd.DataFrame({"Question": texts, "ID": [f"{n:05}" for n in range(len(texts))]})


def test_duplicates_are_found_and_search_dedupe_and_predict_agree(work, questions, sample):
    qastack.index(questions, work=work, encoder="none")
    pairs = sample.test.query("is_duplicate == 1")[["question1", "question2"]].to_numpy()[:60]
    model = qastack.Model(work)
    with qastack.Index(work) as index:
        lists = [index.search(asked) for asked, _ in pairs]
        assert max(index.search(text)[0].probability for text in (NEW, "qwzx vbnm", "你好", "?", "what")) < 0.5
    assert np.mean([pair[1] in [m.question for m in found] for pair, found in zip(pairs, lists, strict=True)]) > 0.85
    shown = pd.DataFrame(
        [(asked, m.question, m.probability) for (asked, _), found in zip(pairs, lists, strict=True) for m in found]
    )
    related = shown[shown[2] > 0.02]
    assert 50 < (related[2] >= 0.5).sum() < len(related)
    np.testing.assert_array_equal(related[2] >= 0.5, model.predict(related[0], related[1]) >= 0.5)

    clusters = qastack.dedupe(questions[:400], work=work).set_index("id")
    joined = clusters[clusters.index != clusters["canonical"]]
    predicted = model.predict(joined["question"], clusters["question"][joined["canonical"]])
    assert len(joined) > 20 and predicted.min() >= 0.5


def test_a_model_of_one_line_texts_leaves_tickets_to_their_closeness(work, tracker, monkeypatch):
    monkeypatch.setattr(qastack.Model, "predict", lambda self, first, second: np.zeros(len(first)))
    tickets = tracker[["title", "body"]].iloc[[0, 0]] + np.array([["", ""], ["", " again"]])
    assert qastack.dedupe(tickets, work=work, encoder="none")["cluster"].tolist() == [1, 1]
    one_liners = pd.DataFrame({"question": tickets["title"] + " " + tickets["body"].str.replace("\n", " ")})
    assert qastack.dedupe(one_liners, work=work, encoder="none")["cluster"].tolist() == [1, 2]


def test_an_open_index_sees_what_is_indexed_after_another_run(work, questions, small_stack, sample):
    qastack.index(questions[:100], work=work, encoder="none")
    with qastack.Index(work) as running:
        running.warm_up()
        qastack.run(sample.train[:300], config=small_stack, work=work)
        qastack.prune(work)
        qastack.index(pd.concat([questions, pd.DataFrame({"Question": [NEW], "ID": ["new"]})]), work=work)
        snapshot = (work / "search/index.safetensors").read_bytes()
        assert running.search(NEW)[0].id == "new"
        assert (work / "search/index.safetensors").read_bytes() == snapshot


class Watcher(Progress):
    def __init__(self, stop_at=2):
        self.shares, self.stop_at = [], stop_at

    def advance(self, share_done, seconds_left, running):
        if running == ["training the search"]:
            self.shares.append(share_done)
            if share_done >= self.stop_at:
                raise KeyboardInterrupt


def test_training_shows_progress_and_resumes_to_the_same_result(work, faq, monkeypatch):
    encoder = work / "search/encoder.safetensors"
    qastack.index(faq, work=work, encoder="none", progress=(whole := Watcher()))
    expected = training.load_sealed(encoder)[0]["vectors"]
    encoder.unlink()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "_SECONDS_BETWEEN_SAVES", 0)
        qastack.search("why", work=work, progress=(first := Watcher(stop_at=0.1)))
    qastack.search("why", work=work, progress=(second := Watcher()))
    assert first.shares + second.shares == whole.shares and whole.shares[-1] == 1
    np.testing.assert_array_equal(training.load_sealed(encoder)[0]["vectors"], expected)


def test_the_encoders_gradient_is_that_of_its_loss():
    sums, clusters = np.random.default_rng(0).normal(size=(9, 5)), np.array([0, 0, 1, 0, 0, 1, 2, 1, 3])

    def loss(sums):
        units = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        odds = np.exp(bag_encoder._SHARPNESS * units[:3] @ units[3:].T)
        return sum(np.log1p(odds[row, clusters[3:] != clusters[row]].sum() / odds[row, row]) for row in range(3))

    nudges = np.eye(sums.size).reshape(-1, *sums.shape) * 1e-6
    expected = [(loss(sums + nudge) - loss(sums - nudge)) / 2e-6 for nudge in nudges]
    np.testing.assert_allclose(bag_encoder._errors(sums, clusters, 3).ravel(), expected, atol=1e-5)
