"""Prepared texts, in the forms that families read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import regex

from ...data.limits import LONGEST_TEXT
from ...steps.row_tables import chunks
from .cleaning import prepare
from .ragged import Ragged, hash_tokens, utf8_of

if TYPE_CHECKING:
    from ...data.fields import Field

State = dict[str, np.ndarray]
"""What a text family's `fit` learns and its `apply` needs."""

# Question words and negations are left out of this list: they change what is asked.
STOP_WORDS = """a about am an and any ani are as at be been being but by can could did do doe does for from had has
have he her him his i if in into is it its me my of on one or our s she should so some than that the their them
there these they this those to us was we were will with would you your"""

_CHUNK_BYTES = 4_000_000


class Texts:
    def __init__(self, views: pa.Table) -> None:
        self._views = {name: views[name].combine_chunks() for name in views.column_names}
        self._count = views.num_rows
        self._tokens: dict[str, Ragged] = {}

    @classmethod
    def read(cls, path: Path, views: list[str]) -> "Texts":
        return cls(pq.ParquetFile(path, pre_buffer=False).read(views, use_threads=False))

    @classmethod
    def of(cls, texts: pa.Array, longest: int = LONGEST_TEXT) -> "Texts":
        return cls(prepare(texts, longest))

    def __len__(self) -> int:
        return self._count

    def take(self, rows: np.ndarray) -> "Texts":
        return Texts(pa.table({name: view.take(rows) for name, view in self._views.items()}))

    def replacing(self, rows: np.ndarray, others: "Texts") -> "Texts":
        """With the others in place of these rows, which are in order."""
        mask = pa.array(np.isin(np.arange(len(self)), rows))
        return Texts(
            pa.table({name: pc.replace_with_mask(own, mask, others.array(name)) for name, own in self._views.items()})
        )

    def chunk_rows(self) -> int:
        """How many texts to handle at once, so that long ones take no more memory than short ones."""
        longest_view = max((view.nbytes for view in self._views.values()), default=0)
        rows = _CHUNK_BYTES * (len(self) + 1) / (longest_view + 1)
        return 1 << int(np.clip(np.log2(rows), 8, 16))

    def chunks(self) -> Iterator["Texts"]:
        return (self.take(np.arange(part.start, part.stop)) for part in chunks(0, len(self), self.chunk_rows()))

    def sample(self, most: int, seed: int) -> "Texts":
        """In random order, since the texts are stored sorted."""
        return self.take(np.random.default_rng(seed).permutation(len(self))[:most])

    def array(self, view: str) -> pa.Array:
        return self._views[view]

    def strings(self, view: str) -> list[str]:
        return self._views[view].to_pylist()

    def tokens(self, view: str) -> Ragged:
        if view not in self._tokens:
            self._tokens[view] = hash_tokens(self._views[view])
        return self._tokens[view]

    def words(self, view: str) -> pa.DictionaryArray:
        """The tokens as text, lined up with `tokens(view).values`."""
        filled = self._views[view].filter(pc.not_equal(self._views[view], ""))
        return pc.split_pattern(filled, " ").flatten().dictionary_encode()

    def matching(self, view: str, pattern: str) -> np.ndarray:
        """Which tokens match a regular expression."""
        words = self.words(view)
        # Arrow would compile the pattern at every call, which takes longer than all else in a small batch.
        found = map(regex.compile(pattern).search, words.dictionary.to_pylist())
        return np.fromiter(map(bool, found), bool, len(words.dictionary))[words.indices.to_numpy()]

    def stop_words(self, view: str) -> np.ndarray:
        return self.tokens(view).among(STOP_WORDS)

    def content(self, view: str) -> Ragged:
        """The tokens that are no stop words."""
        return self.tokens(view).where(~self.stop_words(view))

    def characters(self, view: str) -> Ragged:
        content, _ = utf8_of(self._views[view])
        points = np.frombuffer(content.tobytes().decode().encode("utf-32-le"), np.uint32)
        return Ragged(points.astype(np.uint64), np.r_[0, np.cumsum(pc.utf8_length(self._views[view]).to_numpy())])


@dataclass(frozen=True)
class Corpus:
    """Every distinct text of a run, and what a family may fit with."""

    texts: Texts
    seed: int
    files: Mapping[str, Path]


@dataclass(frozen=True)
class TextPairs:
    """Some pairs, each in its canonical order, which makes every column the same when its texts swap places."""

    first: Texts
    second: Texts
    files: Mapping[str, Path]
    fields: Sequence["Field"] = ()
    """Where the table has them. Their sides are in the table's order."""

    def __iter__(self) -> Iterator[Texts]:
        return iter((self.first, self.second))

    def __len__(self) -> int:
        return len(self.first)
