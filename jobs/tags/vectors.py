"""Dense vectors of questions and tags, from the frozen encoder."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...data.typed import joined
from ...features.sentence_embeddings import Encoder
from ...steps.step import Call
from . import arrays

_MOST_TOKENS, _MOST_CHARACTERS = 96, 1000


class Embedder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = Encoder(folder, threads, max_tokens=_MOST_TOKENS)

    def __call__(self, texts: pa.Table) -> np.ndarray:
        """Of a title and a body, or of a tag's name and description. They are stored in half precision."""
        whole = joined(*(column.combine_chunks() for column in texts.columns), "\n")  # pyright: ignore[reportCallIssue]
        return self._encoder.embed(pc.utf8_slice_codeunits(whole, 0, _MOST_CHARACTERS)).astype(np.float16)


def embed_step(call: Call) -> None:
    embed = Embedder(call.inputs["encoder"], call.threads)
    arrays.save(call.output, {"vectors": embed(pq.read_table(call.inputs["texts"]))})


def read_vectors(call: Call, prefix: str) -> np.ndarray:
    return np.concatenate([arrays.load(path)["vectors"] for path in call.inputs_under(prefix).values()])
