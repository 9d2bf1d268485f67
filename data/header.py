"""Which of a table's first rows, if any, is its header."""

import re
from collections.abc import Iterable
from statistics import median_high

from .labels import is_label
from .table import plain_name, plain_names

_NUMBER = re.compile(r"[-+]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
SENTENCE_ENDS = tuple(".?!。？！؟")
_TITLE_LINES = 6
_LABELS_OR_HEADINGS = {"y", "n", "t", "f", "duplicate"}


def find_header(rows: list[list[str]], names: Iterable[str]) -> int | None:
    """The header's index among `rows`, given the headings that the caller knows.

    What stands above a header is a title. Without a header every row is data, so that none is lost.
    """
    known = plain_names(names)
    rows = [[cell.strip() for cell in row] for row in rows]
    filled = [list(filter(None, row)) for row in rows]
    known_counts = [len(known & plain_names(cells)) for cells in filled] + [0]
    usual_count = median_high(map(len, filled))
    for index, row in enumerate(rows):
        below = rows[index + 1 :]
        if known_counts[index] >= 2 or _is_numbering(filled[index]):
            return index
        if len(filled[index]) < usual_count:
            continue
        if known_counts[index + 1] >= 2 and not _is_data(below[0], below[1:]):
            return index + 1
        if _is_data(row, below):
            return None
        return index if known_counts[index] or _heads_values(row, below) else None
    return None


def lone_heading(lines: list[str], known: set[str]) -> int | None:
    """The index of the line that is the known heading of a table's only column.

    Any text could be a title, so only comments, and lines that an empty one sets apart, may stand above it.
    """
    for index, line in enumerate(lines[:_TITLE_LINES]):
        if plain_name(line) in known:
            above = [line.strip().strip('"') for line in lines[:index]]
            is_set_apart = len(plain_name(line)) > 2 and above[-1:] == [""]
            is_title = is_set_apart and not any(line.endswith("?") for line in above)
            return index if is_title or all(line.startswith(("#", "sep=")) for line in above if line) else None
    return None


def _is_numbering(cells: list[str]) -> bool:
    """pandas heads unnamed columns with 0, 1, 2."""
    return len(cells) > 2 and cells == [str(number) for number in range(len(cells))]


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    return sum(cell.endswith(SENTENCE_ENDS) for cell in row) >= 2 or any(
        cell in _column(below, column) if cell.lower() in _LABELS_OR_HEADINGS else _is_value(cell)
        for column, cell in enumerate(row)
    )


def _heads_values(row: list[str], below: list[list[str]]) -> bool:
    """Whether a word in `row` stands over a column of numbers or labels."""
    return any(
        heading and sum(map(_is_value, _column(below, column))) > 0.9 * len(below) for column, heading in enumerate(row)
    )


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or is_label(cell)


def _column(rows: list[list[str]], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row)]
