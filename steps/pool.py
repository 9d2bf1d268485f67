"""Local worker processes that stay quiet, and never outlive the run."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Collection, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .cache import Record
from .memory import keep_freed_memory, memory_limit
from .worker import Order, perform

# A fold of Quora's size peaks near this. On a small machine, fewer workers get more threads each.
_BYTES_PER_WORKER = 2.5e9
_ENVIRONMENT = {
    # Arrow's own allocator keeps freed memory, and its threads would compete with the other workers.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}


class LocalPool:
    """Starts its processes on first use, so a run that is wholly cached starts none."""

    def __init__(self, log: Path, most_workers: int | None = None) -> None:
        from joblib import cpu_count

        self.cores = cpu_count()
        self.workers = max(1, min(self.cores, int(memory_limit() / _BYTES_PER_WORKER), most_workers or self.cores))
        self._log = log
        self._executor: Any = None

    def threads_for(self, peers: int | None) -> int:
        """Never taken from how busy the machine is: results can depend on the thread count."""
        return max(1, self.cores // min(peers, self.workers)) if peers else 1

    def submit(self, order: Order) -> Future[Record]:
        from joblib.externals.loky import ProcessPoolExecutor

        with _interrupts_held():
            if self._executor is None:
                # loky replaces a worker that has grown, which suits us, and warns that it did.
                warnings.filterwarnings("ignore", "A worker stopped while some jobs")
                # Its resource tracker starts here, and would warn of the semaphores of workers that we kill.
                with _children_unwarned():
                    self._executor = ProcessPoolExecutor(
                        self.workers, initializer=_settle, initargs=(self._log, os.getpid()), env=_ENVIRONMENT
                    )
            return self._executor.submit(perform, order)

    def abandon(self, futures: Collection[Future[Record]]) -> None:
        self.close()

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            self._executor = None


@contextmanager
def _children_unwarned() -> Iterator[None]:
    before = os.environ.get("PYTHONWARNINGS")
    os.environ["PYTHONWARNINGS"] = "ignore"
    try:
        yield
    finally:
        del os.environ["PYTHONWARNINGS"]
        if before is not None:
            os.environ["PYTHONWARNINGS"] = before


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C reaches only this process, even while they start."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _settle(log: Path, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    keep_freed_memory()
    # Native libraries write straight to the descriptors.
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
