"""The pretrained models and a user's word vectors, through a whole run."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from safetensors.numpy import load_file, save_file

import qastack

pytestmark = pytest.mark.usefixtures("in_process")
UPPER_LAYER = "[layer2.logistic]\ninputs = ['layer1']\n"


@pytest.fixture
def pairs():
    words = np.random.default_rng(0).integers(30, size=(240, 2, 3))
    rows = [[" ".join(f"w{word}" for word in side) for side in row] for row in words]
    labels = (words < 5).any(axis=(1, 2)).astype(int)
    return pd.DataFrame(rows, columns=["question1", "question2"]).assign(label=labels)


def run(pairs, text):
    Path("mine.toml").write_text(text + UPPER_LAYER)
    return qastack.run(pairs, pairs.iloc[:10, :2], config="mine.toml", progress=qastack.ConsoleProgress())


def test_a_cross_encoder_on_merged_folds_keeps_its_finished_folds(pairs, own_bert, monkeypatch, capsys):
    config = """features = ["sentences"]
folds = 4
pretrained = { cross_encoder = "bert", sentences = "bert" }
layer1.logistic = { inputs = ["text"] }
layer1.cross_encoder = { inputs = ["sequences"], folds = 2, epochs = 30, learning_rate = 0.003 }
"""

    def interrupt(self, name, *_):
        if name == "layer1/cross_encoder/fold0":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(qastack.ConsoleProgress, "finished", interrupt)
        run(pairs, config)
    said = capsys.readouterr().err
    assert "Networks run on the" in said and "cuts 0.0% of the texts" in said and "of disk" in said
    result = run(pairs, config)
    assert [name for name in result.computed if "cross_encoder/" in name] == ["layer1/cross_encoder/fold1"]
    assert next(model for model in result.models if model.name == "cross_encoder").cv_auc > 0.7


@pytest.mark.parametrize("form", ["text", "binary", "glove", "fasttext"])
def test_a_users_word_vectors_stand_in_for_word2vec(pairs, form):
    words = ["W1", "w1", "w2", "absent"]
    trained = FastText([words], vector_size=4, min_count=1, bucket=50, sorted_vocab=0, workers=1)
    source = KeyedVectors(4)
    source.add_vectors(words, trained.wv[words])
    if form == "fasttext":
        save_facebook_model(trained, "vectors")
    else:
        source.save_word2vec_format("vectors", binary=form == "binary", write_header=form != "glove")
    Path("vectors.gz").write_bytes(gzip.compress(Path("vectors").read_bytes()))
    config = "features = ['word2vec']\nlayer1.logistic.inputs = ['text']\n"
    config += "pretrained.words = {{ file = '{}', format = '{}' }}\n"
    run(pairs, config.format("vectors" if form == "fasttext" else "vectors.gz", form))
    kept = pq.read_table(next(Path("work/cache/data").glob("word_vectors-*.parquet"))).to_pydict()
    assert sorted(kept["word"]) == ["w1", "w2"]
    np.testing.assert_allclose(kept["vector"][kept["word"].index("w1")], source["W1"], rtol=1e-5)

    Path("prose.txt").write_text("These are not\nvectors at all, really")
    with pytest.raises(qastack.InputError, match="prose.txt: cannot be read as word vectors"):
        run(pairs, config.format("prose.txt", form))


@pytest.mark.parametrize("network", ["cross_encoder", "esim"])
def test_a_stored_network_predicts_as_it_did_in_the_run_with_its_files_gone(pairs, own_bert, network):
    config = "features = ['overlap']\nfolds = 2\npretrained.cross_encoder = 'bert'\nvectors.dimensions = 8\n"
    result = run(pairs, config + f"layer1.{network} = {{ inputs = ['sequences', 'text'], epochs = 1 }}\n")
    expected = result.models[0].test_predictions()
    shutil.rmtree(own_bert), shutil.rmtree("work/cache")
    model, new = qastack.Model(), (pairs["question1"][:10], pairs["question2"][:10])
    assert model.predict(*new)[3] == model.predict(*([side[3]] for side in new[::-1]))[0]
    model._stack.models.pop()
    np.testing.assert_allclose(model.predict(*new), expected, atol=1e-6)


def test_a_pretrained_model_that_cannot_read_the_texts_is_left_out(pairs, own_bert, capsys):
    config = """features = ["overlap"]
pretrained = { cross_encoder = "bert", search = "bert" }
layer1 = { logistic.inputs = ["text"], cross_encoder.inputs = ["sequences"] }
"""
    result = run(pairs.replace("w", "字", regex=True), config)
    assert "its vocabulary lacks" in capsys.readouterr().err
    assert [model.name for model in result.models if model.layer == 1] == ["logistic"]
    assert {step.state for step in qastack.status()} == {"cached"}
    foreign = pairs[["question1"]].replace("w", "字", regex=True)
    qastack.index(foreign, progress=qastack.ConsoleProgress())
    assert "stored pairs teach, because the vocabulary of" in capsys.readouterr().err


def test_the_search_joins_a_pretrained_encoders_vectors_to_its_own(pairs, own_bert):
    run(pairs, "features = ['overlap']\npretrained.search = 'bert'\nlayer1.logistic.inputs = ['text']\n")
    qastack.index(pairs[["question1"]])
    shutil.rmtree(own_bert)
    with qastack.Index() as index:
        assert index._finder().profile.sample.shape[1] == 256 + 16
        assert index.search(pairs["question1"][7])[0].question == pairs["question1"][7]


def test_answers_are_ranked_with_a_pretrained_score_and_a_tuned_cross_encoder(pairs, own_bert):
    table = pairs.set_axis(["question", "answer", "label"], axis=1).assign(question=[f"w{n // 8}" for n in range(240)])
    config = "features = ['relevance']\nfolds = 4\npretrained.cross_encoder = 'bert'\n"
    config += "layer1.pairwise.inputs = ['features']\n"
    tuned = "layer1.cross_encoder = { inputs = ['sequences'], folds = 2, epochs = 30, learning_rate = 0.003 }"
    Path("mine.toml").write_text(config + tuned)
    with pytest.raises(qastack.InputError, match="no head that scores"):
        qastack.answers.train(table, config="mine.toml")
    rng, weights = np.random.default_rng(0), load_file(own_bert / "model.safetensors")
    shapes = {
        "bert.pooler.dense.weight": (16, 16),
        "bert.pooler.dense.bias": 16,
        "classifier.weight": (1, 16),
        "classifier.bias": 1,
    }
    save_file(
        weights | {name: rng.random(shape, np.float32) - 0.5 for name, shape in shapes.items()},
        own_bert / "model.safetensors",
    )
    qastack.answers.train(table, config="mine.toml")
    figures = qastack.answers.evaluate(table)[0].figures
    assert figures["qastack"]["MAP"][0] > figures["pretrained cross-encoder"]["MAP"][0] + 0.05
    assert qastack.answers.rank(table, explain=True)["explanation"].str.contains("cross_encoder").mean() > 0.5
