"""A user's table as posts, perhaps with labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.columns import names_in
from ...data.dates import read_dates
from ...data.lists import read_table_or_lines
from ...data.numbers import MISSING, read_numbers
from ...data.record_columns import Roles
from ...data.table import Table
from ...data.typed import blanks, joined
from ...stacking.metrics import measure
from .columns import HEADINGS, found_roles, named_roles
from .labels import Labels, labels_in
from .posts import post_table

Headings = Mapping[str, Sequence[str]]
"""The headings of each role's columns."""

# A number that parts the labels this well on its own was most likely worked out from them.
_GIVEAWAY_AUC = 0.995


@dataclass(frozen=True)
class PostTable:
    table: Table
    posts: pa.Table
    labels: Labels
    headings: Headings
    understood: str

    @property
    def ids(self) -> pa.Array | None:
        columns = self.table.named("id", "post_id", "comment_id")
        return self.table.columns[columns[0]].combine_chunks() if columns else None


def read_posts(path: Path, columns: str | None, trained: Headings | None = None, with_labels: bool = True) -> PostTable:
    """`trained` is given for a table that a stored model will score."""
    others = [*HEADINGS, *names_in(columns), *(heading for role in (trained or {}).values() for heading in role)]
    given = posts_in(read_table_or_lines(path, ("text",), columns, others), columns, trained, with_labels)
    if not pc.any(pc.not_equal(given.posts["text"], "")).as_py():
        raise given.table.error(f"has no text in any row. It was read as {given.understood}.")
    return given


def posts_in(table: Table, columns: str | None, trained: Headings | None, with_labels: bool) -> PostTable:
    named, fine = named_roles(table, columns)
    if not with_labels:
        named.setdefault("label", ())
    roles, notes = found_roles(table, named, trained), list(table.notes)
    fine = fine or next(iter((trained or {}).get("fine", ())), None)
    # JSON leaves out the keys that have no value, and some programs leave out a line's last empty cells.
    optional = [*roles["author"], *roles["created"], *roles["numbers"], *roles["title"] * table.is_json]
    table = table.filled_out(optional + list(roles["text"] * bool(table.is_json and roles["name"] + roles["title"])))
    labels = labels_in(table, roles["label"] * with_labels, fine)

    numbers = {column: read_numbers(table, column) for column in roles["numbers"]}
    if not trained and "numbers" not in named:
        for column in [column for column, values in numbers.items() if _gives_away(values, labels.bad)]:
            del numbers[column]
            notes.append(f"{table.name(column)} is left out, since it alone gives the label away")
        roles["numbers"] = tuple(numbers)
    created = read_dates(table, roles["created"][0]) if roles["created"] else np.full(len(table), np.nan)
    author = _text(table, roles["author"])
    author = pc.if_else(pc.match_substring_regex(author, MISSING, ignore_case=True), "", author)
    text, name = _text(table, roles["name"] + roles["title"] + roles["text"]), _text(table, roles["name"])
    posts = post_table(text, name, author, created, {table.name(column): numbers[column] for column in numbers})
    headings = {role: [table.name(column) for column in used] for role, used in roles.items()}
    return PostTable(table, posts, labels, headings | {"fine": [fine] if fine else []}, _summary(table, roles, notes))


def _text(table: Table, columns: tuple[int, ...]) -> pa.Array:
    parts = (pc.utf8_trim_whitespace(table.cells(column).combine_chunks()) for column in columns)
    text = reduce(lambda start, end: joined(start, end, "\n"), parts, blanks(len(table)))
    return pc.replace_substring(text, "\r\n", "\n")


def _gives_away(values: np.ndarray, bad: np.ndarray) -> bool:
    judged = ~np.isnan(bad)
    if not judged.any():
        return False
    auc = measure(bad[judged], np.nan_to_num(values[judged], nan=-np.inf))["auc"]
    return max(auc, 1 - auc) >= _GIVEAWAY_AUC


def _summary(table: Table, roles: Roles, notes: list[str]) -> str:
    parts = [f"{len(table):,} {'account' if roles['name'] else 'post'}{'s' * (len(table) != 1)}"]
    parts += [f"{role} {'+'.join(map(table.name, used))}" for role, used in roles.items() if used]
    return f"{table.path.name}: {'; '.join([*parts, *notes])}"
