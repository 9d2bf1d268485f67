"""Pairs of texts, with each distinct text stored once."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


@dataclass(frozen=True)
class Pairs:
    """`texts` is distinct and sorted by bytes; `first` and `second` index it, with first <= second.

    Both orderings are canonical, so neither the order of the rows nor of a pair's two texts can leak
    into a feature.
    """

    texts: pa.LargeStringArray
    first: np.ndarray
    second: np.ndarray

    def __len__(self) -> int:
        return len(self.first)

    @classmethod
    def from_texts(cls, left: pa.Array | pa.ChunkedArray, right: pa.Array | pa.ChunkedArray) -> "Pairs":
        """One pair for each row of two equally long columns. A null is the empty text."""
        if len(left) != len(right):
            raise ValueError(f"{len(left)} left texts cannot be paired with {len(right)} right texts")
        sides = [pa.chunked_array(side.cast(pa.large_string()).fill_null("")) for side in (left, right)]
        both = pa.chunked_array(sides[0].chunks + sides[1].chunks, pa.large_string()).combine_chunks()
        # Ranking needs far less memory than a hash table of millions of texts.
        ranks = pc.rank(both, tiebreaker="dense").to_numpy().astype(np.int32) - 1
        occurrence = np.empty(ranks.max(initial=-1) + 1, np.int32)
        occurrence[ranks] = np.arange(len(ranks), dtype=np.int32)
        ends = ranks.reshape(2, len(left))
        return cls(both.take(occurrence), ends.min(axis=0), ends.max(axis=0))
