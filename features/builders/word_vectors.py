"""The step that gives the run its word vectors: trained with Word2Vec, or taken from the user's file."""

import struct
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors

from ...errors import InputError
from ...steps.step import Call
from ..core.texts import Texts
from ..core.training import MOST_TEXTS, Sentences, gensim_settings

# Pretrained files list the common words first. GoogleNews in full would take 3.6 GB.
_MOST_PRETRAINED_WORDS = 1_000_000


def train(call: Call, dimensions: int, epochs: int | None) -> None:
    texts = Texts.read(call.inputs["prepared"], ["clean"]).sample(MOST_TEXTS, call.seed)
    settings = gensim_settings(texts, dimensions, epochs, call.seed)
    trained = Word2Vec(
        Sentences(texts),
        sg=1,
        window=4,
        negative=4,
        sample=1e-4 if len(texts) > 20_000 else 1e-3,
        alpha=0.05,
        **settings,
    ).wv
    _write(call.output, trained.index_to_key, trained.vectors)


def adopt(call: Call, form: str) -> None:
    """Keeps the run's own words. Each takes the file's first spelling of it, whatever the case."""
    source = _load(call.inputs["file"], form)
    rows = {word.lower(): row for row, word in reversed(list(enumerate(source.index_to_key))) if word}
    counts = pc.value_counts(Texts.read(call.inputs["prepared"], ["clean"]).words("clean"))
    by_frequency = counts.field("values").take(np.argsort(-counts.field("counts").to_numpy(), kind="stable"))
    words = [word for word in by_frequency.to_pylist() if word in rows]
    if not words:
        raise InputError(f"{call.inputs['file']}: has a vector for none of the words in the texts.")
    _write(call.output, words, source.vectors[[rows[word] for word in words]])


def _load(path: Path, form: str) -> KeyedVectors:
    try:
        if form == "fasttext":
            return load_facebook_vectors(str(path))
        return KeyedVectors.load_word2vec_format(
            str(path), binary=form == "binary", no_header=form == "glove", limit=_MOST_PRETRAINED_WORDS
        )
    except (ValueError, EOFError, OSError, AssertionError, NotImplementedError, struct.error) as error:
        raise InputError(
            f'{path}: cannot be read as word vectors with format = "{form}" ({str(error)[:100]}). '
            'The formats are "text", "binary", "glove" and "fasttext", which must be unpacked first.'
        ) from None


def _write(path: Path, words: list[str], vectors: np.ndarray) -> None:
    lists = pa.FixedSizeListArray.from_arrays(vectors.astype(np.float32).ravel(), vectors.shape[1])
    pq.write_table(pa.table({"word": words, "vector": lists}), path, use_dictionary=False, compression="none")
