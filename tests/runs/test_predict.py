"""The stored text-only stack."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import precision_recall_curve

import qastack
from qastack.cli.main import main
from qastack.data.texts import as_texts
from qastack.features.pair.plain_cases import with_plain_cases
from qastack.features.pair.rows import text_pairs
from qastack.stacking.metrics import threshold_for

pytestmark = pytest.mark.usefixtures("in_process")


def test_a_moved_folder_without_its_cache_predicts_a_pair_the_same_in_any_company(work, sample):
    model, pairs = qastack.Model(work), sample.test
    together = model.predict(pairs["question1"], pairs["question2"])
    assert np.mean((together > 0.5) == pairs["is_duplicate"]) > 0.75
    np.testing.assert_array_equal(model.predict(pairs["question2"][::-1], pairs["question1"][::-1])[::-1], together)
    alone = [
        model.predict([a], [f" {b}"])[0] for a, b in zip(pairs["question1"][:30], pairs["question2"], strict=False)
    ]
    np.testing.assert_array_equal(alone, together[:30])
    many = model.predict(pairs["question1"].tolist() * 15, pairs["question2"].tolist() * 15)
    np.testing.assert_array_equal(many, np.tile(together, 15))
    same, other, empty = model.predict(
        ["zorblat the quuxes", "zorblat the quuxes", ""], ["Zorblat the quuxes?", "a", None]
    )
    assert same > other and 0 < empty < 1


@pytest.mark.parametrize("learner", ["mlp", "lightgbm", "xgboost", "logistic", "sgd"])
def test_a_stored_model_gives_what_the_run_predicted(small_stack, sample, learner):
    inputs = '["text", "bags"]' if learner in ("mlp", "sgd") else '["text"]'
    small_stack.write_text(f'{small_stack.read_text()}[layer1.alone]\nlearner = "{learner}"\ninputs = {inputs}\n')
    result = qastack.run(sample=True, config=small_stack)
    model = qastack.Model()
    assert [stored.name for stored in model._stack.models] == ["layer1/alone", "text_only"]
    model._stack.models.pop()
    model.tolerated = None
    expected = next(found for found in result.models if found.name == "alone").test_predictions()
    np.testing.assert_allclose(model.predict(sample.test["question1"], sample.test["question2"]), expected, atol=2e-6)


def test_the_command_writes_a_submission_and_finds_joined_columns_again(small_stack, sample, tmp_path):
    halves = sample.train["question1"].str.partition(" ")
    table = sample.train.assign(subject=halves[0], body=halves[2]).drop(columns="question1")
    result = qastack.run(table, config=small_stack, columns="subject+body,question2,is_duplicate")
    scores = json.loads((tmp_path / "work/scores.json").read_text())
    assert result.cv_log_loss == scores["final"]["cv_log_loss"] == result.text_only.cv_log_loss
    assert [found["precision"] for found in scores["text_only"]["thresholds"]] == [0.9, 0.95, 0.99]
    table[["body", "question2", "subject"]][:3].assign(ID=["007", "1e5", "x"]).to_csv("new.csv", sep=";", index=False)
    assert main(["predict", "new.csv", "--out", "out.csv"]) == 0
    written = pd.read_csv("out.csv", dtype={"ID": str})
    assert written["ID"].tolist() == ["007", "1e5", "x"]
    expected = qastack.Model().predict(sample.train["question1"][:3], sample.train["question2"][:3])
    np.testing.assert_allclose(written["is_duplicate"], expected, rtol=1e-6)
    assert main(["predict", "new.csv", "--out", "new.csv"]) == 2


def test_a_missing_damaged_or_newer_model_is_refused(work, tmp_path):
    with pytest.raises(qastack.InputError, match="holds no trained model"):
        qastack.Model(tmp_path / "nothing")
    manifest = json.loads((work / "model/manifest.json").read_text())
    weights = work / "model" / manifest["files"]["model:text_only:0"]
    weights.write_bytes(weights.read_bytes()[:-1] + b"?")
    with pytest.raises(qastack.InputError, match="is damaged"):
        qastack.Model(work)
    (work / "model/manifest.json").write_text(json.dumps(manifest | {"format": 2}))
    with pytest.raises(qastack.InputError, match="Upgrade qastack"):
        qastack.Model(work)


@pytest.mark.parametrize("seed", range(5))
def test_thresholds_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    probabilities = rng.random(300).round(2)
    labels = (rng.random(300) < probabilities).astype(np.int8)
    precisions, recalls, thresholds = precision_recall_curve(labels, probabilities)
    first = np.flatnonzero(precisions[:-1] >= 0.8)[0]
    assert threshold_for(0.8, labels, probabilities) == pytest.approx((thresholds[first], recalls[first]))
    assert threshold_for(0.8, 1 - labels, probabilities) is None


@pytest.mark.parametrize(
    "content", ["id,question\n1,Why?\n", "id,price\n1,0.5\n", "A note\n", "id,is_duplicate\n1,0\n"]
)
def test_only_a_submission_is_replaced(work, sample, content):
    Path("mine.csv").write_text(content)
    with pytest.raises(qastack.InputError, match="no submission"):
        qastack.predict(sample.test, work=work, out="mine.csv")
    assert Path("mine.csv").read_text() == content


def test_an_unknown_header_over_texts_is_not_scored_as_a_pair(work, sample):
    sample.test[["question1", "question2"]].to_csv("new.csv", header=["Frage 1", "Frage 2"], index=False)
    with pytest.raises(qastack.InputError, match="line 1: may be a header or a row.*'Frage 1,Frage 2'"):
        qastack.predict("new.csv", work=work)
    assert len(qastack.predict("new.csv", work=work, columns="Frage 1,Frage 2")) == 600
    sample.test[["question1", "question2"]].to_csv("new.csv", header=False, index=False)
    assert len(qastack.predict("new.csv", work=work)) == 600


NOTICE = " ".join(f"Rule {number} of the help desk says that mail number {number * 7} is kept." for number in range(40))


@pytest.mark.parametrize("opening", [NOTICE, NOTICE[:1500].rpartition(".")[0] + "."], ids=["past the cut", "within it"])
def test_a_long_pair_is_read_past_the_opening_that_it_shares(work, sample, opening):
    first, second = sample.test["question1"][:40], sample.test["question2"][:40]
    is_filled, model = (first != "") & (second != ""), qastack.Model(work)
    found = model.predict(opening + " " + first, opening.upper().replace(" ", "  ") + "\n" + second)
    assert np.mean(((found > 0.5) == (model.predict(first, second) > 0.5))[is_filled]) > 0.9
    assert not np.any((found > 0.998) & (first != second))
    assert model.predict([f"{opening} Why so?"], [f"{opening.lower()}  why so"])[0] == pytest.approx(0.999)


def test_a_form_with_a_shared_opening_and_ending_is_judged_by_what_is_filled_in(work):
    filled = "My printer is on fire.", "How do I reset my bank password?"
    model, (one, other) = qastack.Model(work), (f"{NOTICE} {text} {NOTICE}" for text in filled)
    assert model.predict([one], [other])[0] == pytest.approx(model.predict(filled[:1], filled[1:])[0], abs=0.02)


def test_a_run_reads_past_shared_openings_as_its_stored_model_does(small_stack, sample):
    small_stack.write_text(f'{small_stack.read_text()}[layer1.alone]\nlearner = "logistic"\ninputs = ["text"]\n')
    table = sample.train[:400].assign(
        **{side: NOTICE + " " + sample.train[side] for side in ("question1", "question2")}
    )
    alone = qastack.run(table[:380], table[380:], config=small_stack).models[2]
    model = qastack.Model()
    model._stack.models.pop()
    model.tolerated = None
    rows = text_pairs(*(pa.array(table[side][380:]) for side in ("question1", "question2")), {})
    assert alone.cv_auc > 0.7
    np.testing.assert_allclose(model._stack.predict(rows)[:, 0], alone.test_predictions(), atol=2e-6)


@pytest.mark.parametrize(
    ("one", "other", "is_copy"),
    [
        ("What is 5", "What is 5!", False),
        ("What is 5!?", "What is 5?", False),
        ("What is 5!!", "What is 5!", False),
        ("Expand (n+1)", "Expand (n+1)!", False),
        ("What is 5!?", "what is 5!", True),
        ("What is 5?", "What is 5.", True),
        ("Help me!", "Help  me", True),
        ("x " * 2000 + "a", "x " * 2000 + "b", False),
    ],
)
def test_copies_are_judged_on_whole_texts(one, other, is_copy):
    found = with_plain_cases(np.float32([0.2]), as_texts([one]), as_texts([other]))
    assert found[0] == pytest.approx(0.999 if is_copy else 0.2)


def test_predict_works_where_numba_can_keep_nothing(work, tmp_path):
    """As in a container with a read-only install and home. numba then finds no place, as with only this locator."""
    script = "import sys, qastack; qastack.Model(sys.argv[1]).predict(['a b'], ['a c'])"
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    done = subprocess.run([sys.executable, "-c", script, work], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
