"""What a notebook needs: settings as a dict, single parts, the features, a classifier, explanations, an export."""

import pickle
import shutil
import sys
import zipfile
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import qastack
from qastack.cli.main import main
from qastack.steps import given_objects

SIDES = ["question1", "question2"]
QUICK = {
    "features": ["overlap", "tfidf", "label_graph"],
    "folds": 3,
    "layer1": {"logistic": {"inputs": ["text", "labels"]}},
    "layer2": {"logistic": {"inputs": ["layer1"]}},
}


def with_objects(scale, depth=2):
    def gap(first, second):
        return (first.str.len() - second.str.len()).abs() * scale

    layer1 = QUICK["layer1"] | {"tree": DecisionTreeClassifier(max_depth=depth)}
    return QUICK | {"own": {"features": {"gap": gap}}, "layer1": layer1}


def test_objects_reach_real_workers_and_never_the_work_folder(sample, tmp_path):
    train = sample.train[:300]
    result = qastack.run(train, config=with_objects(2), work=tmp_path, only="layer1/tree", workers=1)
    expected = (train["question1"].str.len() - train["question2"].str.len()).abs() * 2
    np.testing.assert_array_equal(result.features()["gap_value"], expected)
    assert result.models[0].cv_auc > 0.6
    assert not any(b"DecisionTree" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_objects_are_cached_by_their_code_and_state(in_process, sample, monkeypatch):
    def computed(config):
        return {name.partition("/fold")[0] for name in qastack.run(sample.train[:300], config=config).computed}

    assert {"features/gap", "layer1/tree"} <= computed(with_objects(1))
    assert computed(with_objects(1)) == set()
    assert {name for name in computed(with_objects(1, depth=3)) if "layer1" in name or "gap" in name} == {"layer1/tree"}
    assert "features/gap" in computed(with_objects(2))
    # As in a later session.
    monkeypatch.setattr(given_objects, "_pickles", {})
    assert {step.state for step in qastack.status()} == {"cached"} and qastack.run(layer=3).cv_log_loss < 0.7
    with pytest.raises(qastack.InputError, match="name the configuration again"):
        qastack.run(layer=1)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"folds": 3}, 'config: features: is missing.*extends = "fast"'),
        ({"extends": "fast", "layer1": {"lightgbm": {"laeves": 3}}}, "did you mean 'leaves'"),
        (
            {"extends": "fast", "layer1": {"mlp": {"inputs": ["labels"]}}},
            "a layer 1 model that reads no label features",
        ),
        ({"extends": "fast", "seed": print}, "config: seed is a number"),
        ({"extends": "fast", "own": {"features": {"gap": 3}}}, "own.features.gap is a function"),
    ],
)
def test_a_bad_dict_is_named(in_process, config, message):
    with pytest.raises(qastack.InputError, match=message):
        qastack.run(sample=True, config=config)


def test_one_part_is_computed_alone_and_changes_no_result(in_process, small_stack):
    features = qastack.run(sample=True, config=small_stack, only="features")
    assert not any(name.startswith("layer") for name in features.computed) and features.models == []
    assert {name.partition("_")[0] for name in features.features()} == {"overlap", "tfidf", "degrees", "label"}
    alone = qastack.run(only="layer1/lightgbm", out="alone.csv")
    assert {name.partition("/fold")[0] for name in alone.computed if "layer" in name} == {"layer1/lightgbm"}
    np.testing.assert_allclose(alone.submission()["is_duplicate"], alone.models[0].test_predictions(), rtol=1e-6)
    assert not Path("work/model").exists() and not Path("submissions").exists()
    whole = qastack.run(sample=True, config=small_stack)
    assert whole.models[1].cv_log_loss == alone.cv_log_loss and "layer1/lightgbm" not in whole.computed
    assert main(["run", "--only", "features/places"]) == 0
    for name, message in (("logistic", "several layers"), ("layer1/lihgtgbm", "did you mean 'layer1/lightgbm'")):
        with pytest.raises(qastack.InputError, match=message):
            qastack.run(only=name)


def test_the_features_are_in_the_tables_order_and_hide_a_rows_own_fold(in_process, sample):
    def features(table):
        config = QUICK | {"own": {"folds": "part"}}
        return qastack.run(table, sample.test[SIDES], config=config, only="features").features()

    pairs = sample.train.assign(key=list(map(frozenset, sample.train[SIDES].to_numpy()))).drop_duplicates("key")
    train = pairs.drop(columns="key").assign(part=np.arange(len(pairs)) % 3).reset_index(drop=True)
    before = features(train)
    assert (len(before.loc["train"]), len(before.loc["test"])) == (len(train), 600)
    texts = pd.concat([train, sample.test])
    words = (texts["question1"] + " " + texts["question2"]).str.count(r"\w+")
    assert np.corrcoef(before["overlap_length_mean"], words)[0, 1] > 0.95
    after = features(train.assign(is_duplicate=train["is_duplicate"] ^ (train["part"] == 1)))
    changed = (before.fillna(-9) != after.fillna(-9)).any(axis=1).loc["train"]
    assert set(train["part"][changed]) == {0, 2}


def test_the_classifier_works_in_scikit_learn(in_process, sample):
    table, names = sample.train[:900], np.array(["apart", "same"])
    classifier = qastack.PairClassifier(config=QUICK)
    pipeline = make_pipeline(ColumnTransformer([("texts", "passthrough", SIDES)]), clone(classifier))
    assert cross_val_score(pipeline, table, table["is_duplicate"], cv=2, scoring="roc_auc").min() > 0.75
    fitted = classifier.fit(table[SIDES], names[table["is_duplicate"]])
    copy = pickle.loads(pickle.dumps(fitted))
    pairs = [*sample.test[SIDES].to_numpy(), [None, "Why?"]]
    np.testing.assert_array_equal(copy.predict_proba(pairs), fitted.predict_proba(pairs))
    assert copy.score(sample.test[SIDES], names[sample.test["is_duplicate"]]) > 0.7 and not Path("work").exists()
    with pytest.raises(qastack.InputError, match="X needs two columns"):
        fitted.predict(sample.test)


def test_an_explanation_names_the_word_that_parts_two_questions(in_process, work, sample):
    model = qastack.Model(work)
    first, second = sample.test.query("is_duplicate == 1").iloc[0][SIDES]
    found = model.explain(first, second + " zeppelin")
    assert found.probability == model.predict([first], [second + " zeppelin"])[0]
    without = model.predict([first], [second])[0]
    assert found.words["zeppelin"] == pytest.approx(logit(found.probability) - logit(without), abs=1e-4)
    assert set(found.families) <= {"overlap", "tfidf", "bags"} and found.families and found.rule is None
    assert model.explain("Why so?", "why so").rule == "the texts are copies"
    sample.test[:20].to_csv("new.csv", index=False)
    for _ in range(2):
        assert main(["predict", "new.csv", "--work", str(work), "--out", "out.csv", "--explain"]) == 0
    written = pd.read_csv("out.csv")
    assert list(written) == ["test_id", "is_duplicate", "explanation"]
    assert written["explanation"][0] == str(model.explain(*sample.test[SIDES].iloc[0]))


def test_an_exported_model_predicts_alike_and_holds_no_training_text(in_process, work, sample):
    labels, before = sample.test["is_duplicate"], qastack.predict(sample.test, work=work)["is_duplicate"]
    for _ in range(2):
        assert main(["export-model", "--work", str(work), "--out", "model.zip"]) == 0
    shutil.rmtree(work)
    after = qastack.predict(sample.test, work="model.zip")["is_duplicate"]
    assert log_loss(labels, after) == pytest.approx(log_loss(labels, before), abs=0.003)
    with zipfile.ZipFile("model.zip") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"PAR1" not in content and not any(
        text.encode() in content for text in sample.train["question1"][:50] if text
    )
    Path("model.zip").write_bytes(Path("model.zip").read_bytes()[:-99])
    with pytest.raises(qastack.InputError, match="no work folder, nor a model"):
        qastack.Model("model.zip")


def test_a_feature_follows_the_modules_that_it_imports_and_its_own_index(in_process, sample, tmp_path, monkeypatch):
    @lru_cache
    def size(text):
        return len(text)

    def scaled(first, second):
        import my_scale

        return ((first.map(size) + second.map(size)) * my_scale.SCALE).sort_values()

    monkeypatch.syspath_prepend(tmp_path)
    train, config = sample.train[:200], QUICK | {"own": {"features": {"mine": scaled}}}
    for scale in (2, 30):
        (tmp_path / "my_scale.py").write_text(f"SCALE = {scale}")
        sys.modules.pop("my_scale", None)
        found = qastack.run(train, config=config, only="features/mine").features()["mine_value"]
        np.testing.assert_array_equal(found, sum(train[side].str.strip().str.len() for side in SIDES) * scale)


def test_the_classifier_reads_labels_as_a_table_does(in_process, sample):
    table = sample.train[:300]
    labels = table["is_duplicate"].map({1: "duplicate", 0: "not duplicate"})
    fitted = qastack.PairClassifier(config=QUICK).fit(table[SIDES], labels)
    assert fitted.predict([["Why?", "Why?"], ["Why?", ""]]).tolist() == ["duplicate", "not duplicate"]
    assert fitted.score(table[SIDES], labels) > 0.7


def test_a_layer_after_an_experiment_on_other_data_stores_nothing(in_process, sample):
    served = qastack.run(sample.train[:300], config=QUICK).text_only.cv_log_loss
    assert [step.score.cv_log_loss for step in qastack.status() if step.name == "text_only"] == [served]
    qastack.run(sample.train[300:600], config=QUICK, only="layer1/logistic")
    qastack.run(layer=1)
    assert qastack.Model().cv_log_loss == served
