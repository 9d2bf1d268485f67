"""Finding a question's duplicates among the indexed ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Self

import numpy as np
import pyarrow as pa

from ...data.flags import as_flag
from ...data.frames import as_file
from ...data.lists import QUESTION_NAMES, read_list
from ...data.texts import checked_count, checked_text
from ...errors import InputError
from ...features.core.texts import Texts
from ...steps.progress import Progress
from ...steps.work import Work
from ..duplicates.model import model_shelf
from .questions import Questions
from .ranker import Reranker, building
from .segment import Segment
from .snapshot import Mark, Snapshot, add_rows

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_ID_CHARACTERS = 500
_BY_WORDS, _BY_VECTOR = 12, 32
# More new questions than this go into the index's files, instead of being taken in by each process that opens them.
_MOST_RECENT = 1000


@dataclass(frozen=True)
class Match:
    id: str
    question: str
    probability: float


class Index:
    """Threads may share one, and several processes may use a work folder at once."""

    def __init__(self, work: str | Path = "work", *, progress: Progress | None = None) -> None:
        self._work, self._progress, self._lock = Work(Path(work)), progress or Progress(), RLock()
        self._ranker = Reranker(self._work, self._progress)
        self._questions = Questions(self._work.search / "questions.sqlite")
        self._snapshot = Snapshot(self._work.search, self._ranker.identity[:16] + self._questions.identity)
        if self._questions.count_after(self._snapshot.mark().key) > _MOST_RECENT:
            self._save()
        self._open()

    def __len__(self) -> int:
        with self._lock:
            return len(self._questions)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._questions.close()

    def add(self, texts: list[str], ids: list[str] | None = None) -> int:
        """Many questions at once. Without ids, new texts are numbered. Returns how many were new or changed."""
        with self._lock:
            changed = self._questions.put(list(zip(ids, texts, strict=True))) if ids else self._questions.append(texts)
            self._save()
            return changed

    def put(self, id: str | int, question: str) -> bool:
        """Add or replace one. Returns whether its id is new."""
        id, question = checked_text(str(id), "id", MOST_ID_CHARACTERS), checked_text(question, "question")
        with self._lock:
            is_new = not self._questions.key_of(id)
            self._questions.put([(id, question)])
            self._take_in([(self._questions.key_of(id), question)])
            return is_new

    def delete(self, id: str | int) -> bool:
        """Returns whether it was there."""
        with self._lock:
            return self._questions.delete(checked_text(str(id), "id", MOST_ID_CHARACTERS))

    def search(self, text: str, top: int = 10) -> list[Match]:
        """The `top` likeliest duplicates, best first, however unlikely they are."""
        text, top = checked_text(text, "question"), checked_count(top)
        query = Texts.of(pa.array([text], pa.large_string()))
        with self._lock:
            vector = self._ranker.vectors.embed(query)
            rows, vectors = self._candidates(query.strings("stem")[0], vector[0], top)
            texts = Texts.of(pa.array([text] + [found for _, _, found in rows], pa.large_string()))
            pairs = [(0, row) if text <= found else (row, 0) for row, (_, _, found) in enumerate(rows, start=1)]
            probabilities = self._ranker.probabilities(texts, np.r_[vector, vectors], np.array(pairs))
        best = np.argsort(-probabilities, kind="stable")[:top]
        return [Match(rows[row][1], rows[row][2], round(float(probabilities[row]), 6)) for row in best]

    def _candidates(self, stems: str, vector: np.ndarray, top: int) -> tuple[list[tuple[int, str, str]], np.ndarray]:
        self._catch_up()
        by_words, by_vector = max(_BY_WORDS, top // 2), max(_BY_VECTOR, 2 * top)
        reach, keys = 1, []
        # The files still hold questions that were deleted since, and those must not crowd out the living.
        while True:
            before, keys = len(keys), self._saved.candidates(stems, vector, by_words * reach, by_vector * reach)
            saved = self._questions.with_keys(keys)
            if len(saved) >= min(len(keys), by_vector * 0.75) or len(keys) == before:
                break
            reach *= 4
        recent = self._questions.with_keys(self._recent.candidates(stems, vector, top // 2 + 1, top + 1))
        parts = (self._saved, saved), (self._recent, recent)
        return saved + recent, np.concatenate([segment.vectors_of([row[0] for row in rows]) for segment, rows in parts])

    def _catch_up(self) -> None:
        """With what this or another process has changed. A large addition shows once its files are written."""
        if self._snapshot.stamp() not in (self._stamp, None):
            self._open()
        rows = self._questions.after(self._read.key, _MOST_RECENT + 1)
        rows = [] if sum(key not in self._recent for key, _ in rows) > _MOST_RECENT else rows
        removals = self._questions.removals_after(self._read.removal)
        self._take_in(rows)
        self._recent.remove([key for _, key in removals])
        self._read = Mark(rows[-1][0] if rows else self._read.key, removals[-1][0] if removals else self._read.removal)

    def _take_in(self, rows: list[tuple[int, str]]) -> None:
        if rows := [row for row in rows if row[0] not in self._recent and row[0] not in self._saved]:
            add_rows(self._recent, rows, self._ranker.vectors)

    def _save(self) -> None:
        with building(self._work, self._progress):
            self._snapshot.update(self._questions, self._ranker.vectors, self._progress)

    def _open(self) -> None:
        self._stamp = self._snapshot.stamp()
        self._saved, self._read = self._snapshot.open(self._ranker.vectors.dimensions)
        self._recent = Segment(self._ranker.vectors.dimensions)


def index(
    questions: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
) -> int:
    """Add questions to the search index, or replace those with the same ids.

    Args:
        questions: a table with id and question, or a .txt file with one on each line
        columns (TEXT[,ID]): names, or positions from 1, where they are not obvious
    """
    progress = progress or Progress()
    model_shelf(Work(Path(work)))
    with as_file(questions, "questions") as path:
        found = read_list(path, QUESTION_NAMES, as_flag(columns))
    progress.say(found.understood)
    with Index(work, progress=progress) as opened:
        before = len(opened)
        changed = opened.add(found.texts.to_pylist(), None if found.ids is None else found.ids.to_pylist())
        progress.say(f"New: {len(opened) - before:,}. Replaced, by id: {changed - len(opened) + before:,}")
        return len(opened)


def search(text: str, *, work: str | Path = "work", top: int = 10, progress: Progress | None = None) -> list[Match]:
    """Find a question's duplicates among the indexed ones.

    Args:
        text: the question
        top (N): how many to find
    """
    place = Work(Path(work))
    text, top = checked_text(text, "question"), checked_count(top)
    model_shelf(place)
    if not (place.search / "questions.sqlite").exists():
        raise InputError(f"{place.folder} holds no questions yet. Add some with `qastack index`.")
    with Index(work, progress=progress) as opened:
        return opened.search(text, top)
