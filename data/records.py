"""A tracker's or a site's export, as records with a title, a body, a date, a link and other fields."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .dates import read_dates
from .lists import checked_summary, read_table_or_lines, trimmed_ids
from .markup import html_texts, is_html
from .numbers import MISSING
from .record_columns import JIRA_DUPLICATED_BY, OTHER_NAMES, TITLE_NAMES, Roles, found_roles, named_roles
from .table import Table, plain_name
from .typed import LIST_SEPARATOR, blanks, joined

_STACK_EXCHANGE_TAGS = r"^(?:(?:<[^<>\s]+>)*|(?:\|[^|\s]+)+\|)$"


@dataclass(frozen=True)
class Records:
    """One for each row of the table, in order. Texts are trimmed, and empty where a row has none."""

    table: Table
    ids: pa.Array | None
    titles: pa.Array
    bodies: pa.Array
    created: np.ndarray
    """Seconds since 1970 in UTC, or NaN."""
    urls: pa.Array
    duplicate_of: pa.Array | None
    """The id of the record that this one repeats, which the table may lack. None without such a column."""
    fields: dict[str, pa.Array]
    """All other columns. A list's items, and the cells under a repeated heading, are joined by LIST_SEPARATOR."""
    understood: str
    roles: Roles
    """The table's columns for title, body, id, created, url and duplicate_of."""

    def __len__(self) -> int:
        return len(self.table)


def read_records(path: Path, columns: str | None = None) -> Records:
    """`columns` is the value of --columns: TEXT[,ID], or ROLE=COLUMN, or both, as in `title+body,created=Opened`."""
    table = read_table_or_lines(path, TITLE_NAMES, columns, OTHER_NAMES)
    named = named_roles(table, columns)
    roles = found_roles(table, named)
    # JSON leaves out the keys that have no value, and some programs leave out a line's last empty cells.
    optional = ("created", "url", "duplicate_of", *(["body"] if table.is_json else []))
    table = table.filled_out([column for role in optional for column in roles[role]])

    titles, bodies = _text(table, roles["title"]), _text(table, roles["body"])
    # BEIR's corpora have a title column even where no document has a title.
    if roles["body"] and not _has_any(titles):
        titles, bodies = bodies, titles
        roles |= {"title": roles["body"], "body": ()}
    ids = trimmed_ids(table, roles["id"][0]) if roles["id"] else None
    urls = _plain(table, roles["url"])
    created, date_notes = _created(table, roles["created"], is_named="created" in named)
    if np.isnan(created).all():
        roles["created"] = ()
    duplicate_of, link_notes = _duplicate_of(table, roles["duplicate_of"], ids, urls, is_named="duplicate_of" in named)
    if duplicate_of is None:
        roles["duplicate_of"] = ()

    table = replace(table, notes=(*table.notes, *date_notes, *link_notes))
    understood = checked_summary(table, roles, pc.or_(pc.not_equal(titles, ""), pc.not_equal(bodies, "")))
    return Records(table, ids, titles, bodies, created, urls, duplicate_of, _fields(table, roles), understood, roles)


def _text(table: Table, columns: tuple[int, ...]) -> pa.Array:
    text = blanks(len(table))
    for column in columns:
        cells = table.cells(column).combine_chunks()
        part = html_texts(cells) if is_html(table.sample(column)) else pc.utf8_trim_whitespace(cells)
        text = joined(text, part, "\n")
    return text


def _plain(table: Table, columns: tuple[int, ...] | list[int]) -> pa.Array:
    """The columns' trimmed cells, as one list in each row."""
    parts = [pc.utf8_trim_whitespace(table.columns[column].combine_chunks().fill_null("")) for column in columns]
    return reduce(lambda start, end: joined(start, end, LIST_SEPARATOR), parts or [blanks(len(table))])


def _has_any(texts: pa.Array) -> bool:
    return pc.any(pc.not_equal(texts, "")).as_py()


def _created(table: Table, columns: tuple[int, ...], *, is_named: bool) -> tuple[np.ndarray, list[str]]:
    """A column that only its heading chose may hold anything, so its faults are reported but stop nothing."""
    unknown = np.full(len(table), np.nan)
    if not columns:
        return unknown, []
    try:
        return read_dates(table, columns[0]), []
    except InputError as error:
        if is_named:
            raise
        fault = str(error).removeprefix(f"{table.path}, ").rstrip(".")
    with suppress(InputError):
        created = read_dates(table, columns[0], lenient=True)
        if np.isnan(created).mean() < 0.5:
            return created, [f"{np.isnan(created).sum():,} without a date ({fault})"]
    return unknown, [f"dates are not used ({fault})"]


def _duplicate_of(
    table: Table, columns: tuple[int, ...], ids: pa.Array | None, urls: pa.Array, *, is_named: bool
) -> tuple[pa.Array | None, list[str]]:
    if not columns:
        return None, []
    if ids is None:
        cause = f"column {table.name(columns[0])} needs a column of ids, as in --columns id=NAME"
        if is_named:
            raise table.error(f"{cause}. {table.listing()}")
        return None, [cause]
    inward = table.named(JIRA_DUPLICATED_BY)
    aliases = [ids, urls, _plain(table, table.named("Issue id"))]
    originals = np.full(len(table), -1)
    outside = blanks(len(table))
    for column in sorted(columns, key=inward.__contains__):
        links = pc.utf8_trim_whitespace(table.values(column).combine_chunks())
        linked = _linked_rows(links, aliases)
        rows = np.flatnonzero((linked >= 0) & (linked != np.arange(len(table))))
        copies, targets = (linked[rows], rows) if column in inward else (rows, linked[rows])
        is_free = originals[copies] < 0
        originals[copies[is_free]] = targets[is_free]
        if column not in inward:
            is_none = pc.match_substring_regex(links, f"{MISSING}|^(0|-1)$", ignore_case=True)
            outside = pc.if_else(pc.or_(pa.array(linked >= 0), is_none), outside, links)
    marks = pc.coalesce(ids.take(pa.array(originals, mask=originals < 0)), outside)
    marked = pc.sum(pc.not_equal(marks, "")).as_py()
    note = f"{marked:,} marked as duplicates"
    if strays := marked - (originals >= 0).sum():
        note += f", {strays:,} of records that are not in this file"
    return marks, [note]


def _linked_rows(links: pa.Array, aliases: list[pa.Array]) -> np.ndarray:
    """The row that each link names by one of its aliases, or -1. People write #12, and pandas writes 12.0."""
    links = pc.if_else(pc.equal(links, ""), None, links)
    spellings = [links, pc.replace_substring_regex(links, r"^#|\.0$", "")]
    rows = [pc.index_in(spelling, alias) for alias in aliases for spelling in spellings]
    return pc.coalesce(*rows).fill_null(-1).to_numpy()


def _fields(table: Table, roles: Roles) -> dict[str, pa.Array]:
    taken = set(chain(*roles.values()))
    columns_by_heading = defaultdict(list)
    for column in table.used_columns():
        if column not in taken:
            columns_by_heading[table.name(column)].append(column)
    fields = {heading: _plain(table, columns) for heading, columns in columns_by_heading.items()}
    return {heading: _tags(cells) if plain_name(heading) == "tags" else cells for heading, cells in fields.items()}


def _tags(cells: pa.Array) -> pa.Array:
    """Stack Exchange writes a question's tags as <a><b> or |a|b|."""
    if not pc.all(pc.match_substring_regex(cells, _STACK_EXCHANGE_TAGS)).as_py():
        return cells
    return pc.replace_substring_regex(pc.utf8_trim(cells, "<>|"), r"><|\|", LIST_SEPARATOR)
