"""What a reviewer should read next, and what they decided."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path

import numpy as np

from ...data.texts import checked_count
from ...errors import InputError
from ...steps.work import Work
from .actions import ALLOW, lower_bound
from .backlog import Backlog
from .task import TASK
from .verdict_store import Row, VerdictStore

BACKLOG = "backlog.parquet"
# Spot checks are a hundredth of all posts, and review takes five hundredths by default.
_SPOT_CHECK_EVERY = 6


@dataclass(frozen=True)
class QueuedPost:
    key: str
    text: str
    author: str
    ids: list[str]
    """Those under which the post was scored."""
    probability: float | None
    """None for a post of the training table, which is proposed for a label."""
    action: str | None
    bad: bool | None
    fields: Row

    @classmethod
    def of(cls, row: Row) -> "QueuedPost":
        post, bad = row["post"], None if row.get("bad") is None else bool(row["bad"])
        scored = row.get("ids", []), row.get("probability"), row.get("action")
        return cls(str(post["key"]), post["text"], post["author"], *scored, bad, post)


@dataclass(frozen=True)
class Recall:
    """Of the bad posts among the spot checks, how many were blocked or held for review."""

    caught: int
    bad: int
    low: float
    high: float
    """With `low`, the 95% interval of the share that is caught."""


class ReviewQueue:
    def __init__(self, work: str | Path = "work") -> None:
        self._folder = Work(Path(work)).folder / TASK.shelf
        self.store = VerdictStore(self._folder)
        self._read_backlog = lru_cache(maxsize=1)(lambda version: Backlog(self._folder / BACKLOG))

    def exists(self) -> bool:
        return self.store.path.exists() or (self._folder / BACKLOG).exists()

    def next(self, top: int = 10, without: Collection[str] = ()) -> list[QueuedPost]:
        """Held posts, the worst first, with spot checks among them. After those, posts that are worth a label.

        `without` holds the keys of posts that the reviewer already has.
        """
        wanted = checked_count(top) + len(without)
        chosen = _without(self._held(wanted), without)
        if len(chosen) < top and (backlog := self._backlog()):
            proposals = backlog.proposals(self.store.verdicts(), self.store.examples(), wanted + len(chosen))
            chosen += _without(({"post": post} for post in proposals), [*without, *(post.key for post in chosen)])
        return chosen[:top]

    def _held(self, wanted: int) -> list[Row]:
        worst, spot_checks = self.store.worst(wanted), self.store.spot_checks(wanted)
        held, turns = {}, count(self.store.counts()["judged"] + 1)
        while worst or spot_checks:
            takes_spot_check = not worst or (spot_checks and next(turns) % _SPOT_CHECK_EVERY == 0)
            row = (spot_checks if takes_spot_check else worst).pop(0)
            held[row["post"]["key"]] = row
        return list(held.values())

    def judge(self, key: str, bad: bool | None) -> None:
        """The verdict is on disk when this returns. None takes it back."""
        is_key = key.removeprefix("-").isdecimal() and len(key) <= 20 and abs(int(key)) < 2**63
        if is_key and self.exists():
            if self.store.judge(int(key), bad):
                return
            if (backlog := self._backlog()) and self.store.judge(int(key), bad, backlog.post(int(key))):
                return
        raise InputError(f"No post in the queue has the key {key[:40]!r}.")

    def verdicts(self) -> list[QueuedPost]:
        return list(map(QueuedPost.of, self.store.judged()))

    def recall(self) -> Recall | None:
        """None until a spot check has turned out to be bad."""
        if not (actions := self.store.bad_spot_checks()):
            return None
        caught = len(actions) - actions.count(ALLOW)
        least_caught, least_missed = lower_bound(np.array([caught, len(actions) - caught]), len(actions), doubt=0.025)
        return Recall(caught, len(actions), float(least_caught), 1 - float(least_missed))

    def _backlog(self) -> Backlog | None:
        """Read again whenever training has replaced it."""
        path = self._folder / BACKLOG
        return self._read_backlog(path.stat().st_mtime_ns) if path.exists() else None


def _without(rows: Iterable[Row], keys: Collection[str]) -> list[QueuedPost]:
    return [post for post in map(QueuedPost.of, rows) if post.key not in keys]
