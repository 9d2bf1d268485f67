"""`qastack backtest`: how many of an export's marked duplicates the search would have found."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from scipy import sparse

from ...data.frames import as_file
from ...errors import InputError
from ...features.core.texts import Texts
from ...steps.progress import Progress
from .checks import read_export
from .collection import Collection, best_rows
from .encoding import NONE, Encoding
from .export import Export, from_the_index
from .finder import Finder
from .folder import SearchFolder
from .judge import Judge
from .pairs import components, key_pairs
from .profile import Profile
from .question import LIKELY, Label, Question, Wording, whole_text
from .ranking import ranking_weights
from .segment import Rows, Segment
from .spelling import Vocabulary
from .templates import LONGEST_READ

if TYPE_CHECKING:
    from pandas import DataFrame

DEPTHS = (1, 5, 10)
_MOST_MARKED_QUERIES, _MOST_QUERIES = 2000, 10_000
_BM25_SATURATION, _BM25_LENGTH = 1.5, 0.75


@dataclass(frozen=True)
class Share:
    count: int
    out_of: int

    @property
    def value(self) -> float:
        return self.count / self.out_of if self.out_of else np.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        from scipy.stats import binomtest

        return tuple(binomtest(self.count, self.out_of).proportion_ci(method="wilson")) if self.out_of else (0, 1)


@dataclass(frozen=True)
class Backtest:
    records: int
    replayed: int
    """The latest records, each of which looked among the earlier ones."""
    learnt_from: int
    """The marks among the other records."""
    recall: dict[str, dict[int, Share]]
    """For each system and depth: the replayed duplicates for which a record of their group came that high."""
    likely_precision: Share
    """Of the replayed records whose first match was likely, those for which it was of their group."""
    likely_recall: Share
    """Of the replayed duplicates, those whose first match was likely and of their group."""


def backtest(
    questions: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    columns: str | Sequence[str | int] | None = None,
    share: float = 0.3,
    encoder: str | None = None,
    progress: Progress | None = None,
) -> Backtest:
    """Replay an export by date, and count the marked duplicates that the search finds, beside simpler searches.

    Args:
        questions: an export with the columns id and duplicate_of; without dates, its rows are taken in order
        columns (TEXT[,ID]): where they are not obvious; also ROLE=COLUMN, as in duplicate_of=Original
        share (SHARE): how much of the export is replayed; the search learns only from the marks before that
        encoder (NAME): a model on Hugging Face or in a folder, or none for no download (default: the index's)
    """
    folder = SearchFolder(work, progress or Progress())
    if not 0 < share <= 1:
        raise InputError(f"--share is above 0 and at most 1, not {share}.")
    with as_file(questions, "questions") as path:
        rows, marks = _by_date(Export.of(read_export(path, columns, folder.progress)))
    start = int((1 - share) * len(rows.keys))
    groups = components(len(rows.keys), key_pairs(marks))
    is_repeat = np.ones(len(groups), bool)
    is_repeat[np.unique(groups, return_index=True)[1]] = False
    if not is_repeat[start:].any():
        raise InputError(
            f"None of the last {len(groups) - start:,} records is marked as a duplicate of an earlier one. "
            "A backtest needs the columns id and duplicate_of: name them with --columns, or raise --share."
        )
    # The stored model may have been trained on these very marks, so it is left out.
    encoding = Encoding(folder, from_the_index(folder, encoder)[0], with_stored_model=False)
    earlier_marks = [mark for mark in marks if max(mark.keys) < start]
    replay = _Replay(rows, *Profile.fit(rows, encoding), folder.progress)
    asked = _some(start + np.flatnonzero(is_repeat[start:]), _MOST_MARKED_QUERIES)

    found = {"BM25": replay.by_bm25(asked)}
    found["letters alone" if replay.profile.encoders[0] == NONE else "frozen encoder"] = replay.by_cosine(asked)
    found["qastack, no labels"] = replay.by_finder(replay.finder([]), asked)[0]
    finder = replay.finder(earlier_marks)
    if earlier_marks:
        found["qastack, with marks"] = replay.by_finder(finder, asked)[0]
    recall = {name: _recall(lists, asked, groups) for name, lists in found.items()}

    everyone = _some(np.arange(max(start, 1), len(groups)), _MOST_QUERIES)
    lists, is_likely = replay.by_finder(finder, everyone)
    is_right = is_likely & (groups[[found[0] for found in lists]] == groups[everyone])
    of_likely = (Share(int(is_right.sum()), int(among.sum())) for among in (is_likely, is_repeat[everyone]))
    return Backtest(len(groups), len(groups) - start, len(earlier_marks), recall, *of_likely)


def _by_date(export: Export) -> tuple[Rows, list[Label]]:
    """Numbered from the earliest. A record without a date stays behind the one before it in the file."""
    rows = export.rows
    last_dated = np.maximum.accumulate(np.where(np.isnan(rows.created), 0, np.arange(len(rows.keys))))
    order = np.argsort(np.nan_to_num(rows.created[last_dated], nan=-np.inf), kind="stable")
    numbers = {key: number for number, key in enumerate(rows.keys[order].tolist())}
    marks = [mark._replace(keys=(numbers[mark.keys[0]], numbers[mark.keys[1]])) for mark in export.marks]
    return Rows.numbered([rows.wordings[row] for row in order], rows.created[order]), marks


def _some(rows: np.ndarray, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])


def _recall(lists: Sequence[Sequence[int]], asked: np.ndarray, groups: np.ndarray) -> dict[int, Share]:
    hits = [groups[list(found)] == groups[row] for found, row in zip(lists, asked, strict=True)]
    return {depth: Share(sum(bool(own[:depth].any()) for own in hits), len(hits)) for depth in DEPTHS}


@dataclass(frozen=True)
class _Replay:
    """Each way of searching gives, for each asked row, the best earlier rows."""

    rows: Rows
    profile: Profile
    segment: Segment
    progress: Progress

    def finder(self, marks: list[Label]) -> Finder:
        collection = Collection([self.segment], np.empty(0, np.int64), key_pairs(marks))
        weights, judge = (
            ranking_weights(collection, self.profile.uses_bag, self.progress),
            Judge(self.profile, None, marks),
        )
        return Finder(self.profile, collection, Vocabulary.of([]), weights, judge, self._fetch)

    def _fetch(self, keys: Sequence[int]) -> dict[int, Question]:
        return {key: Question(str(key), self.rows.wordings[key][0], body=self.rows.wordings[key][1]) for key in keys}

    def by_finder(self, finder: Finder, asked: np.ndarray) -> tuple[list[list[int]], np.ndarray]:
        """Also whether each first match was likely."""
        lists, is_likely, started = [], [], time.monotonic()
        for done, row in enumerate(asked.tolist(), start=1):
            matches = finder.earlier_matches(row, self.rows.wordings[row], max(DEPTHS))
            lists.append([int(match.id) for match in matches])
            is_likely.append(matches[0].probability >= LIKELY)
            seconds_left = (time.monotonic() - started) / done * (len(asked) - done)
            self.progress.advance(done / len(asked), seconds_left, ["replaying"])
        return lists, np.array(is_likely)

    def by_cosine(self, asked: np.ndarray) -> list[list[int]]:
        cosines = (self.segment.cosines_with(self.segment.take(np.array([row])))[0][:row] for row in asked)
        return [best_rows(own, max(DEPTHS)).tolist() for own in cosines]

    def by_bm25(self, asked: np.ndarray) -> list[list[int]]:
        counts = _stem_counts(self.rows.wordings)
        postings = bm25_weights(counts).tocsc()
        queries = (counts[[row]] for row in asked)
        scores = ((postings[:, query.indices] @ query.data)[:row] for query, row in zip(queries, asked, strict=True))
        return [best_rows(own, max(DEPTHS)).tolist() for own in scores]


def _stem_counts(wordings: list[Wording]) -> sparse.csr_array:
    stems = Texts.of(pa.array(map(whole_text, wordings), pa.large_string()), LONGEST_READ).content("stem")
    terms, columns = np.unique(stems.values, return_inverse=True)
    return sparse.csr_array((np.ones(len(columns)), (stems.rows, columns)), shape=(len(wordings), len(terms) + 1))


def bm25_weights(counts: sparse.csr_array) -> sparse.csr_array:
    """Lucene's variant."""
    documents, lengths = counts.shape[0], counts.sum(axis=1)
    frequencies = np.bincount(counts.indices)[counts.indices]
    relative_lengths = np.repeat(lengths / max(lengths.mean(), 1e-9), np.diff(counts.indptr))
    weights = counts.copy()
    weights.data = counts.data / (counts.data + _BM25_SATURATION * (1 + _BM25_LENGTH * (relative_lengths - 1)))
    weights.data *= np.log(1 + (documents - frequencies + 0.5) / (frequencies + 0.5))
    return weights
