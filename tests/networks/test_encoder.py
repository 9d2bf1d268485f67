import json
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest

from qastack.errors import InputError
from qastack.features.neural.checkpoint import locate
from qastack.features.neural.recipe import E5_PROMPTS, read_recipe
from qastack.features.sentence_embeddings import Encoder
from qastack.steps.files import digest
from qastack.steps.shelf import Shelf, shelve


def declare(folder, pooling=None, prompts=None, limit=None):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling or {}))
    (folder / "config_sentence_transformers.json").write_text(json.dumps({"prompts": prompts}))
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": limit}))


def stored(folder, tmp_path):
    (tmp_path / "shelf").mkdir()
    shelve(tmp_path / "shelf", {}, {"encoder": (folder, digest(folder))})
    return Shelf(tmp_path / "shelf", "").path("encoder")


def vector(folder, text, role="query", **options):
    return Encoder(folder, precision="float32", **options).embed(pa.array([text]), role=role)[0]


def test_vectors_have_unit_length_and_ignore_their_batch(files, toy_task):
    encoder = Encoder(files["pretrained"], threads=2)
    texts = pa.array(["w1 w2", "", "w3 " * 100, "w2 w1", *(first for first, _ in toy_task(600, seed=0)[0])])
    vectors = encoder.embed(texts)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    for row in range(0, 600, 3):
        np.testing.assert_allclose(encoder.embed(texts[row : row + 1])[0], vectors[row], atol=1e-6)
    assert not np.allclose(vectors[0], vectors[3], atol=1e-3)
    assert encoder.embed(texts[:0]).shape == (0, encoder.dimensions)


# The expected values here and below are those of sentence-transformers 6.3.
@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ({"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}, [-0.18693, -0.28562, -0.12055, -0.15093]),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, [-0.03518, -0.18532, -0.21631, -0.01147]),
        ({"pooling_mode": "max"}, [-0.0268, -0.02807, 0.09585, 0.14367]),
        ({"pooling_mode": "mean", "include_prompt": False}, [-0.20784, -0.32145, -0.06604, -0.32937]),
    ],
)
def test_a_stored_model_pools_and_prompts_as_its_files_say(own_bert, tmp_path, pooling, expected):
    declare(own_bert, pooling, {"query": "w7 ", "document": "w9 w8 "})
    found = vector(stored(locate(own_bert), tmp_path), "w1 w2 w3", "passage")
    np.testing.assert_allclose(found[:4], expected, atol=1e-4)


def test_matches_sentence_transformers_on_the_published_model(published):
    folder = published("sentence-transformers/all-MiniLM-L6-v2")
    texts = pa.array(["How do I learn Python?", "Zürich has 420,000 inhabitants. " * 60])
    exact = Encoder(folder, precision="float32").embed(texts)
    expected = [[0.0072, 0.00571, -0.0079, 0.06084], [0.11909, 0.02233, 0.04943, -0.03056]]
    np.testing.assert_allclose(exact[:, :4], expected, atol=1e-4)
    assert np.sum(exact * Encoder(folder).embed(texts), axis=1).min() > 0.99


def test_the_lower_token_limit_holds(own_bert, files):
    declare(own_bert, limit=5)
    for max_tokens, kept in ((None, "w1 w2 w3"), (30, "w1 w2 w3"), (4, "w1 w2")):
        found = vector(locate(own_bert), "w1 w2 w3 w4 w5", max_tokens=max_tokens)
        np.testing.assert_allclose(found, vector(files["pretrained"], kept), atol=1e-6)


@pytest.mark.parametrize(
    ("name", "prompts"),
    [("e5-small-v2", E5_PROMPTS), ("multilingual-e5-large-instruct", {}), ("fine5-small", {}), ("e5-base/bge", {})],
)
def test_e5_keeps_its_prompts_when_stored(own_bert, tmp_path, name, prompts):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    assert read_recipe(stored(locate(own_bert.rename(tmp_path / name)), tmp_path)).prompts == prompts


def test_a_model_stored_without_a_recipe_gives_the_vectors_that_it_gave(own_bert, tmp_path):
    declare(own_bert, {"pooling_mode": "cls"}, {"query": "w7 "}, limit=5)
    folder = locate(stored(own_bert, tmp_path))
    # From the release that stored models in this way.
    expected = [-0.20798, -0.31541, -0.26286, -0.10442]
    np.testing.assert_allclose(vector(folder, "w1 w2 w3 w4 w5 w6")[:4], expected, atol=1e-5)
    prompted = vector(folder, "w2 w3 w4 w5 w6", stored_prompts={"query": "w1 "})
    np.testing.assert_allclose(prompted[:4], expected, atol=1e-5)


def test_an_unknown_pooling_is_refused(own_bert):
    declare(own_bert, {"pooling_mode_weightedmean_tokens": True})
    with pytest.raises(InputError, match="pools by 'weightedmean_tokens'"):
        Encoder(locate(own_bert))


def test_embedding_loads_no_tensorflow_and_writes_nothing_to_the_home(files, tmp_path, monkeypatch):
    """With its telemetry on, ONNX Runtime would keep an identifier there."""
    code = f"""
import pathlib, sys, pyarrow
from qastack.features.sentence_embeddings import Encoder
Encoder(pathlib.Path({str(files["pretrained"])!r})).embed(pyarrow.array(["w1"]))
sys.exit("tensorflow" in sys.modules)"""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    subprocess.run([sys.executable, "-c", code], check=True)
    assert not list(tmp_path.iterdir())
