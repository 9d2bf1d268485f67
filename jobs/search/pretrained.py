"""Vectors from a pretrained encoder, and from the multilingual one for texts that the first cannot read."""

import shutil
import time
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import regex
from joblib import cpu_count

from ...errors import InputError
from ...features.neural.checkpoint import locate
from ...features.neural.languages import ENGLISH_DEFAULTS, MULTILINGUAL, can_read
from ...features.neural.wordpieces import WordPieces
from ...features.sentence_embeddings import Encoder
from ...models.bag_vectors import quantized
from ...steps.files import digest, replacing
from ...steps.progress import Progress
from ...steps.row_tables import chunks
from .folder import SearchFolder
from .letters import letter_vectors, unit
from .vector_cache import VectorCache

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_DEFAULTS = (*ENGLISH_DEFAULTS, MULTILINGUAL)
_MOST_TOKENS = 128
_FEW_TEXTS, _TEXTS_TO_A_SAVE = 32, 4096
# Some encoders, such as e5, put all texts close together. These unrelated ones show the direction that all share.
_UNRELATED = (
    *("How long do owls live?", "The printer is out of toner", "Best month to visit Lisbon", "Cannot open the file"),
    *("What is a prime number?", "My knee hurts when I run", "Recipe for lentil soup", "Who wrote this symphony?"),
    *("Where is my refund?", "Rules of chess for children", "Why did the empire fall?", "Add a dark theme"),
)
_MOST_SHARED_LENGTH = 0.6
_OTHER_LETTER = regex.compile(r"[\p{L}--[\p{Latin}\p{Common}]]", regex.V1)
_FEWEST_OTHER_LETTERS, _LEAST_OTHER_SHARE = 2, 0.2


def encoder_folder(name: str, progress: Progress) -> Path:
    try:
        return locate(name, progress)
    except InputError as error:
        cause = str(error).partition(" Name a folder")[0]
        raise InputError(f"{cause} Name a model's folder with --encoder DIR, or use --encoder none.") from error


class Pretrained:
    def __init__(self, name: str, folder: SearchFolder) -> None:
        self._name, self._folder = name, folder
        copy = folder.encoder_copy(name)
        self._source = copy if copy.is_dir() else encoder_folder(name, folder.progress)
        self._encoder = Encoder(self._source, cpu_count(), max_tokens=_MOST_TOKENS)
        self.dimensions = self._encoder.dimensions

    def can_read(self, texts: pa.Array) -> bool:
        return not len(texts) or self._name in _DEFAULTS or can_read(WordPieces(self._source), texts)

    def keep_copy(self) -> None:
        """Of a user's own model, whose folder may later change or go. One from the hub can be fetched again."""
        copy = self._folder.encoder_copy(self._name)
        if Path(self._name).expanduser().is_dir() and not copy.exists():
            with replacing(copy) as temporary:
                shutil.copytree(self._source, temporary)

    def embed(self, texts: list[str]) -> np.ndarray:
        """Unit vectors. Two encoders' vectors are unrelated, so texts in two languages match only by their words."""
        is_other = np.array([self._name in ENGLISH_DEFAULTS and is_in_another_script(text) for text in texts], bool)
        if not is_other.any():
            return self._embed(texts)
        own, others = ([texts[row] for row in np.flatnonzero(chosen)] for chosen in (~is_other, is_other))
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        vectors[~is_other] = self._embed(own)
        vectors[is_other] = (
            self._multilingual.embed(others) if self._multilingual else letter_vectors(others, self.dimensions)
        )
        return vectors

    def _embed(self, texts: list[str]) -> np.ndarray:
        distinct = list(dict.fromkeys(texts))
        found = self._computed(distinct) if len(distinct) <= _FEW_TEXTS else self._cached(distinct)
        stored = np.frombuffer(b"".join(found[text] for text in texts), np.int8).reshape(-1, self.dimensions)
        return unit(unit(stored.astype(np.float32)) - self._shared_direction)

    def _cached(self, texts: list[str]) -> dict[str, bytes]:
        found = self._cache.get(texts)
        missing = [text for text in texts if text not in found]
        characters, started = np.cumsum([len(text) + 1 for text in missing]), time.monotonic()
        if len(missing) > _TEXTS_TO_A_SAVE:
            self._folder.progress.say(f"Embedding {len(missing):,} texts with {self._name}")
        for span in chunks(0, len(missing), _TEXTS_TO_A_SAVE) if missing else ():
            new = self._computed(missing[span])
            self._cache.put(new)
            found |= new
            share = characters[span.stop - 1] / characters[-1]
            self._folder.progress.advance(share, (time.monotonic() - started) * (1 / share - 1), ["embedding"])
        return found

    def _computed(self, texts: list[str]) -> dict[str, bytes]:
        if not texts:
            return {}
        vectors, _ = quantized(self._encoder.embed(pa.array(texts, pa.large_string())))
        return {text: vector.tobytes() for text, vector in zip(texts, vectors, strict=True)}

    @cached_property
    def _cache(self) -> VectorCache:
        return VectorCache(self._folder, f"{digest(self._source)} {_MOST_TOKENS}")

    @cached_property
    def _multilingual(self) -> "Pretrained | None":
        try:
            return Pretrained(MULTILINGUAL, self._folder)
        except InputError as error:
            self._folder.progress.say(f"Texts in another script are compared only by their letters, because {error}")
            return None

    @cached_property
    def _shared_direction(self) -> np.ndarray | float:
        if self._name in (DEFAULT_ENCODER, MULTILINGUAL):
            return 0.0
        mean = self._encoder.embed(pa.array(_UNRELATED, pa.large_string())).mean(axis=0)
        return mean if np.linalg.norm(mean) > _MOST_SHARED_LENGTH else 0.0


def is_in_another_script(text: str) -> bool:
    """An English text may still quote a foreign word, or a Greek letter."""
    if text.isascii():
        return False
    others = len(_OTHER_LETTER.findall(text))
    return others >= _FEWEST_OTHER_LETTERS and others >= _LEAST_OTHER_SHARE * sum(map(str.isalpha, text))
