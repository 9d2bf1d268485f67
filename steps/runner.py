"""Running the steps that are not cached, side by side, the longest chains first."""

import time
from collections.abc import Collection, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from ..errors import InputError, RunError
from .cache import Cache, Record
from .files import PARTIAL
from .given_objects import pickles_for
from .progress import Progress
from .step import Step, with_ancestors
from .worker import Order

# Until this many core-seconds have passed, the steps' own estimates outweigh the pace seen so far.
_PACE_PRIOR = 30.0


class Pool(Protocol):
    cores: int
    workers: int

    def threads_for(self, peers: int | None) -> int: ...

    def submit(self, order: Order) -> Future[Record]: ...

    def abandon(self, futures: Collection[Future[Record]]) -> None: ...


class Runner:
    def __init__(self, cache: Cache, pool: Pool, progress: Progress) -> None:
        self.cache = cache
        self.pool = pool
        self.progress = progress
        self.computed: list[Step] = []

    def run(self, targets: Iterable[Step], redo: Collection[Step] = (), deadline: float = inf) -> None:
        """Bring the targets up to date. Steps in `redo` are computed even if they are cached.

        What is unfinished at the deadline, a time on `time.monotonic`, is given up. So with one, the targets take
        their turns in the order given: otherwise all of them would be nearly done, and none whole.
        """
        turns = [targets] if deadline == inf else [[target] for target in targets]
        waiting = list(dict.fromkeys(step for turn in turns for step in self._by_urgency(with_ancestors(turn))))
        done: set[Step] = set()
        running: dict[Future[Record], tuple[Step, Order]] = {}
        started, spent = time.monotonic(), 0.0
        with TemporaryDirectory(PARTIAL, ".", dir=self.cache.folder) as scratch:
            while True:
                for step in list(waiting):
                    if not done.issuperset(step.parents):
                        continue
                    if step not in redo and self.cache.record(step):
                        done.add(step)
                    elif self._has_room(step, [order for _, order in running.values()]):
                        order = self._order(step, Path(scratch, str(len(waiting))))
                        running[self.pool.submit(order)] = step, order
                    else:
                        continue
                    waiting.remove(step)
                if not running:
                    return
                if time.monotonic() > deadline:
                    return self.pool.abandon(running)
                self._report(time.monotonic() - started, spent, waiting, list(running.values()))
                for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                    step, _ = running.pop(future)
                    self._finish(step, future)
                    done.add(step)
                    spent += step.cost

    @staticmethod
    def _by_urgency(steps: list[Step]) -> list[Step]:
        """By the cost of the longest chain that waits on each, which also puts parents first."""
        chain = {step: step.cost for step in steps}
        for step in reversed(steps):
            for parent in step.parents:
                chain[parent] = max(chain[parent], parent.cost + chain[step])
        return sorted(steps, key=lambda step: -chain[step])

    def _has_room(self, step: Step, running: list[Order]) -> bool:
        threads = self.pool.threads_for(step.peers) + sum(order.threads for order in running)
        return len(running) < self.pool.workers and threads <= self.pool.cores

    def _order(self, step: Step, progress_file: Path) -> Order:
        inputs = {name: self.cache.path(source) for name, source in step.inputs.items()}
        outputs = {ending: self.cache.path(step.output(ending)) for ending in step.outputs}
        return Order(
            step.function,
            step.loads,
            step.settings,
            inputs,
            outputs,
            step.seed,
            self.pool.threads_for(step.peers),
            progress_file,
            pickles_for([*step.settings.values(), *step.settings.get("settings", {}).values()]),
        )

    def _finish(self, step: Step, future: Future[Record]) -> None:
        try:
            record = future.result()
        except InputError:
            raise
        except BrokenExecutor as error:
            raise RunError(
                f"a worker died during {step.name}, most often for lack of memory. Finished steps are kept."
            ) from error
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).strip()}"
            where = "".join(f" ({note})" for note in getattr(error, "__notes__", []))
            raise RunError(f"{step.name} failed: {cause}{where}. Finished steps are kept.") from error
        self.cache.commit(step, record)
        self.computed.append(step)
        self.progress.finished(step.name, record.seconds, record.facts)

    def _report(self, elapsed: float, spent: float, waiting: list[Step], running: list[tuple[Step, Order]]) -> None:
        under_way = sum(step.cost * _share_done(order) for step, order in running)
        left = sum(step.cost for step in waiting) + sum(step.cost for step, _ in running) - under_way
        spent += under_way
        pace = (elapsed + _PACE_PRIOR / self.pool.cores) / (spent + _PACE_PRIOR)
        self.progress.advance(spent / (spent + left), left * pace, [step.name for step, _ in running])


def _share_done(order: Order) -> float:
    # The file is empty for a moment while the worker rewrites it.
    return min(0.99, float(order.progress_file.read_text() or 0)) if order.progress_file.exists() else 0.0
