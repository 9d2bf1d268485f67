"""Rows of question and answer, as the feature families read them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...features.core.cleaning import PUNCTUATION
from ...features.core.columns import Numbers
from ...features.core.ragged import Ragged, hash_tokens, lists_of
from ...features.core.texts import Texts
from ...features.row_source import RowSource

LONGEST_ANSWER = 8000
VIEWS = ("words", "stems", "bigrams")
_ROWS_AT_ONCE = 2048


def is_word(texts: Texts) -> np.ndarray:
    """Which clean tokens have a stem."""
    return ~texts.matching("clean", PUNCTUATION)


def terms_of(texts: Texts, view: str) -> Ragged:
    """Hashed. Words are as written, but for case and punctuation; stems have no stop words."""
    if view == "words":
        return texts.tokens("clean").where(is_word(texts))
    return texts.content("stem") if view == "stems" else texts.tokens("stem").ngrams(2)


def canonical_order(rows: pa.Table) -> np.ndarray:
    """Each question's rows together, in an order that owes nothing to the file's."""
    keys = [name for name in ("group", "answer", "position", "author") if name in rows.column_names]
    return pc.sort_indices(rows, [(name, "ascending") for name in keys]).to_numpy().astype(np.int64)


@dataclass(frozen=True)
class Candidates:
    rows: pa.Table
    """As `AnswerTable` has them, with each question's rows together."""
    texts: Texts
    """The distinct questions and answers."""
    question: np.ndarray
    answer: np.ndarray
    files: Mapping[str, Path]

    @classmethod
    def of(cls, rows: pa.Table, files: Mapping[str, Path] | None = None) -> "Candidates":
        both = pa.chunked_array(rows["question"].chunks + rows["answer"].chunks).dictionary_encode().combine_chunks()
        question, answer = np.split(both.indices.to_numpy(), 2)
        return cls(rows, Texts.of(both.dictionary, LONGEST_ANSWER), question, answer, files or {})

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def lists(self) -> Ragged:
        """Each question's rows."""
        return lists_of(self.rows["group"].to_numpy())

    @cached_property
    def terms(self) -> dict[str, Ragged]:
        """Of each distinct text."""
        return {view: terms_of(self.texts, view) for view in VIEWS}

    def sides(self, view: str) -> tuple[Ragged, Ragged]:
        """Each row's question terms, and its answer terms."""
        return self.terms[view].take(self.question), self.terms[view].take(self.answer)

    def numbers(self, name: str) -> np.ndarray:
        """NaN if the table lacks the column."""
        return self.rows[name].to_numpy() if name in self.rows.column_names else np.full(len(self), np.nan)

    def people(self, name: str) -> np.ndarray:
        """Hashes, and 0 for nobody."""
        if name not in self.rows.column_names:
            return np.zeros(len(self), np.uint64)
        return hash_tokens(pc.replace_substring(self.rows[name], " ", "\t").combine_chunks()).first()

    def with_leads(self, columns: Numbers, *names: str) -> Numbers:
        """Adds how far these columns lie behind the best, and ahead of the mean, of the question's candidates."""
        lists, added = self.lists, {}
        for name in names:
            values = np.nan_to_num(columns[name].astype(np.float64))
            added[f"{name}_behind_best"] = lists.holding(values).reduce(np.maximum, 0)[lists.rows] - values
            added[f"{name}_over_mean"] = values - (lists.sum(values) / lists.lengths)[lists.rows]
        return columns | added


def whole_questions(rows: pa.Table) -> list[slice]:
    """Chunks that part no question's rows."""
    bounds = lists_of(rows["group"].to_numpy()).offsets
    cuts = np.unique(np.r_[bounds[np.searchsorted(bounds, np.arange(0, len(rows), _ROWS_AT_ONCE))], len(rows)]).tolist()
    return [slice(start, stop) for start, stop in zip(cuts, cuts[1:], strict=False)]


class CandidateSource(RowSource):
    """The rows hold their own texts, which are longer than the shared preparation reads."""

    def take(self, rows: np.ndarray) -> Candidates:
        return Candidates.of(self.rows.take(rows), self.files)

    def texts_of(self, rows: np.ndarray) -> list[pa.Array]:
        return [self.rows[side].take(rows) for side in ("question", "answer")]

    def corpus(self) -> Candidates:
        return Candidates.of(self.rows, self.parts)

    def in_chunks(self, rows: np.ndarray) -> list[np.ndarray]:
        return [rows[span] for span in whole_questions(self.rows.select(["group"]).take(rows))]
