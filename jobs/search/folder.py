"""The folder `work/search`: its files, and the lock that lets one process at a time rebuild them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xxhash
from filelock import FileLock, Timeout

from ...errors import InputError
from ...steps.files import PARTIAL, remove
from ...steps.progress import Progress
from ...steps.work import Work


class SearchFolder:
    def __init__(self, work: str | Path, progress: Progress) -> None:
        self.work, self.progress = Work(Path(work)), progress
        if self.work.folder.is_file():
            raise InputError(f"{self.work.folder} is a file, and the search needs a work folder. Name another --work.")
        self.work.check_format()
        self._folder = self.work.folder / "search"
        self.questions = self._folder / "questions.sqlite"
        self.snapshot = self._folder / "index.safetensors"
        self.weights = self._folder / "ranking.safetensors"
        self.bag_encoder = self._folder / "encoder.safetensors"
        self.bag_checkpoint = self._folder / "encoder-in-training.safetensors"
        self.vector_cache = self._folder / "vectors.sqlite"
        self._lock = FileLock(self._folder / "lock")

    @property
    def is_writable(self) -> bool:
        nearest = next(folder for folder in (self._folder, *self._folder.parents) if folder.exists())
        return os.access(nearest, os.W_OK)

    def create(self) -> None:
        if self._folder.exists():
            return
        if not self.is_writable:
            raise InputError(f"cannot write to the work folder {self.work.folder}.")
        self._folder.mkdir(parents=True, exist_ok=True)

    def encoder_copy(self, name: str) -> Path:
        return self._folder / f"encoder-{xxhash.xxh3_64_hexdigest(name.encode())}"

    def snapshot_stamp(self) -> tuple[int, int] | None:
        """It changes when the snapshot is replaced."""
        try:
            state = self.snapshot.stat()
        except FileNotFoundError:
            return None
        return state.st_ino, state.st_mtime_ns

    @contextmanager
    def building(self) -> Iterator[None]:
        """May be nested. In a read-only folder nothing is written, so there is nothing to wait for."""
        if not self.is_writable or self._lock.is_locked:
            yield
            return
        self.create()
        if self.is_being_built():
            self.progress.say(f"Waiting for another command that is indexing in {self.work.folder}")
        with self._lock:
            for left_over in self._folder.glob(f".*{PARTIAL}"):
                remove(left_over)
            yield

    def is_being_built(self) -> bool:
        """By another process or thread."""
        if not self.is_writable:
            return False
        try:
            with self._lock.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def remove_format_1_files(self) -> None:
        for pattern in ("ranker", "index-*", "vectors-*"):
            for path in self._folder.glob(pattern):
                remove(path)
