import json

import ml_dtypes
import numpy as np
import pyarrow as pa
import pytest
from safetensors.numpy import save_file

from qastack.errors import InputError
from qastack.features.neural import checkpoint
from qastack.features.neural.batching import EMPTY, Tile
from qastack.features.neural.bert import Bert
from qastack.features.neural.checkpoint import locate, read_weights
from qastack.features.neural.runtime import Precision
from qastack.features.neural.wordpieces import WordPieces
from qastack.features.pair_scores import PairScorer
from qastack.features.sentence_embeddings import Encoder
from qastack.jobs.answers.candidates import Candidates
from qastack.jobs.answers.features import meaning

PUBLISHED = "cross-encoder/ms-marco-MiniLM-L6-v2"


def start_vectors(folder, pairs, rows, width):
    pieces, rows = WordPieces(folder), np.array(rows)
    sides = [pieces.encode(pa.array(side))[rows.ravel()] for side in zip(*pairs, strict=True)]
    vectors = Bert(folder, Precision()).starts(pieces.lay_out(Tile(rows, width), *sides))
    return np.array(vectors)[rows.ravel() != EMPTY]


def test_packing_and_padding_do_not_change_a_pairs_vector(files):
    pairs = [("w1 w2 w3", "w2"), ("", "w4 w5"), ("w6", "w7 w8 w9")]
    apart = start_vectors(files["pretrained"], pairs, [[0], [1], [2]], 8)
    together = start_vectors(files["pretrained"], pairs, [[0, 1, EMPTY], [2, EMPTY, EMPTY]], 20)
    np.testing.assert_allclose(together, apart, atol=1e-5)


def test_matches_transformers_on_the_tiny_model(files):
    found = start_vectors(files["pretrained"], [("W1 w2 what", "w2"), ("w5", "w4 w5")], [[0, 1]], 16)
    # BertModel(...).last_hidden_state[:, 0, :4] in transformers 5.27.
    expected = [[-0.22571, -0.7464, -0.71057, -0.10208], [-0.21895, -0.74862, -0.96803, -0.21471]]
    np.testing.assert_allclose(found[:, :4], expected, atol=1e-4)


def test_matches_transformers_on_the_published_model(published):
    pairs = [
        ("How many people live in Zürich?", "Zürich has 420,000 inhabitants."),
        ("Why?", "Unrelatedness"),
    ]
    found = start_vectors(published(PUBLISHED), pairs, [[0, 1]], 40)
    expected = [[-0.04486, 0.04399, 0.00843, -0.00418], [-0.1669, -0.03391, -0.06191, -0.07477]]
    np.testing.assert_allclose(found[:, :4], expected, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.safetensors", None, "lacks model.safetensors"),
        ("vocab.txt", None, "lacks tokenizer.json"),
        ("config.json", "{", "does not describe an encoder"),
        ("model.safetensors", "cut short", "is damaged"),
    ],
)
def test_an_unusable_folder_is_explained(own_bert, name, content, message):
    locate(own_bert)
    if content is None:
        (own_bert / name).unlink()
    else:
        (own_bert / name).write_text(content)
    with pytest.raises(InputError, match=f"{message}.*--config fast"):
        locate(own_bert)


@pytest.mark.parametrize("kind", [np.float32, np.float16, ml_dtypes.bfloat16])
def test_weights_are_read_as_safetensors_wrote_them(tmp_path, kind):
    first, second = np.arange(15).reshape(3, 5).astype(kind), np.array([0.5, -2, 7], kind)
    written = {"bert.a.gamma": first, "b": second, "position_ids": np.arange(4)}
    save_file(written, tmp_path / "model.safetensors", metadata={"format": "pt"})
    found = read_weights(tmp_path)
    assert {name: array.tolist() for name, array in found.items()} == {"a.weight": first.tolist(), "b": second.tolist()}


def configure(folder, **settings):
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | settings))


def test_another_architecture_asks_for_the_extra(own_bert, monkeypatch):
    monkeypatch.setattr(checkpoint, "has_transformers", lambda: False)
    configure(own_bert, model_type="roberta")
    with pytest.raises(InputError, match=r"not a plain BERT \(its model_type is 'roberta'\).*qastack\[transformers\]"):
        locate(own_bert)


def test_a_sentence_model_scores_a_pair_by_its_cosine(own_bert):
    configure(own_bert, architectures=["BertModel"])
    queries, passages = pa.array(["w1", "w2 w3", "w1"]), pa.array(["w1", "w4", "w5 w6"])
    encoder = Encoder(own_bert)
    expected = (encoder.embed(queries) * encoder.embed(passages)).sum(axis=1)
    np.testing.assert_allclose(PairScorer(own_bert).score(queries, passages), expected, atol=1e-6)


def test_an_answers_meaning_is_its_own_cosine_whatever_was_remembered(files, own_bert, monkeypatch):
    rows = pa.table(
        {
            "question": pa.array(["w1 w2", "w1 w2", "w3", "w3", "w9"], pa.large_string()),
            "answer": pa.array(["w4", "w5 w6", "w4", "w7", "w8"], pa.large_string()),
            "group": [0, 0, 1, 1, 2],
        }
    )
    prompts = {"query": "w20 ", "passage": "w21 "}
    (own_bert / "config_sentence_transformers.json").write_text(json.dumps({"prompts": prompts}))
    encoder = Encoder(files["pretrained"])
    questions, answers = (
        encoder.embed(pa.array([prompts[role] + text for text in rows[side].to_pylist()], pa.large_string()))
        for side, role in (("question", "query"), ("answer", "passage"))
    )
    for most_remembered in (100, 100, 1):
        monkeypatch.setattr(meaning, "_MOST_REMEMBERED", most_remembered)
        found = meaning.apply({}, Candidates.of(rows, {"sentence_encoder": own_bert}))
        np.testing.assert_allclose(found["cosine"], (questions * answers).sum(axis=1), atol=1e-5)
        assert np.isnan(found["cosine_beside_topic"]).tolist() == [False] * 4 + [True]
