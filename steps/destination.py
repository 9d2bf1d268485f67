"""Checking where a command's output will go, before the work is done."""

import csv
import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from ..errors import InputError
from .work import Work

_PEEK_CHARACTERS = 10_000


def check_destination(
    out: Path, endings: tuple[str, ...], inputs: Iterable[Path], work: Work, replaces: Iterable[str] = ()
) -> None:
    """With `replaces`, a file that is there already must have a header that ends in one of these."""
    if out.exists() and not out.is_file():
        raise InputError(f"--out {out} is not a plain file. Give a file's name.")
    if out.exists() and any(map(out.samefile, inputs)):
        raise InputError(f"--out {out} is one of this run's inputs. Choose another name.")
    if work.owns(out.resolve()):
        raise InputError(f"--out {out} is one of the work folder's own files. Choose another name.")
    if out.suffix.lower() not in endings:
        raise InputError(f"--out {out} needs a name that ends in {endings[0]}, which is what will be written.")
    folder = next(parent for parent in out.parents if parent.exists())
    try:
        with TemporaryFile(dir=folder):
            pass
    except OSError as error:
        raise InputError(f"--out {out} cannot be written in {folder}: {error.strerror}.") from None
    if out.exists() and not os.access(out, os.W_OK):
        raise InputError(f"--out {out} is read-only.")
    if replaces and (rows := _first_rows(out)) and not ",".join(rows[0]).endswith(tuple(replaces)):
        raise InputError(f"--out {out} holds a table of another kind. Choose another name, or delete it first.")


def check_submission_destination(out: Path, inputs: Iterable[Path], work: Work) -> None:
    """An earlier submission may be replaced. Any other table, or one with labels, is someone's data."""
    check_destination(out, (".csv",), inputs, work)
    header, *rows = _first_rows(out) or [["id", "is_duplicate"]]
    is_submission = header[1:] in (["is_duplicate"], ["is_duplicate", "explanation"])
    if not is_submission or (rows and all(row[1:2] in (["0"], ["1"]) for row in rows)):
        raise InputError(f"--out {out} holds something that is no submission. Choose another name, or delete it first.")


def _first_rows(out: Path) -> list[list[str]]:
    if not out.exists():
        return []
    with out.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return list(csv.reader(file.read(_PEEK_CHARACTERS).splitlines()))[:20]
