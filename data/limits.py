"""The sizes that the reader accepts. docs/data.md states them for users."""

from pathlib import Path

from ..errors import InputError

MIN_TRAINING_ROWS = 50
MIN_ROWS_PER_CLASS = 2
MAX_ROWS = 20_000_000
MAX_JSON_KEYS = 5000
MAX_BYTES = 8_000_000_000
MAX_CELL_CHARACTERS = 2_000_000
# Features read only this much of a text.
LONGEST_TEXT = 2000
MAX_QUERY_CHARACTERS = 100_000
MAX_TOP = 100
MAX_CANDIDATES = 10_000

CELL_TOO_LONG = f"a cell is longer than the limit of {MAX_CELL_CHARACTERS:,} characters"


def check_size(path: Path, *, rows: int = 0, size: int = 0) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{path}: has more rows than the limit of {MAX_ROWS:,}.")
    if size > MAX_BYTES:
        raise InputError(f"{path}: is larger than the limit of {MAX_BYTES / 1e9:g} GB, uncompressed.")
