"""Which columns hold texts, and which ones --columns names."""

import re
import shlex
from collections.abc import Collection, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .header import SENTENCE_ENDS
from .ids import has_id_heading
from .kinds import is_dated, is_link_or_hash, is_worded, mostly
from .table import Table
from .typed import joined

TEXT_PAIR_NAMES = [
    (pattern.format(stem, one), pattern.format(stem, other))
    for stem in ("question", "q", "sentence", "sent", "s", "text", "string", "title", "query")
    for one, other in (("1", "2"), ("a", "b"), ("left", "right"), ("first", "second"))
    for pattern in ("{0}_{1}", "{1}_{0}")
]
_LONGEST_HEADING = 20

Texts = tuple[tuple[int, ...], tuple[int, ...]]
"""The columns that are joined into the first text, and those of the second."""


def names_in(option: str | None) -> list[str]:
    """The headings that a --columns value mentions."""
    parts = [part for role in (option or "").split(",") for part in (role, *re.split("[+=]", role))]
    return [part for part in parts if not part.strip().isdecimal()]


def check_first_row_is_data(table: Table, columns: Sequence[int]) -> None:
    """Over nothing but texts, an unknown header looks like a row. It shows only by being far shorter."""
    if table.header or not all(is_worded(table.sample(column)) for column in table.used_columns()):
        return
    firsts, rests = zip(*((cells[0], cells[1:]) for cells in map(table.sample, columns)), strict=True)
    for first, rest in zip(firsts, rests, strict=True):
        if not rest or first.endswith(SENTENCE_ENDS) or len(first) >= sorted(map(len, rest))[len(rest) // 20]:
            return
        if len(first) > _LONGEST_HEADING:
            return
    raise table.error(
        f"may be a header or a row. If it is a header, add --columns {shlex.quote(','.join(firsts))}; "
        f"if not, --columns {','.join(str(column + 1) for column in columns)}",
        0,
    )


def read_text(table: Table, columns: tuple[int, ...]) -> pa.ChunkedArray:
    """The columns joined with spaces. An empty part adds nothing, so an empty text stays empty.

    Outer spaces go: a stray one would make a question a stranger to itself, in the graph and in the folds.
    """
    return reduce(joined, (pc.utf8_trim_whitespace(table.cells(column)) for column in columns))


def text_candidates(table: Table, labels: list[int]) -> list[int]:
    usual = [(table.named(one), table.named(other)) for one, other in TEXT_PAIR_NAMES]
    if whole_pairs := [column for ones, others in usual if ones and others for column in ones + others]:
        return whole_pairs
    worded = [column for column in worded_columns(table) if column not in labels]
    # Beside question1, a column such as "notes" is no stand-in for a missing question2.
    if halves := [column for ones, others in usual for column in ones + others]:
        return worded if worded[2:] else halves[:1]
    # Phrases outrank codes and categories. Scripts without spaces count as phrases.
    phrased = [column for column in worded if mostly(r"\s|[^\x00-\x7f]", table.sample(column))]
    return phrased if len(phrased) >= 2 else worded


def worded_columns(table: Table) -> list[int]:
    """The columns that could hold a text: no ids, numbers, dates or lists, and links only if there is nothing else."""
    worded = [
        column
        for column in table.used_columns()
        if is_worded(cells := table.sample(column))
        and not (has_id_heading(table, column) or table.is_nested(column) or is_dated(cells))
    ]
    return [column for column in worded if not is_link_or_hash(table.sample(column))] or worded


def likeliest_texts(table: Table, columns: list[int], count: int) -> list[int]:
    """For advice: the `count` columns whose cells differ most in wording, in the table's order."""
    variety = {column: len({word for cell in table.sample(column) for word in cell.split()}) for column in columns}
    return sorted(sorted(columns, key=lambda column: -variety[column])[:count])


def typed(table: Table, columns: list[int]) -> list[str]:
    """How to name these columns in --columns."""
    return [
        name if "," not in (name := table.name(column)) and table.named(name) == [column] else str(column + 1)
        for column in columns
    ]


def chosen_roles(table: Table, option: str, form: str, counts: Collection[int]) -> list[tuple[int, ...]]:
    """The columns of each role in a --columns value. The first two are texts, and may join several."""
    header = table.header or []
    roles = [_parts(table, role) for role in option.split(",")]
    if len(roles) not in counts or any(len(role) != 1 for role in roles[2:]):
        raise InputError(f"--columns takes {form}, not {option!r}. Join a text's columns with +, as in subject+body.")
    # Numbers are headings only if everything is one, as in a DataFrame with the columns 0, 1 and 2.
    all_headings = all(part in header for role in roles for part in role)
    found = [tuple(_column(table, part, all_headings) for part in role) for role in roles]
    if len(set(found)) < len(found) or any(role[0] in found[0] + found[1] for role in found[2:]):
        raise InputError(f"--columns {option} uses one column twice. It takes {form}.")
    return found


def joined_columns(table: Table, role: str) -> tuple[int, ...]:
    """The columns that one part of --columns names, such as subject+body."""
    return tuple(table.column(part, "--columns") for part in _parts(table, role))


def _parts(table: Table, role: str) -> list[str]:
    role = role.strip()
    return [role] if role in (table.header or []) else [part.strip() for part in role.split("+")]


def _column(table: Table, name: str, is_heading: bool) -> int:
    if name.isdecimal() and not is_heading and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    return table.column(name, "--columns")
