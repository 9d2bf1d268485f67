"""Which columns hold a pair's two texts and its label."""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .header import SENTENCE_ENDS
from .ids import ID_NAMES, has_id_heading
from .labels import LABEL_NAMES, is_label, label_candidates
from .table import Table
from .typed import joined

_TEXT_NAMES = [
    (pattern.format(stem, one), pattern.format(stem, other))
    for stem in ("question", "q", "sentence", "sent", "s", "text", "string", "title", "query")
    for one, other in (("1", "2"), ("a", "b"), ("left", "right"), ("first", "second"))
    for pattern in ("{0}_{1}", "{1}_{0}")
]
USUAL_NAMES = (*ID_NAMES, *LABEL_NAMES, *(name for pair in _TEXT_NAMES for name in pair))
_LONGEST_HEADING = 20
_MONTH_OR_WEEKDAY = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}"
_DATE = rf"(?=.*\d\d)(?:[\d\s:/.,+-]|{_MONTH_OR_WEEKDAY}\b|[ap]m|utc|gmt|t|z){{6,40}}"
_DATE_OR_CODE = rf"(?i)^(?:{_DATE}|https?://\S+|[\da-f-]{{32,}})$"

Texts = tuple[tuple[int, ...], tuple[int, ...]]
"""The columns that are joined into the first text, and those of the second."""


@dataclass(frozen=True)
class PairColumns:
    texts: Texts
    label: int


def names_in(option: str | None) -> list[str]:
    """The headings that a --columns value mentions."""
    parts = [part for role in (option or "").split(",") for part in (role, *re.split("[+=]", role))]
    return [part for part in parts if not part.strip().isdecimal()]


def training_columns(table: Table, option: str | None) -> PairColumns:
    if option is not None:
        return _chosen_columns(table, option)
    labels = label_candidates(table)
    texts = text_candidates(table, labels)
    if len(texts) != 2:
        cause = "cannot tell which two columns hold the texts" if texts[2:] else "has no two text columns"
    elif len(labels) != 1:
        cause = "cannot tell which column is the label" if labels else "has no label column of 0 and 1"
    else:
        return PairColumns(((texts[0],), (texts[1],)), labels[0])
    example = [
        *(typed(table, texts[:2]) + ["TEXT1", "TEXT2"][len(texts) :]),
        *typed(table, labels),
        "LABEL",
    ]
    raise table.error(
        f"{cause}. {table.listing()} Choose them by name or position, as in "
        f"--columns {shlex.quote(','.join(example[:3]))}"
    )


def new_texts(table: Table, option: str | None, trained_on: list[list[str]]) -> Texts:
    """The texts of a table to predict. `trained_on` gives the training file's headings for each text."""
    if option is not None:
        return _chosen_texts(table, option)
    found = [[table.named(name) for name in text] for text in trained_on]
    if found and all(len(columns) == 1 for text in found for columns in text):
        first, second = (tuple(columns[0] for columns in text) for text in found)
        return first, second
    texts = text_candidates(table, label_candidates(table))
    if len(texts) != 2:
        example = ",".join([*typed(table, texts[:2]), *["TEXT1", "TEXT2"][len(texts) :]])
        raise table.error(
            f"{'cannot tell which two columns hold the texts' if texts[2:] else 'has no two text columns'}. "
            f"{table.listing()} Choose them by name or position, as in --columns {shlex.quote(example)}"
        )
    check_first_row_is_data(table, texts)
    return (texts[0],), (texts[1],)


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


def matching_texts(test: Table, train: Table, columns: PairColumns, *, chosen: bool) -> Texts:
    """The test file's columns that correspond to the training file's texts."""
    wanted = [column for text in columns.texts for column in text]
    if train.header:
        places = {column: named[0] for column in wanted if len(named := test.named(train.header[column])) == 1}
    else:
        places = _places_by_order(test, train, columns.label)
    missing = [column for column in wanted if column not in places]
    if not missing:
        first, second = (tuple(places[column] for column in text) for text in columns.texts)
        return first, second
    # An unknown header over two text columns looks like a row, so "no header" needs train's agreement.
    if not chosen and not places and (test.header or not train.header):
        texts = text_candidates(test, label_candidates(test))
        if len(texts) == 2:
            return (texts[0],), (texts[1],)
    raise test.error(
        f"has no single column to match column {train.name(missing[0])} of {train.path.name}. "
        f"{test.listing()} Give both files the same headings."
    )


def read_text(table: Table, columns: tuple[int, ...]) -> pa.ChunkedArray:
    """The columns joined with spaces. An empty part adds nothing, so an empty text stays empty.

    Outer spaces go: a stray one would make a question a stranger to itself, in the graph and in the folds.
    """
    return reduce(joined, (pc.utf8_trim_whitespace(table.cells(column)) for column in columns))


def _places_by_order(test: Table, train: Table, label: int) -> dict[int, int]:
    """Without headings, the test file needs the same kinds of column, with or without the label."""
    theirs = test.used_columns()
    kinds = [is_worded(test.sample(column)) for column in theirs]
    for ours in (train.used_columns(), [column for column in train.used_columns() if column != label]):
        if not test.header and kinds == [is_worded(train.sample(column)) for column in ours]:
            return dict(zip(ours, theirs, strict=True))
    return {}


def text_candidates(table: Table, labels: list[int]) -> list[int]:
    usual = [(table.named(one), table.named(other)) for one, other in _TEXT_NAMES]
    if whole_pairs := [column for ones, others in usual if ones and others for column in ones + others]:
        return whole_pairs
    worded = [column for column in worded_columns(table) if column not in labels]
    # Beside question1, a column such as "notes" is no stand-in for a missing question2.
    if halves := [column for ones, others in usual for column in ones + others]:
        return worded if worded[2:] else halves[:1]
    # Phrases outrank codes and categories. Scripts without spaces count as phrases.
    phrased = [column for column in worded if _mostly(r"\s|[^\x00-\x7f]", table.sample(column))]
    return phrased if len(phrased) >= 2 else worded


def worded_columns(table: Table) -> list[int]:
    """The columns that could hold a text: no ids, numbers, dates, links or lists."""
    return [
        column
        for column in table.used_columns()
        if is_worded(cells := table.sample(column))
        and not (has_id_heading(table, column) or table.is_nested(column) or _mostly(_DATE_OR_CODE, cells))
    ]


def likeliest_texts(table: Table, columns: list[int], count: int) -> list[int]:
    """For advice: the `count` columns whose cells differ most in wording, in the table's order."""
    variety = {column: len({word for cell in table.sample(column) for word in cell.split()}) for column in columns}
    return sorted(sorted(columns, key=lambda column: -variety[column])[:count])


def is_worded(cells: list[str]) -> bool:
    return _mostly(r"[^\W\d_]", cells) and not all(map(is_label, cells))


def _mostly(pattern: str, cells: list[str]) -> bool:
    return sum(bool(re.search(pattern, cell)) for cell in cells) > len(cells) / 2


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


def _chosen_columns(table: Table, option: str) -> PairColumns:
    first, second, (label,) = chosen_roles(table, option, "TEXT1,TEXT2,LABEL", [3])
    return PairColumns((first, second), label)


def _chosen_texts(table: Table, option: str) -> Texts:
    first, second, *_ = chosen_roles(table, option, "TEXT1,TEXT2", [2, 3])
    return first, second


def _column(table: Table, name: str, is_heading: bool) -> int:
    if name.isdecimal() and not is_heading and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    return table.column(name, "--columns")
