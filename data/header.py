"""Which of a table's first rows, if any, is its header."""

import re
from collections.abc import Iterable
from statistics import median_high

from .labels import is_label
from .table import plain_name

_NUMBER = re.compile(r"[-+]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
_SENTENCE_ENDS = tuple(".?!。？！؟")


def find_header(rows: list[list[str]], names: Iterable[str]) -> int | None:
    """The header's index among `rows`, given the headings that the caller knows.

    What stands above a header is a title. Without a header every row is data, so that none is lost.
    """
    known = {plain_name(name) for name in names} - {""}
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    usual_count = median_high(map(len, filled))
    for index, cells in enumerate(filled):
        known_count = len(known.intersection(map(plain_name, cells)))
        has_value = any(map(_is_value, cells))
        if known_count >= 2:
            return index
        if len(cells) >= usual_count:
            if has_value or sum(cell.endswith(_SENTENCE_ENDS) for cell in cells) >= 2:
                return None
            return index if known_count or _heads_values(rows[index], rows[index + 1 :]) else None
    return None


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip())) or is_label(cell)


def _heads_values(row: list[str], below: list[list[str]]) -> bool:
    """Whether a word in `row` stands over a column of numbers or labels."""
    return any(
        heading.strip()
        and sum(_is_value(cells[column]) for cells in below if column < len(cells)) > 0.9 * len(below)
        for column, heading in enumerate(row)
    )
