"""Which files a run reads. Only the standard library is imported, because a cached run needs no more."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .formats import COMPRESSIONS, TABLES, uncompressed_name

_HOW_TO_GET_DATA = (
    "Download train.csv and test.csv from https://www.kaggle.com/c/quora-question-pairs/data into that "
    "folder (zipped is fine), name your own files with --train FILE [--test FILE], or try --sample."
)


@dataclass(frozen=True)
class Sources:
    train: Path
    tests: tuple[Path, ...]
    """Candidates such as test.csv and test.csv.zip. The one that passes the checks is used."""
    sample_submission: Path | None

    @classmethod
    def in_folder(cls, folder: str | Path) -> "Sources":
        folder = Path(folder)
        if folder.is_file():
            raise InputError(f"{folder}: is a file, not a folder. Name a single file with --train.")
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder. {_HOW_TO_GET_DATA}")
        tables = _tables_in(folder)
        trains = _named(tables, "train")
        if not trains:
            found = f", only {_listed(tables)}" if tables else ""
            raise InputError(f"{folder}: has no training file{found}. {_HOW_TO_GET_DATA}")
        # An archive beside the file unpacked from it is no second choice.
        if len({uncompressed_name(path) for path in trains}) > 1:
            raise InputError(f"{folder}: has several training files: {_listed(trains)}. Choose one with --train.")
        return cls(trains[0], tuple(_named(tables, "test")), _sample_submission_in(folder))

    @classmethod
    def of_files(cls, train: str | Path, test: str | Path | None = None) -> "Sources":
        train = existing_file(train)
        if test is None:
            return cls(train, (), None)
        test = existing_file(test)
        return cls(train, (test,), _sample_submission_in(test.parent))

    @classmethod
    def sample(cls) -> "Sources":
        return cls.in_folder(Path(__file__).parent / "sample")

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(path for path in (self.train, *self.tests, self.sample_submission) if path)


def existing_file(path: str | Path) -> Path:
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: is a folder, not a file.")
    if not path.exists():
        raise InputError(f"{path}: no such file.")
    if not path.is_file():
        raise InputError(f"{path}: is a pipe or a device. Save its content to a file first.")
    return path


def _tables_in(folder: Path) -> list[Path]:
    """Sorted so that a plain file comes before its archives."""
    try:
        return sorted(
            path
            for path in folder.iterdir()
            # Hidden files and Office's lock files carry the names of real ones.
            if not path.name.startswith((".", "~$")) and path.suffix.lower() in TABLES + COMPRESSIONS and path.is_file()
        )
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}.") from error


def _named(tables: list[Path], role: str) -> list[Path]:
    """Files called just `role`, or failing that, those that end in it, as pairs_train.tsv does."""
    for pattern in (role, rf".*[-_. ]{role}"):
        if found := [path for path in tables if re.fullmatch(pattern, uncompressed_name(path).stem)]:
            return found
    return []


def _sample_submission_in(folder: Path) -> Path | None:
    found = (path for path in _tables_in(folder) if uncompressed_name(path).stem == "sample_submission")
    return next(found, None)


def _listed(paths: list[Path]) -> str:
    return ", ".join(path.name for path in paths[:10]) + (", ..." if len(paths) > 10 else "")
