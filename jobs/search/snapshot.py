"""The index's files: the questions up to some key, as one encoder sees them."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...features.core.texts import Texts
from ...steps.files import remove, write_json
from ...steps.progress import Progress
from .questions import Questions
from .segment import Segment
from .vectors import Vectors

_QUESTIONS_AT_ONCE = 131_072


class Mark(NamedTuple):
    """How far into the questions and their removals something has read."""

    key: int = 0
    removal: int = 0


class Snapshot:
    def __init__(self, search: Path, identity: str) -> None:
        self._folder = search / f"index-{identity}"
        self._state = self._folder / "state.json"

    def mark(self) -> Mark:
        """At the start if the files are missing or cut short."""
        try:
            state = json.loads(self._state.read_bytes())
            is_whole = all((self._folder / name).stat().st_size >= size for name, size in state["sizes"].items())
        except (FileNotFoundError, ValueError):
            return Mark()
        return Mark(*state["mark"]) if is_whole else Mark()

    def stamp(self) -> int | None:
        return self._state.stat().st_mtime_ns if self._state.exists() else None

    def open(self, dimensions: int) -> tuple[Segment, Mark]:
        mark = self.mark()
        return Segment(dimensions, self._folder if mark.key else None, to_change=False), mark

    def update(self, questions: Questions, vectors: Vectors, progress: Progress) -> None:
        """Takes in only what has changed. The caller holds the `building` lock."""
        key, removal = mark = self.mark()
        removals, total = questions.removals_after(removal), questions.count_after(key)
        if not total and not (removals and key):
            return
        if not key:
            remove(self._folder)
        segment, done = Segment(vectors.dimensions, self._folder), 0
        segment.remove([gone for _, gone in removals])
        while rows := questions.after(key, _QUESTIONS_AT_ONCE):
            add_rows(segment, rows, vectors)
            key, done = rows[-1][0], done + len(rows)
            if total > _QUESTIONS_AT_ONCE:
                progress.say(f"  indexed {done:,} of {total:,} questions")
        segment.save()
        files = [file for file in self._folder.rglob("[!.]*") if file.is_file() and file.suffix != ".json"]
        sizes = {str(file.relative_to(self._folder)): file.stat().st_size for file in files}
        write_json(self._state, {"mark": Mark(key, removals[-1][0] if removals else mark.removal), "sizes": sizes})
        for other in set(self._folder.parent.glob("index-*")) - {self._folder}:
            remove(other)


def add_rows(segment: Segment, rows: list[tuple[int, str]], vectors: Vectors) -> None:
    texts = Texts.of(pa.array([text for _, text in rows], pa.large_string()))
    segment.add(np.array([key for key, _ in rows], np.uint64), texts.strings("stem"), vectors.embed(texts))
