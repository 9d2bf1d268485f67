import json
import os

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from safetensors.numpy import save_file

from qastack.errors import InputError
from qastack.features.neural.checkpoint import locate
from qastack.models.learner import Batch

WORDS = [f"w{number}" for number in range(30)]
HIDDEN, INTERMEDIATE, LAYERS, POSITIONS = 16, 32, 2, 40


def write_bert(folder):
    folder.mkdir()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    config = {
        "model_type": "bert",
        "vocab_size": len(vocabulary),
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
        "hidden_size": HIDDEN,
        "intermediate_size": INTERMEDIATE,
        "max_position_embeddings": POSITIONS,
    }
    (folder / "config.json").write_text(json.dumps(config))
    tables = {"word": len(vocabulary), "position": POSITIONS, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (rows, HIDDEN) for name, rows in tables.items()}
    parts = {"embeddings.LayerNorm": (HIDDEN,)}
    for number in range(LAYERS):
        layer = f"encoder.layer.{number}"
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            parts[f"{layer}.attention.{name}"] = (HIDDEN, HIDDEN)
        parts[f"{layer}.intermediate.dense"] = (INTERMEDIATE, HIDDEN)
        parts[f"{layer}.output.dense"] = (HIDDEN, INTERMEDIATE)
        parts[f"{layer}.attention.output.LayerNorm"] = parts[f"{layer}.output.LayerNorm"] = (HIDDEN,)
    for name, shape in parts.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    rng = np.random.default_rng(0)
    weights = {
        f"bert.{name}": (rng.normal(0, 0.15, shape) + name.endswith("LayerNorm.weight")).astype(np.float32)
        for name, shape in shapes.items()
    }
    save_file(weights, folder / "model.safetensors")
    return folder


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("networks")
    vectors = np.random.default_rng(0).standard_normal(len(WORDS) * 16, np.float32)
    table = pa.table({"word": WORDS, "vector": pa.FixedSizeListArray.from_arrays(vectors, 16)})
    pq.write_table(table, folder / "vectors.parquet")
    return {"word_vectors": folder / "vectors.parquet", "pretrained": write_bert(folder / "bert")}


@pytest.fixture(scope="session")
def published():
    """A model from Hugging Face. CI must have it; elsewhere a test is skipped when the download fails."""

    def folder(name):
        try:
            return locate(name)
        except InputError as error:
            if os.environ.get("CI") or "could not be downloaded" not in str(error):
                raise
            pytest.skip(str(error))

    return folder


@pytest.fixture
def own_bert(tmp_path):
    """A model that the test may damage."""
    return write_bert(tmp_path / "bert")


@pytest.fixture(scope="session")
def as_batch():
    def build(pairs, dense=None):
        """A row may also be a tuple of one text."""
        sides = [pa.array(side, pa.large_string()) for side in (zip(*pairs, strict=True) if pairs else ([], []))]
        texts = {f"{form}{number}": side for form in ("text", "clean") for number, side in enumerate(sides, 1)}
        return Batch(np.zeros((len(pairs), 0), np.float32) if dense is None else dense, texts=texts)

    return build


@pytest.fixture(scope="session")
def toy_task():
    """A duplicate is the same words in another order."""

    def draw(rows, seed):
        rng = np.random.default_rng(seed)
        labels = rng.integers(0, 2, rows)
        pairs = []
        for label in labels:
            first, other = (rng.choice(WORDS, rng.integers(2, 6)) for _ in range(2))
            pairs.append((" ".join(first), " ".join(rng.permutation(first) if label else other)))
        return pairs, labels

    return draw
