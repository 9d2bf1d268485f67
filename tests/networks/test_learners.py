import numpy as np
import pytest

from qastack.configs import networks
from qastack.models.learner import Context
from qastack.models.networks import plan
from qastack.models.networks.cross_encoder import CrossEncoder
from qastack.models.networks.decomposable_attention import DecomposableAttention
from qastack.models.networks.esim import ESIM
from qastack.models.networks.siamese import Siamese

QUICK = {"epochs": 4, "batch_size": 32, "learning_rate": 0.01}
SETTINGS = {
    Siamese: networks.SiameseSettings(units=16, **QUICK),
    DecomposableAttention: networks.DecomposableAttentionSettings(units=16, **QUICK),
    ESIM: networks.ESIMSettings(units=16, **QUICK),
    CrossEncoder: networks.CrossEncoderSettings(max_tokens=12, **QUICK),
}


@pytest.fixture(scope="module")
def fit(files, as_batch):
    def fitted(kind, pairs, labels, dense=None, **context):
        learner = kind(Context(files=files, **context), **SETTINGS[kind].model_dump())
        learner.fit(as_batch(pairs, dense), labels)
        return learner

    return fitted


@pytest.fixture(scope="module", params=SETTINGS, ids=lambda kind: kind.__name__)
def learner(request, fit, toy_task):
    return fit(request.param, *toy_task(800, seed=0))


def test_learns_a_toy_task(learner, toy_task, as_batch):
    pairs, labels = toy_task(300, seed=1)
    assert np.mean((learner.predict(as_batch(pairs)) > 0.5) == labels) > 0.9


def test_a_prediction_ignores_the_other_rows(learner, toy_task, as_batch):
    pairs, _ = toy_task(300, seed=1)
    together = learner.predict(as_batch([("w1 " * 500, "w2"), *pairs]))[1:]
    alone = [learner.predict(as_batch([pair]))[0] for pair in pairs[::30]]
    np.testing.assert_array_equal(alone, together[::30])
    np.testing.assert_array_equal(learner.predict(as_batch(pairs[7:])), together[7:])


@pytest.mark.parametrize(
    "pairs",
    [[], [("", "")], [("", "w1"), ("w1", "")], [("未知 ?", "never seen")], [("w1 " * 9000, "w2 " * 9000)]],
)
def test_unusual_texts_give_probabilities(learner, pairs, as_batch):
    found = learner.predict(as_batch(pairs))
    assert found.shape == (len(pairs),)
    assert ((found >= 0) & (found <= 1)).all()


def test_a_fit_repeats_exactly_and_reports_progress(learner, fit, toy_task, as_batch):
    shares = []
    pairs, labels = toy_task(800, seed=0)
    again = fit(type(learner), pairs, labels, progress=shares.append)
    np.testing.assert_array_equal(again.predict(as_batch(pairs)), learner.predict(as_batch(pairs)))
    assert 0 < shares[0] < shares[-1] <= 1


def test_the_head_reads_dense_features_of_any_scale(fit, as_batch):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, 400)
    with_gaps = np.where(rng.random(400) < 0.5, np.nan, 1.0)
    dense = np.column_stack([labels * 1e9, with_gaps, np.full(400, np.nan), np.full(400, np.inf)])
    pairs, dense = [("", "")] * 400, dense.astype(np.float32)
    found = fit(DecomposableAttention, pairs, labels, dense).predict(as_batch(pairs, dense))
    np.testing.assert_array_equal(found > 0.5, labels)


def restored(learner, files, **context):
    again = type(learner)(Context(files=files, **context), **SETTINGS[type(learner)].model_dump())
    again.restore(learner.state())
    return again


@pytest.mark.parametrize("kind", SETTINGS, ids=lambda kind: kind.__name__)
def test_learns_three_classes_of_single_texts(kind, fit, files, as_batch):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, 700)
    words = [rng.permutation([label, *rng.integers(3, 30, rng.integers(4))]) for label in labels]
    rows = [(" ".join(f"w{word}" for word in text),) for text in words]
    learner = fit(kind, rows[:500], labels[:500], width=3)
    found = learner.predict(as_batch(rows[500:]))
    assert found.shape == (200, 3)
    np.testing.assert_allclose(found.sum(axis=1), 1)
    assert np.mean(found.argmax(axis=1) == labels[500:]) > 0.95
    np.testing.assert_array_equal(restored(learner, files, width=3).predict(as_batch(rows[500:])), found)


@pytest.mark.parametrize("kind", [Siamese, DecomposableAttention, ESIM], ids=lambda kind: kind.__name__)
def test_a_word_network_learns_as_it_does_on_a_large_table(kind, fit, toy_task, as_batch, monkeypatch):
    """There it is compiled by XLA, and uses bfloat16 where the processor has it."""
    monkeypatch.setattr(plan, "FEW_ROWS", 100)
    learner = fit(kind, *toy_task(800, seed=0))
    assert learner.xla
    pairs, labels = toy_task(300, seed=1)
    found = learner.predict(as_batch(pairs))
    assert np.mean((found > 0.5) == labels) > 0.9
    np.testing.assert_array_equal(learner.predict(as_batch(pairs[7:])), found[7:])
