"""The pretrained models and a user's word vectors, through a whole run."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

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
