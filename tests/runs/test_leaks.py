"""The audit passes the real stack, and each of its checks catches a leak planted for it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import qastack
from qastack.cli.main import main
from qastack.features.builders import from_graph_labels
from qastack.features.builders.weights import Weights
from qastack.jobs.duplicates import folds
from qastack.jobs.duplicates.task import TASK
from qastack.models.linear import Logistic
from qastack.stacking import fit_fold
from qastack.stacking.inputs import Inputs
from qastack.stacking.status import last_plan
from qastack.steps.progress import Progress
from qastack.steps.row_tables import RowTable, read_column
from qastack.steps.work import Work

pytestmark = pytest.mark.usefixtures("in_process")


def leaks():
    return {(verdict.check, verdict.subject) for verdict in qastack.audit() if verdict.leak}


def test_the_fast_preset_has_no_leak(capsys):
    qastack.run(sample=True, config="fast")
    assert main(["audit"]) == 0
    verdicts = [line.split()[:2] for line in capsys.readouterr().out.splitlines() if line.startswith("pass")]
    assert verdicts == [["pass", "flip"]] * 3 + [["pass", "shuffle"]] * 4 + [["pass", "holdout"]] * 4


def test_flip_catches_a_model_that_peeks_at_the_predicted_fold(small_stack, monkeypatch):
    qastack.run(sample=True, config=small_stack)
    honest, predict = fit_fold.fit_fold, Logistic.predict

    def peeking(call, **settings):
        rate = read_column(call.inputs["labels"]).mean()
        monkeypatch.setattr(Logistic, "predict", lambda self, batch: predict(self, batch) * 0.99 + rate * 0.01)
        honest(call, **settings)

    monkeypatch.setattr(fit_fold, "fit_fold", peeking)
    assert leaks() == {("flip", "layer 1")}
    assert main(["audit"]) == 1


def test_flip_catches_a_training_row_that_sees_its_own_label(small_stack, monkeypatch):
    qastack.run(sample=True, config=small_stack)
    monkeypatch.setattr(from_graph_labels, "_hiding", lambda labels, fold, own: np.where(fold, np.nan, labels))
    monkeypatch.setattr("qastack.features.graph.label_graph.compute", lambda graph, labels, pairs: {"x": labels[pairs]})
    assert ("flip", "label_graph") in leaks()


def test_shuffle_and_holdout_catch_a_label_among_the_inputs(small_stack, monkeypatch):
    qastack.run(sample=True, config=small_stack)
    honest, train = fit_fold.fit_fold, Inputs.train

    def leaking(call, **settings):
        def with_label(self, fold, rows):
            batch = train(self, fold, rows)
            hint = read_column(call.inputs["labels"])[rows] if "layer2" in call.output.parts else batch.dense[:, 0]
            return replace(batch, dense=np.column_stack([hint, batch.dense[:, 1:]]).astype(np.float32))

        monkeypatch.setattr(Inputs, "train", with_label)
        honest(call, **settings)

    monkeypatch.setattr(fit_fold, "fit_fold", leaking)
    assert leaks() == {(check, f"layer {layer}") for check in ("shuffle", "holdout") for layer in (2, 3, 4)}


def test_edge_weights_never_come_from_a_model_that_reads_labels(small_stack, tmp_path):
    qastack.run(sample=True, config=small_stack)
    assert "labels" in TASK.load_config(small_stack).reads(TASK.load_config(small_stack).layer1["lightgbm"])
    chooser = last_plan(TASK, Work(tmp_path / "work")).families.step("weighted_graph").inputs["weights"].step
    assert {parent.name.split("/")[1] for parent in chooser.parents if parent.name.startswith("layer")} == {"logistic"}


def rings(count, seed):
    """Each question has one matching and one other partner, and its words say nothing of which is which."""
    chance = np.random.default_rng(seed)
    rows = []
    for _ in range(count):
        ring = [" ".join(f"w{word}" for word in chance.integers(5000, size=5)) for _ in range(4)]
        rows += [(ring[place], ring[(place + 1) % 4], place % 2) for place in range(4)]
    return pd.DataFrame(rows, columns=["question1", "question2", "is_duplicate"]).sample(frac=1, random_state=0)


@pytest.mark.parametrize("row_wise", [False, True])
def test_folds_keep_questions_together_when_the_test_questions_are_new(small_stack, monkeypatch, capsys, row_wise):
    if row_wise:
        monkeypatch.setattr(folds, "_RARELY_TOUCHING", 0)
    small_stack.write_text(small_stack.read_text().replace("folds = 3", "folds = 5"))
    test = rings(200, seed=1)
    result = qastack.run(rings(400, seed=0), test.iloc[:, :2], config=small_stack, progress=qastack.ConsoleProgress())
    actual = log_loss(test["is_duplicate"], result.submission()["is_duplicate"])
    if row_wise:
        assert result.cv_log_loss < 0.15 and actual > 0.68
    else:
        assert result.cv_log_loss == pytest.approx(actual, abs=0.02)
        assert "keep connected questions together, because 0.0% of test pairs touch" in capsys.readouterr().err


@pytest.mark.parametrize("planted", [False, True])
def test_a_garbled_copy_in_the_test_file_does_not_hand_a_row_its_memorised_label(small_stack, monkeypatch, planted):
    """The labels are random, so only a leak can beat the base rate."""
    if planted:
        honest = Weights._seen_from
        monkeypatch.setattr(Weights, "_seen_from", lambda self, model, fold: honest(self, model, -1))
    chance = np.random.default_rng(0)
    texts = [
        [" ".join(f"w{word}" for word in side) for side in row] for row in chance.integers(9000, size=(1500, 2, 8))
    ]
    train = pd.DataFrame(texts, columns=["question1", "question2"]).assign(is_duplicate=chance.integers(2, size=1500))
    test = train.iloc[:, :2].assign(question2=train["question2"] + " garbled")
    small_stack.write_text(small_stack.read_text().replace('inputs = ["text", "graph"]', 'inputs = ["bags"]\nl2 = 1'))
    result = qastack.run(train, test, config=small_stack)
    assert (result.cv_log_loss < 0.65) == planted
    assert (("holdout", "layer 2") in leaks()) == planted


def test_flipping_a_folds_labels_leaves_its_weighted_graph_identical(small_stack, tmp_path):
    """Its neighbours in other folds are predicted by fits that saw it."""
    qastack.run(sample=True, config=small_stack)
    work = Work(tmp_path / "work")
    plan, path = last_plan(TASK, work), work.cache.path
    with work.runner(Progress()) as runner:
        runner.run([plan.data.parts["folds"].step])
        in_fold = read_column(path(plan.data.parts["folds"]), "fold") == 0
        pd.DataFrame({"label": read_column(path(plan.data.parts["labels"])) ^ in_fold}).to_parquet("flipped.parquet")
        for name in ("weighted_graph", "likely_graph", "completed_graph"):
            steps = [side.families.step(name) for side in (plan, plan.with_labels(tmp_path / "flipped.parquet"))]
            runner.run(steps)
            pd.testing.assert_frame_equal(
                *(RowTable(path(step.output())).train(0).to_pandas()[in_fold] for step in steps)
            )
