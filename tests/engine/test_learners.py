from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit, logit
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from qastack.configs.learners import LEARNERS, Network
from qastack.models.blend import Blend
from qastack.models.lasso import Lasso
from qastack.models.learner import Batch, Context
from qastack.models.penalised import fit_weights
from qastack.models.ridges import Ridges, least_correlated
from qastack.models.stopping import train_with_stopping
from qastack.steps.code import load

CLASSICAL = [name for name, settings in LEARNERS.items() if not issubclass(settings, Network) and name != "predictions"]
OWN = {"estimator": "sklearn.linear_model:LogisticRegression"}


def fitted(name, batch, labels):
    settings = LEARNERS[name](learner=name, inputs=["text"], **(OWN if name == "estimator" else {}))
    model = load(settings.code)(Context(seed=3), **settings.learner_settings())
    model.fit(batch, labels)
    return model


def opinions(rows, models, noise):
    """Logits of several models of one truth, and labels drawn from it."""
    chance = np.random.default_rng(0)
    truth = chance.normal(0, 2, rows)
    logits = truth[:, None] + chance.normal(0, noise, (rows, models))
    return logits.astype(np.float32), (chance.random(rows) < expit(truth)).astype(np.int8), expit(truth)


@pytest.mark.parametrize("name", CLASSICAL)
def test_a_learner_copes_with_gaps_tails_and_constants_and_repeats_exactly(name):
    signal, labels, _ = opinions(3000, 2, 0.3)
    gaps = np.where(np.arange(3000) % 3 == 0, np.nan, signal[:, 1])
    dense = np.column_stack([np.exp(signal[:, 0]) * 100, gaps, np.ones(3000), np.full(3000, np.nan)]).astype(np.float32)
    model = fitted(name, Batch(dense[:2000]), labels[:2000])
    predictions = model.predict(Batch(dense[2000:]))
    # The base rate scores 0.69.
    assert log_loss(labels[2000:], predictions) < 0.55
    np.testing.assert_allclose(model.predict(Batch(dense[2000:2001])), predictions[:1], atol=1e-6)
    assert np.array_equal(fitted(name, Batch(dense[:2000]), labels[:2000]).predict(Batch(dense[2000:])), predictions)


@pytest.mark.parametrize("name", [name for name in CLASSICAL if "sparse" in LEARNERS[name].forms])
def test_a_learner_reads_bags_alone(name):
    terms = np.random.default_rng(0).integers(20, size=(3000, 2)) + [0, 1000]
    bags = sparse.csr_array((np.ones(6000), terms.ravel(), np.arange(0, 6001, 2)), shape=(3000, 2000))
    labels, nothing = (terms[:, 0] < 8).astype(np.int8), np.empty((1500, 0), np.float32)
    model = fitted(name, Batch(nothing, bags[:1500]), labels[:1500])
    assert np.mean((model.predict(Batch(nothing, bags[1500:])) > 0.5) == labels[1500:]) > 0.99


def test_the_lasso_equals_scikit_learns_where_no_weight_wants_to_be_negative():
    logits, labels, _ = opinions(2000, 4, 1.5)
    oracle = LogisticRegression(C=1 / 30, l1_ratio=1, solver="saga", tol=1e-8, max_iter=5000, random_state=0)
    oracle.fit(logits.astype(float), labels)
    np.testing.assert_allclose(fit_weights(logits, labels, l1=30), [*oracle.coef_[0], *oracle.intercept_], atol=1e-3)


@pytest.mark.parametrize("learner", [Lasso, Ridges])
def test_layer_3_is_sound_with_150_collinear_inputs_and_odd_perimeters(learner):
    logits, labels, truth = opinions(4000, 150, 0.01)
    logits[:, 1], logits[:, 2] = logits[:, 0], 0
    # In training, perimeter 1 holds one class and perimeter 2 is empty.
    segments = np.r_[(labels[:2000] == 0) & (np.arange(2000) < 60), np.arange(2000) % 3].astype(np.int8)
    model = learner(Context(), penalty=2)
    model.fit(Batch(logits[:2000], segments=segments[:2000]), labels[:2000])
    predictions = model.predict(Batch(logits[2000:], segments=segments[2000:]))
    assert log_loss(labels[2000:], predictions) < log_loss(labels[2000:], truth[2000:]) + 0.005


def test_each_perimeter_gets_its_own_ridge():
    logits, labels, truth = opinions(6000, 2, 0)
    segments = np.arange(6000) % 2
    logits[np.arange(6000), segments] = np.random.default_rng(1).normal(0, 2, 6000)
    model = Ridges(Context(), penalty=1)
    model.fit(Batch(logits, segments=segments), labels)
    assert np.abs(model.predict(Batch(logits, segments=segments)) - truth).mean() < 0.02


def test_the_least_correlated_three_equal_brute_force_on_scipys_spearman():
    values = np.round(opinions(300, 7, np.linspace(0.2, 2, 7)[[3, 0, 6, 1, 5, 2, 4]])[0])
    rho = spearmanr(values).statistic
    best = min(combinations(range(7), 3), key=lambda three: sum(rho[a, b] for a, b in combinations(three, 2)))
    assert least_correlated(values) == list(best)


@pytest.mark.parametrize(("given", "expected"), [(None, 0.8), (0.55, 0.55)])
def test_the_blend_finds_the_true_weight_unless_it_is_set(given, expected):
    chance = np.random.default_rng(0)
    probabilities = chance.uniform(0.01, 0.99, (50_000, 2))
    labels = (chance.random(50_000) < probabilities @ [0.8, 0.2]).astype(np.int8)
    model = Blend(Context(), given)
    model.fit(Batch(logit(probabilities)), labels)
    np.testing.assert_allclose(
        model.predict(Batch(logit(probabilities))), probabilities @ [expected, 1 - expected], atol=0.02
    )


@pytest.mark.parametrize("name", ["lightgbm", "xgboost", "logistic"])
def test_a_large_table_loses_no_column_that_follows_a_period(name):
    """The label shows only in every other row of each column. It also takes the boosters' rule for large tables."""
    chance, rows = np.random.default_rng(0), np.arange(55_000)
    labels = chance.integers(2, size=len(rows)).astype(np.int8)
    dense = (np.eye(2)[rows % 2] * (2 * labels[:, None] - 1)).astype(np.float32)
    model = fitted(name, Batch(dense, slices=chance.integers(12, size=len(rows))), labels)
    assert np.array_equal(model.predict(Batch(dense[:100])) > 0.5, labels[:100])


@pytest.mark.parametrize(("rows", "fits"), [(29_999, [(50, 3), (7, 0)]), (30_000, [(50, 1)])])
def test_a_small_table_is_refitted_after_stopping_and_a_large_one_is_not(rows, fits):
    slices, seen = np.arange(rows) % 12, []

    def train(rounds, judges):
        seen.append((rounds, 0 if judges is None else len(set(slices[judges]))))
        return 7

    train_with_stopping(Batch(np.empty((rows, 0)), slices=slices), 50, train)
    assert seen == fits
