"""Some questions, to be found by their words and by their vectors."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from joblib import cpu_count
from usearch.index import Index

from ...features.word_index import WordIndex
from ...steps.files import replacing
from ...steps.threads import in_chunks

_GRAPH = {"metric": "cos", "dtype": "i8", "connectivity": 16, "expansion_add": 64, "expansion_search": 192}


class Segment:
    """In a folder, or without one in memory. Repeating a change does no harm, so one that was cut short is redone."""

    def __init__(self, dimensions: int, folder: Path | None = None, *, to_change: bool = True) -> None:
        self._words = WordIndex(folder and folder / "words")
        self._file = folder and folder / "vectors.usearch"
        self._vectors = Index(ndim=dimensions, **_GRAPH)
        if self._file and self._file.exists():
            (self._vectors.load if to_change else self._vectors.view)(self._file)
            self._vectors.expansion_search = _GRAPH["expansion_search"]

    def __len__(self) -> int:
        return len(self._vectors)

    def __contains__(self, key: int) -> bool:
        return key in self._vectors

    def add(self, keys: np.ndarray, stems: list[str], vectors: np.ndarray) -> None:
        self._words.change(zip(keys.tolist(), stems, strict=True), removed=keys.tolist() if self._file else ())
        new = ~self._holds(keys)
        if new.any():
            self._vectors.add(keys[new], vectors[new], threads=cpu_count())

    def remove(self, keys: Sequence[int]) -> None:
        if held := [key for key in keys if key in self]:
            self._words.change((), held)
            self._vectors.remove(np.array(held, np.uint64))

    def save(self) -> None:
        if self._file:
            with replacing(self._file) as temporary:
                self._vectors.save(temporary)

    def candidates(self, stems: str, vector: np.ndarray, by_words: int, by_vector: int) -> list[int]:
        if not len(self):
            return []
        near = self._vectors.search(vector, by_vector, threads=1).keys.tolist()
        # While another process adds questions, their words are on disk before their vectors.
        worded = np.array(self._words.search(stems, by_words)[0], np.uint64)
        return list(dict.fromkeys(near + worded[self._holds(worded)].tolist()))

    def neighbours(self, stems: list[str], vectors: np.ndarray, by_words: int, by_vector: int) -> list[set[int]]:
        """The `candidates` of many questions."""
        found: Any = self._vectors.search(np.repeat(vectors, 2, axis=0) if len(stems) == 1 else vectors, by_vector)
        worded = in_chunks(lambda span: [self._words.search(one, by_words)[0] for one in stems[span]], len(stems), 1024)
        return [{*found.keys[row, : found.counts[row]].tolist(), *keys} for row, keys in enumerate(chain(*worded))]

    def vectors_of(self, keys: list[int]) -> np.ndarray:
        found = self._vectors.get(np.array(keys, np.uint64)) if keys else []
        return np.array(found, np.int8).reshape(len(keys), self._vectors.ndim)

    def _holds(self, keys: np.ndarray) -> np.ndarray:
        return np.atleast_1d(self._vectors.contains(keys)).astype(bool) if len(keys) else np.zeros(0, bool)
