"""Posts as the families read them. An account is a post whose text is its name and its profile.

A table of posts has the columns `key`, `text`, `name`, `author` and `created`, and one for each of the user's numbers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...data.typed import blanks
from ...features.core.ragged import hash_tokens, mix
from ...features.core.texts import Texts
from ...features.row_source import RowSource
from ...features.text.lookalikes import undisguised
from ...features.text.rows import SingleTexts

NUMBER = "number:"
"""Starts the name of a column of the user's numbers."""
LONGEST_POST = 30_000
_CHUNK_ROWS, _CHUNK_BYTES = 4096, 1_000_000


@dataclass(frozen=True)
class Posts(SingleTexts):
    """`texts` have look-alike letters replaced, and `table` has them as they were written."""

    table: pa.Table
    disguised_letters: np.ndarray

    @classmethod
    def of(cls, table: pa.Table, files: Mapping[str, Path] | None = None) -> "Posts":
        plain, disguised_letters = undisguised(texts_of(table))
        return cls(Texts.of(plain, LONGEST_POST), files or {}, table, disguised_letters)

    def column(self, name: str) -> np.ndarray:
        return self.table[name].to_numpy()

    @property
    def authors(self) -> np.ndarray:
        """0 where the author is unknown."""
        return hashes(self.table["author"].combine_chunks())


class PostSource(RowSource):
    def take(self, rows: np.ndarray) -> Posts:
        return Posts.of(self.rows.take(rows), self.files)

    def texts_of(self, rows: np.ndarray) -> list[pa.Array]:
        return [texts_of(self.rows.take(rows))]

    def corpus(self) -> pa.Table:
        """Every post that training knows of, whether it was judged or not."""
        return pq.read_table(self.parts["history"])

    def in_chunks(self, rows: np.ndarray) -> list[np.ndarray]:
        return [rows[span] for span in spans_of(self.rows.take(rows))]


def post_table(
    text: pa.Array, name: pa.Array, author: pa.Array, created: np.ndarray, numbers: Mapping[str, np.ndarray]
) -> pa.Table:
    """Rows with the same text, author and date are the same post, and have the same key."""
    seconds = np.nan_to_num(created).astype(np.int64).view(np.uint64)
    key = mix(mix(hashes(text), 1) + mix(hashes(author), 2) + seconds, 3).view(np.int64)
    columns = {"key": key, "text": text, "name": name, "author": author, "created": created}
    return pa.table(columns | {NUMBER + heading: values for heading, values in numbers.items()})


def posts_from_rows(rows: list[dict[str, Any]]) -> pa.Table:
    """From what `to_pylist` gave, for tables that may have had different numbers."""
    types = {"key": pa.int64()} | dict.fromkeys(("text", "name", "author"), pa.large_string())
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.Table.from_pylist(rows, pa.schema([(name, types.get(name, pa.float64())) for name in names]))


def bare_posts(texts: pa.Array) -> pa.Table:
    return post_table(texts, blanks(len(texts)), blanks(len(texts)), np.full(len(texts), np.nan), {})


def texts_of(table: pa.Table) -> pa.Array:
    return pc.utf8_slice_codeunits(table["text"].combine_chunks(), 0, LONGEST_POST)


def hashes(texts: pa.Array) -> np.ndarray:
    return hash_tokens(pc.replace_substring(texts, " ", "\x1f")).first()


def draws(keys: np.ndarray) -> np.ndarray:
    """A random number from 0 to 1 for each post, which is the same whenever the post is seen."""
    return mix(keys.view(np.uint64), 4) / 2.0**64


def spans_of(table: pa.Table) -> list[slice]:
    """Chunks that take about the same memory, however long the posts are."""
    sizes = np.maximum(pc.binary_length(table["text"]).to_numpy(), _CHUNK_BYTES // _CHUNK_ROWS)
    starts = np.flatnonzero(np.diff(np.cumsum(sizes) // _CHUNK_BYTES, prepend=-1)).tolist()
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(table)], strict=False)]
