"""A user's table, whatever its format: every cell as text, and the line that each row came from."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError

_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Unreadable:
    """The cells of one column that hold neither a text nor a value, such as Excel's #REF!."""

    rows: np.ndarray
    cause: str


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str] | None
    columns: list[pa.ChunkedArray]
    """Large strings. A null marks a cell that its line lacks; an empty cell is the empty text."""
    lines: np.ndarray
    line_word: str = "line"
    notes: tuple[str, ...] = ()
    """What was skipped or assumed, for the run to print."""
    typed: dict[int, pa.ChunkedArray] = field(default_factory=dict)
    """The columns that the file holds as something other than text, in that form."""
    unreadable: dict[int, Unreadable] = field(default_factory=dict)
    """These stop a command only if it uses their column."""
    is_json: bool = False

    def __len__(self) -> int:
        return len(self.lines)

    def name(self, column: int) -> str:
        """The column's heading, or its position from 1 where it has none."""
        return (self.header[column] if self.header else "") or str(column + 1)

    def named(self, *names: str) -> list[int]:
        """The columns with one of these headings, whatever their case, spacing and punctuation."""
        wanted = plain_names(names)
        return [column for column, name in enumerate(self.header or []) if plain_name(name) in wanted]

    def column(self, name: str, asker: str) -> int:
        """The one column with this heading, or at this position from 1."""
        exact = [column for column, heading in enumerate(self.header or []) if heading == name]
        placed = [int(name) - 1] if name.isdecimal() and 1 <= int(name) <= len(self.columns) else []
        found = exact or placed or self.named(name)
        if len(found) != 1:
            count = "several columns" if found else "no column"
            raise self.error(f"has {count} {quoted(name)}, which {asker} asks for. {self.listing()}")
        return found[0]

    def without(self, columns: Collection[int]) -> "Table":
        """The same table with these columns emptied, so that the others keep their positions."""
        if not columns:
            return self
        blank = pa.chunked_array([pa.repeat(pa.scalar("", pa.large_string()), len(self))])
        header = self.header and ["" if column in columns else name for column, name in enumerate(self.header)]
        kept = [blank if column in columns else cells for column, cells in enumerate(self.columns)]
        typed = {column: cells for column, cells in self.typed.items() if column not in columns}
        unreadable = {column: cells for column, cells in self.unreadable.items() if column not in columns}
        return replace(self, header=header, columns=kept, typed=typed, unreadable=unreadable)

    def is_nested(self, column: int) -> bool:
        """Whether the file has lists or objects here, which the column's text only sums up."""
        return column in self.typed and pa.types.is_nested(self.typed[column].type)

    def cells(self, column: int) -> pa.ChunkedArray:
        """A column of texts, ids or labels, where no cell may be lacking or unreadable."""
        if unreadable := self.unreadable.get(column):
            raise self.error(f"column {self.name(column)} {unreadable.cause}", int(unreadable.rows[0]))
        return self._whole(column)

    def values(self, column: int) -> pa.ChunkedArray:
        """A column of numbers or dates, where an unreadable cell is a missing value."""
        if unreadable := self.unreadable.get(column):
            return pc.if_else(np.isin(np.arange(len(self)), unreadable.rows), "", self._whole(column))
        return self._whole(column)

    def filled_out(self, columns: Collection[int]) -> "Table":
        """The same table with an empty cell wherever a row lacks one of these columns."""
        filled = [cells.fill_null("") if column in columns else cells for column, cells in enumerate(self.columns)]
        return replace(self, columns=filled)

    def _whole(self, column: int) -> pa.ChunkedArray:
        cells = self.columns[column]
        if (row := first_true(cells.is_null())) is not None:
            question = (
                "Is the key misspelt?"
                if self.is_json
                else "Is the line cut short, or does a text hold a line break without quotes around it?"
            )
            raise self.error(f"has nothing for column {self.name(column)}, not even an empty cell. {question}", row)
        return cells

    def sample(self, column: int) -> list[str]:
        """The column's first cells that are not blank."""
        cells = self.columns[column][:_SAMPLE_ROWS].drop_null().to_pylist()
        return [cell.strip() for cell in cells if cell.strip()]

    def used_columns(self) -> list[int]:
        """All but the stray columns: those with no content, and those with a few notes under an empty heading."""
        fewest = min(len(self), _SAMPLE_ROWS) / 2 if self.header else 0
        return [
            column
            for column in range(len(self.columns))
            if (self.header and self.header[column]) or len(self.sample(column)) > fewest
        ]

    def listing(self) -> str:
        """The columns, for a message that asks the user to choose."""
        shown = [
            f"{column + 1} {quoted(self.name(column) if self.header else self.sample(column)[0])}"
            for column in self.used_columns()[:40]
        ]
        lead = "Its columns are" if self.header else "It has no header, and its columns begin"
        return f"{lead}: {', '.join(shown)}."

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"

    def error(self, cause: str, row: int | None = None) -> InputError:
        return InputError(f"{self.path}{'' if row is None else ', ' + self.place(row)}: {cause}")


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def plain_names(names: Iterable[str]) -> set[str]:
    return set(map(plain_name, names)) - {""}


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, and with control characters made visible."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")


def first_true(mask: pa.Array | pa.ChunkedArray) -> int | None:
    row = pc.index(mask, True).as_py()
    return None if row < 0 else row
