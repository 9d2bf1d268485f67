"""The work folder: its manifest, its lock and its cache."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError
from .cache import Cache
from .cluster import ClusterPool
from .files import write_json
from .history import History
from .pool import LocalPool
from .progress import Progress
from .runner import Runner

FORMAT = 1
_LAST_RUN = "last_run"


class Work:
    """A `prefix` is empty for the main task, and for another is its name and a slash."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.cache = Cache(self.folder / "cache")
        self.frames = self.folder / "frames"
        self.log = self.folder / "qastack.log"
        self._manifest = self.folder / "qastack.json"
        self._lock = self.folder / "qastack.lock"
        self._contents = (self.cache.folder, self.frames, self.folder / "runs", self.scores(""), self.log)

    def scores(self, prefix: str) -> Path:
        return self.folder / f"{prefix}scores.json"

    def history(self, prefix: str) -> History:
        return History(self.folder / f"{prefix}runs")

    def owns(self, path: Path) -> bool:
        """A job's folder is known by its shelf or its database."""
        of_jobs = [file.parent for name in ("manifest.json", "*.sqlite") for file in self.folder.glob(f"*/{name}")]
        ours = (*self._contents, *of_jobs, self._manifest, self._lock)
        return self.folder.is_relative_to(path) or any(map(path.is_relative_to, ours))

    def check_format(self) -> None:
        self._read_manifest()

    def last_run(self, prefix: str = "") -> dict[str, Any] | None:
        return self._read_manifest().get(prefix + _LAST_RUN)

    def remember(self, prefix: str, last_run: dict[str, Any] | None) -> None:
        write_json(self._manifest, self._read_manifest() | {prefix + _LAST_RUN: last_run})

    def _read_manifest(self) -> dict[str, Any]:
        if not self._manifest.is_file():
            return {"format": FORMAT}
        try:
            manifest = json.loads(self._manifest.read_bytes())
            is_newer = manifest["format"] > FORMAT
        except (ValueError, KeyError, TypeError):
            remedy = f'Replace its content with {{"format": {FORMAT}}}, which loses only the last run\'s flags.'
            raise InputError(f"{self._manifest} is damaged. {remedy}") from None
        if is_newer:
            version = manifest["format"]
            raise InputError(
                f"{self.folder} has format {version}, and this qastack reads up to {FORMAT}. Upgrade qastack."
            )
        return manifest

    @contextmanager
    def held(self, *own_folders: str) -> Iterator[None]:
        """Create the folder if need be, and keep other commands from writing to it."""
        from filelock import FileLock, Timeout

        self.check_format()
        if not self._manifest.exists():
            for ours in (*self._contents, *(self.folder / name for name in own_folders)):
                if ours.exists():
                    raise InputError(f"{ours} was not written by qastack. Choose another --work folder.")
        lock = FileLock(self._lock, blocking=False)
        try:
            if not self._manifest.exists():
                self.remember("", None)
            self.cache.folder.mkdir(exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"another qastack command is using {self.folder}. Wait for it to end.") from None
        except OSError as error:
            raise InputError(f"cannot write to the work folder {self.folder}: {error.strerror}") from None
        try:
            self.cache.sweep()
            yield
        finally:
            lock.release()

    @contextmanager
    def runner(
        self, progress: Progress, scheduler: str | None = None, workers: int | None = None, *own_folders: str
    ) -> Iterator[Runner]:
        if workers is not None and (scheduler or not isinstance(workers, int) or workers < 1):
            raise InputError("--workers is a whole number from 1, and does not go with --scheduler.")
        with self.held(*own_folders):
            self.log.write_bytes(b"")
            with closing(ClusterPool(scheduler, self.folder) if scheduler else LocalPool(self.log, workers)) as pool:
                yield Runner(self.cache, pool, progress)
