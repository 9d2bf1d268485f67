"""Questions as sparse rows of weighted terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from ...features.core.ragged import Ragged, mix
from ...features.core.terms import fit_idf, idf_of
from ...features.core.texts import Texts
from ...features.text.letter_grams import letters_of
from ...steps.row_tables import chunks
from .matrices import Matrix, matrix_of, rows_of, scale_to_unit

_ROWS_AT_ONCE = 4096
_LETTERS = 4
# Of the title's words, the title's pairs of words, and the body's words.
_SHARES = np.array([1, 0.4, 1.4], np.float32)


class Wording:
    """Some questions' titles and bodies, cleaned and split into hashed terms."""

    def __init__(self, titles: pa.Array, bodies: pa.Array) -> None:
        self.count = len(titles)
        # Cleaning has a fixed cost, which a single question then pays only once.
        self.texts = Texts.of(pa.concat_arrays([titles, bodies]))

    @classmethod
    def of(cls, texts: pa.Table) -> "Wording":
        """Of titles and bodies, or of tags' names and descriptions."""
        return cls(*(column.combine_chunks() for column in texts.columns))

    def __len__(self) -> int:
        return self.count

    def parted(self, terms: Ragged) -> tuple[Ragged, Ragged]:
        """Terms of `texts`, as those of the titles and those of the bodies."""
        middle = terms.offsets[self.count]
        return (
            Ragged(terms.values[:middle], terms.offsets[: self.count + 1]),
            Ragged(terms.values[middle:], terms.offsets[self.count :] - middle),
        )

    @cached_property
    def stems(self) -> tuple[Ragged, Ragged]:
        return self.parted(self.texts.tokens("stem"))

    @cached_property
    def letters(self) -> Ragged:
        """The titles' runs of letters, which find `adapter` in `ListAdapter`."""
        runs = letters_of(self.texts.array("clean")[: self.count]).ngrams(_LETTERS)
        return runs.holding(mix(runs.values, 1))

    @cached_property
    def kinds(self) -> list[Ragged]:
        title, body = self.stems
        return [title, title.ngrams(2), body]


def wordings(texts: pa.Table) -> Iterator[Wording]:
    """Of a table of titles and bodies, a part at a time."""
    for rows in chunks(0, len(texts), _ROWS_AT_ONCE):
        yield Wording.of(texts[rows])


@dataclass(frozen=True)
class Vocabulary:
    idf: np.ndarray
    """For each bucket of hashes, as `fit_idf` gives it."""

    @classmethod
    def fit(cls, texts: pa.Table) -> "Vocabulary":
        return cls(fit_idf(joined_terms(wording.kinds) for wording in wordings(texts)))

    def weighted(self, terms: Ragged) -> Matrix:
        """A column for each bucket, so that words which training never saw still match. Each term counts once."""
        matrix = self.present(terms)
        matrix.data = idf_of(Ragged(matrix.indices.astype(np.uint64) << self._shift, matrix.indptr), self.idf)
        return matrix

    def present(self, terms: Ragged) -> Matrix:
        return matrix_of(terms.rows, terms.values >> self._shift, None, (len(terms), len(self.idf)))

    def narrow(self, matrix: Matrix) -> Matrix:
        """Only the columns of the terms that training saw."""
        columns = self._columns[matrix.indices]
        known = columns >= 0
        return matrix_of(rows_of(matrix)[known], columns[known], matrix.data[known], (matrix.shape[0], self.width))

    def features(self, wording: Wording) -> Matrix:
        """TF-IDF rows of length 1. Each kind of term has a set share, so that a long body does not drown the title."""
        count, terms = len(wording), _stacked(wording.kinds)
        columns = self._columns[terms.values >> self._shift]
        known = columns >= 0
        by_kind = matrix_of(terms.rows[known], columns[known], np.ones(known.sum()), (len(terms), self.width))
        by_kind.data = (1 + np.log(by_kind.data)) * self._weights[by_kind.indices]
        kind, rows = np.divmod(rows_of(scale_to_unit(by_kind)), count)
        order = np.argsort(rows, kind="stable")
        values = by_kind.data * _SHARES[kind]
        return scale_to_unit(matrix_of(rows[order], by_kind.indices[order], values[order], (count, self.width)))

    @cached_property
    def width(self) -> int:
        return len(self._buckets)

    @cached_property
    def _shift(self) -> np.uint64:
        return np.uint64(65 - len(self.idf).bit_length())

    @cached_property
    def _buckets(self) -> np.ndarray:
        return np.flatnonzero(self.idf < self.idf.max())

    @cached_property
    def _weights(self) -> np.ndarray:
        return idf_of(Ragged(self._buckets.astype(np.uint64) << self._shift, np.zeros(1)), self.idf)

    @cached_property
    def _columns(self) -> np.ndarray:
        columns = np.full(len(self.idf), -1, np.int32)
        columns[self._buckets] = np.arange(self.width)
        return columns


def _stacked(kinds: Sequence[Ragged]) -> Ragged:
    """The rows of one kind below those of the last."""
    lengths = np.concatenate([[0], *(kind.lengths for kind in kinds)])
    return Ragged(np.concatenate([kind.values for kind in kinds]), np.cumsum(lengths))


def joined_terms(kinds: Sequence[Ragged]) -> Ragged:
    """Each row with its terms of all kinds."""
    order = np.argsort(np.concatenate([kind.rows for kind in kinds]), kind="stable")
    return Ragged(_stacked(kinds).values[order], np.sum([kind.offsets for kind in kinds], axis=0))
