"""--cv-only, --time-limit and drifted test rows. The clock is a made-up one, so nothing here is timed."""

import json
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import qastack
from qastack.stacking.time_limit import parse_time_limit
from qastack.steps.runner import Runner

pytestmark = pytest.mark.usefixtures("in_process")


def test_cv_only_scores_as_the_whole_run_does_and_submits_nothing(small_stack):
    quick = qastack.run(sample=True, config=small_stack, cv_only=True)
    assert quick.submission_path is None and not Path("submissions").exists()
    assert [model.name for model in quick.models if len(model.test_predictions())] == ["logistic"]
    assert {step.state for step in qastack.status()} == {"cached"}
    whole = qastack.run(sample=True, config=small_stack)
    assert whole.cv_log_loss == quick.cv_log_loss and not any(name.startswith("features") for name in whole.computed)
    small_stack.write_text(small_stack.read_text() + "l2 = 1\n")
    assert "layer1/lightgbm" not in qastack.run(sample=True, config=small_stack, cv_only=True).computed


@pytest.fixture
def slow_models(monkeypatch, small_stack):
    """A tree model's fold costs a second a round. The returned list holds how much longer it really takes."""
    now, overrun, finish = [0.0], [1.0], Runner._finish
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr("qastack.steps.timing.Clock.pace", 1.0)
    monkeypatch.setattr("qastack.steps.timing.Clock.start_seconds", 1.0)
    monkeypatch.setattr("qastack.configs.learners.ModelSettings.seconds", lambda self, *_: getattr(self, "rounds", 1))

    def finished(self, step, future):
        now[0] += step.cost * (overrun[0] if step.cost > 10 else 1)
        finish(self, step, future)

    monkeypatch.setattr(Runner, "_finish", finished)

    def run(limit, slower=1.0):
        started, overrun[0] = now[0], slower
        result = qastack.run(sample=True, config=small_stack, time_limit=limit)
        assert now[0] - started <= limit and len(result.submission()) == 600
        return [f"{model.layer}{model.name}" for model in result.models[:-3]], result.computed

    return run


def test_more_time_adds_whole_models_to_the_cached_ones(slow_models):
    with pytest.raises(qastack.InputError, match="too short. The smallest whole stack needs about"):
        slow_models(10)
    assert slow_models(80)[0] == ["1logistic", "2logistic"]
    assert {step.state for step in qastack.status()} == {"cached"}
    models, computed = slow_models(200)
    assert models == ["1logistic", "1lightgbm", "2logistic"] and "layer1/logistic" not in computed
    assert slow_models(200)[0] == ["1logistic", "1lightgbm", "2logistic", "2xgboost"]
    assert slow_models(1)[1] == []


def test_a_model_that_overruns_is_dropped_whole(slow_models):
    # This pool cannot be interrupted, so the deadline is met between two folds.
    assert slow_models(205, slower=2.3)[0] == ["1logistic", "2logistic"]


def test_an_overrun_costs_the_least_worthy_model_and_not_all(slow_models, small_stack):
    costlier = '[layer1.long]\nlearner = "xgboost"\ninputs = ["text"]\nrounds = 100\nworth = 1\n'
    small_stack.write_text(small_stack.read_text() + costlier)
    models = slow_models(625, slower=1.9)[0]
    assert "1lightgbm" in models and "1long" not in models


def test_a_stand_in_is_fitted_only_where_its_model_does_not_fit(slow_models, small_stack):
    stand_in = (
        '[layer1.brief]\nlearner = "lightgbm"\ninputs = ["text"]\nrounds = 11\nworth = 2\nstands_in_for = "lightgbm"\n'
    )
    small_stack.write_text(small_stack.read_text() + stand_in)
    assert slow_models(120)[0] == ["1logistic", "1brief", "2logistic"]
    assert slow_models(500)[0] == ["1logistic", "1lightgbm", "2logistic", "2xgboost"]
    assert qastack.run(sample=True, config=small_stack).computed == []


def test_time_limits_are_read_with_their_units():
    assert [parse_time_limit(limit) for limit in ("90s", "20m", "1h30m", "1.5 Hours", 12)] == [90, 1200, 5400, 5400, 12]
    for limit in ("20", "0m", "-5m", "5 months", ""):
        with pytest.raises(qastack.InputError, match="with its unit"):
            parse_time_limit(limit)


@pytest.mark.parametrize("change", ["nothing", "share", "length"])
def test_only_columns_that_changed_their_meaning_are_hidden(small_stack, change):
    rng = np.random.default_rng(0)

    def pairs(labels, lengths):
        firsts = [rng.integers(5000, size=length) for length in lengths]
        kept = [rng.random(len(first)) < (0.7 if label else 0.5) for first, label in zip(firsts, labels, strict=True)]
        seconds = [
            np.where(keep, first, rng.integers(5000, size=len(first))) for first, keep in zip(firsts, kept, strict=True)
        ]
        sides = ([" ".join(f"w{word}" for word in text) for text in side] for side in (firsts, seconds))
        return pd.DataFrame(dict(zip(("text1", "text2"), sides, strict=True)) | {"label": labels})

    labels, hidden = rng.random(2000) < 0.5, rng.random(2000) < (0.1 if change == "share" else 0.5)
    train = pairs(labels, 10 + 8 * labels + rng.integers(4, size=2000))
    test = pairs(hidden, (8 if change == "length" else 10 + 8 * hidden) + rng.integers(4, size=2000))
    qastack.run(train, test, config=small_stack)
    drifted = json.loads(next(Path("work/cache/data").glob("drift-*.drift.json")).read_text())
    assert "length_mean" in drifted["overlap"] if change == "length" else drifted == {}


def test_the_projected_time_counts_the_texts_length(small_stack, sample):
    def projected(times):
        table = sample.train[:1000].assign(question1=(sample.train["question1"] + " ") * times)
        plan = qastack.run(table, config=small_stack, cv_only=True).plan
        return plan.families.step("overlap").cost - plan.families.price(0, 0)["cost"]

    assert 5 < projected(30) / projected(1) < 30
