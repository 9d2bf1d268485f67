"""Pairs whose two sides have the same fields, such as left_name and right_name, or price1 and price2."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .kinds import is_link_or_hash, mostly
from .labels import LABEL_NAMES, is_label
from .numbers import AMOUNT, MISSING, read_amounts
from .table import Table
from .typed import blanks, stacked

_MARKS = (("left", "right"), ("ltable", "rtable"), ("l", "r"), ("1", "2"), ("a", "b"))
_THIRD_MARKS = {"2": "3", "b": "c"}
_WORD = re.compile(r"\d+|[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
# A model's or a phone's number describes the thing. Any other number only tells which record this is.
_ID = re.compile(r".*ids?|(.*_)?(idx|index|key|ref|row)|(?!model|part|serial|phone|house)(.*_)?(no|nr|number)")
# Columns such as label1 and label2, or left_cluster and right_cluster, would give the answer away.
_VERDICTS = (*LABEL_NAMES, "score", "vote", "annotator", "annotation", "judge", "rater", "cluster", "group", "entity")
_LEADING_NAMES = ("name", "title", "subject", "summary", "question")
_CODE_OF_DIGITS = r"^(0\d+|\d{8,})$"


class FieldHeadings(TypedDict):
    """What a stored model remembers, as JSON, to find a field again."""

    name: str
    left: str
    right: str
    numeric: bool


@dataclass(frozen=True)
class Field:
    """One field of both sides, in the table's order of rows and sides. Pairs may hold a row's texts the other way."""

    name: str
    left: pa.ChunkedArray | np.ndarray
    """Trimmed texts, or floats with NaN for a missing number."""
    right: pa.ChunkedArray | np.ndarray
    numeric: bool

    def take(self, rows: np.ndarray) -> "Field":
        return Field(self.name, self.left.take(rows), self.right.take(rows), self.numeric)

    def followed_by(self, other: "Field") -> "Field":
        sides = [(self.left, other.left), (self.right, other.right)]
        left, right = (np.r_[side] if self.numeric else stacked(*side) for side in sides)
        return Field(self.name, left, right, self.numeric)


def find_fields(table: Table, taken: Collection[int] = ()) -> list[FieldHeadings]:
    """Under the one way of marking sides that gives the most fields.

    A name or title comes first, then the other texts from short to long, since models may cut a long text's end.
    """
    free = [column for column in table.used_columns() if table.header and column not in taken]
    words = {column: [word.lower() for word in _WORD.findall(table.name(column))] for column in free}
    found = max((_marked_pairs(words, *marks) for marks in _MARKS), key=len)
    fields = [
        FieldHeadings(
            name=name, left=table.name(left), right=table.name(right), numeric=_is_numeric(table, left, right)
        )
        for name, (left, right) in found.items()
        if _describes_a_side(table, name, left, right)
    ]

    def place(field: FieldHeadings) -> tuple[bool, bool, float, str]:
        lengths = [len(cell) for column in found[field["name"]] for cell in table.sample(column)]
        return field["numeric"], field["name"] not in _LEADING_NAMES, sum(lengths) / len(lengths), field["name"]

    return sorted(fields, key=place)


def sides_of(table: Table, field: FieldHeadings) -> tuple[int, int] | None:
    """The field's two columns, if the table has both."""
    lefts, rights = table.named(field["left"]), table.named(field["right"])
    return (lefts[0], rights[0]) if len(lefts) == len(rights) == 1 else None


def text_fields(table: Table, fields: Sequence[FieldHeadings]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The columns of all fields but the numbers: those of the left side, and those of the right."""
    sides = [found for field in fields if not field["numeric"] and (found := sides_of(table, field))]
    return tuple(left for left, _ in sides), tuple(right for _, right in sides)


def read_field(table: Table, field: FieldHeadings) -> Field:
    """A field that the table lacks is missing in every row, and so is a cell that cannot be read."""
    if sides := sides_of(table, field):
        filled = table.filled_out(sides)
        left, right = (pc.utf8_trim_whitespace(filled.values(column)) for column in sides)
    else:
        left = right = pa.chunked_array([blanks(len(table))])
    if field["numeric"]:
        left, right = read_amounts(left), read_amounts(right)
    return Field(field["name"], left, right, field["numeric"])


def texts_as_fields(headings: Sequence[FieldHeadings], left: pa.Array, right: pa.Array) -> list[Field]:
    """For pairs that come as two texts alone: they fill the first field, and the others are missing."""
    fields = []
    for field in headings:
        missing = np.full(len(left), np.nan) if field["numeric"] else blanks(len(left))
        sides = (missing, missing) if fields or field["numeric"] else (left, right)
        fields.append(Field(field["name"], *sides, field["numeric"]))
    return fields


def _marked_pairs(words: dict[int, list[str]], left_mark: str, right_mark: str) -> dict[str, tuple[int, int]]:
    lefts, rights, thirds = (_marked(words, mark) for mark in (left_mark, right_mark, _THIRD_MARKS.get(right_mark)))
    return {name: (left, rights[name]) for name, left in lefts.items() if name in rights and name not in thirds}


def _marked(words: dict[int, list[str]], mark: str | None) -> dict[str, int]:
    """The columns whose heading starts or ends with the mark, by the rest of the heading."""
    rests = {
        column: parts[1:] if parts[0] == mark else parts[:-1]
        for column, parts in words.items()
        if len(parts) > 1 and mark in (parts[0], parts[-1])
    }
    return {"_".join(rest): column for column, rest in rests.items()}


def _describes_a_side(table: Table, name: str, left: int, right: int) -> bool:
    if _ID.fullmatch(name) or name in _VERDICTS or name.split("_")[-1] in ("label", "cluster"):
        return False
    if any(table.named(table.name(column)) != [column] for column in (left, right)):
        return False
    cells = table.sample(left) + table.sample(right)
    return not (all(map(is_label, cells)) or is_link_or_hash(cells))


def _is_numeric(table: Table, left: int, right: int) -> bool:
    """A few cells such as "call us" leave a column numeric. Postcodes and barcodes are texts."""
    cells = [cell.lower() for cell in table.sample(left) + table.sample(right)]
    cells = [cell for cell in cells if not re.match(MISSING, cell)]
    amounts = pc.match_substring_regex(pa.array(cells, pa.string()), AMOUNT).to_pylist()
    return sum(amounts) > 0.9 * len(cells) and not mostly(_CODE_OF_DIGITS, cells, share=0.05)
