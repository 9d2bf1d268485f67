"""Finished steps on disk, under keys that cover their inputs' content, their settings and their code."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import xxhash

from .code import fingerprint
from .files import PARTIAL, digest, remove, write_json
from .step import Source, Step, with_ancestors

_KEY_LENGTH = 16
_RECORD = "json"


@dataclass(frozen=True)
class Record:
    """Proof that a step finished. It is written after the step's outputs."""

    files: dict[str, dict[str, Any]]
    facts: dict[str, Any]
    seconds: float
    processor_seconds: float


def describe(path: Path) -> dict[str, Any]:
    return {"digest": digest(path), "stamp": _stamp(path)}


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


class Cache:
    """One command's view of the cache: it reads each user's file and each module once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._records: dict[Step, Record] = {}
        self._keys: dict[Step, str] = {}
        self._digest = cache(digest)
        self._fingerprint = cache(fingerprint)

    def record(self, step: Step) -> Record | None:
        """The step's record, if it and all its parents are finished and whole. Ask for parents first."""
        if step not in self._records and all(parent in self._records for parent in step.parents):
            try:
                record = Record(**json.loads(self._file(step, _RECORD).read_bytes()))
                is_whole = all(self._is_whole(self._file(step, end), record.files[end]) for end in step.outputs)
                if is_whole and isinstance(record.facts, dict):
                    self._records[step] = record
            except (FileNotFoundError, ValueError, TypeError, KeyError):
                return None
        return self._records.get(step)

    def is_finished(self, step: Step) -> bool:
        return step in self._records or all(map(self.record, with_ancestors([step])))

    def entry(self, source: Source) -> tuple[Path, str]:
        """A file with its digest."""
        return self.path(source), self.content(source)

    def state(self, step: Step) -> Literal["cached", "stale", "missing"]:
        if self.record(step):
            return "cached"
        return "stale" if any(self.folder.glob(f"{step.name}-{'?' * _KEY_LENGTH}.{_RECORD}")) else "missing"

    def facts(self, step: Step) -> dict[str, Any]:
        return self._records[step].facts

    def seconds(self, step: Step) -> float:
        return self._records[step].seconds

    def path(self, source: Source) -> Path:
        return source if isinstance(source, Path) else self._file(*source)

    def commit(self, step: Step, record: Record) -> None:
        write_json(self._file(step, _RECORD), vars(record))
        self._records[step] = record

    def sweep(self) -> None:
        """Delete what a killed run left half-written."""
        for file in list(self.folder.rglob(f".*{PARTIAL}")):
            remove(file)

    def prune(self, keep: Iterable[Step], spared: Iterable[str] = ()) -> int:
        """Delete every step but the finished ones among these, and those in the `spared` folders. Gives the bytes."""
        kept = {self._file(step, end) for step in keep if self.record(step) for end in (_RECORD, *step.outputs)}
        kept.update(file for name in spared for file in (self.folder / name).rglob("*"))
        freed = 0
        for file in set(self.folder.rglob(f"*-{'[0-9a-f]' * _KEY_LENGTH}.*")) - kept:
            freed += file.stat().st_size
            file.unlink()
        return freed

    @staticmethod
    def _is_whole(path: Path, known: dict[str, Any]) -> bool:
        # A copied folder has new dates, so a changed stamp only calls for a closer look.
        return _stamp(path) == known["stamp"] or digest(path) == known["digest"]

    def _file(self, step: Step, ending: str) -> Path:
        if step not in self._keys:
            inputs = [[name, self.content(source)] for name, source in step.inputs.items()]
            code = [self._fingerprint(reference) for reference in (step.function, *step.loads)]
            described = json.dumps(
                [step.function, step.settings, step.outputs, step.seed, inputs, code], sort_keys=True
            )
            self._keys[step] = xxhash.xxh3_64_hexdigest(described.encode())
        return self.folder / f"{step.name}-{self._keys[step]}.{ending}"

    def content(self, source: Source) -> str:
        if isinstance(source, Path):
            return self._digest(source)
        return self._records[source.step].files[source.ending]["digest"]
