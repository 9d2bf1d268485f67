"""A list of texts: one column of a table with its ids, or a text file with one to a line."""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .columns import check_first_row_is_data, chosen_roles, likeliest_texts, names_in, read_text, typed, worded_columns
from .formats import uncompressed_name
from .ids import ID_NAMES, filled_cells, find_id, read_ids
from .limits import CELL_TOO_LONG, MAX_CELL_CHARACTERS, check_size
from .opening import is_full_of_zeros, opened, text_lines
from .reader import read_table
from .table import Table, plain_name, plain_names

QUESTION_NAMES = ("question", "questions", "question_text", "title", "text", "query", "subject", "q")
ANSWER_NAMES = ("answer", "answers", "answer_text", "best_answer", "reply", "response", "comment", "passage", "a")
_LIST_ID_NAMES = (*ID_NAMES, "qid", "question_id", "answer_id")
_HEADER_LINES = 10


@dataclass(frozen=True)
class TextList:
    texts: pa.Array
    """None is empty."""
    ids: pa.Array | None
    understood: str


def read_list(path: Path, names: Sequence[str], columns: str | None = None) -> TextList:
    """`names` are the text's usual headings, the likeliest first. `columns` is TEXT or TEXT,ID."""
    table = read_table_or_lines(path, names, columns)
    text, *chosen = chosen_roles(table, columns, "TEXT[,ID]", [1, 2]) if columns else [(text_column(table, names),)]
    id_column = chosen[0][0] if chosen else find_id(table, text)
    texts = read_text(table, text).combine_chunks()
    filled = pc.not_equal(texts, "")
    ids = None if id_column is None else trimmed_ids(table, id_column).filter(filled)
    roles = {"text": text, "id": () if id_column is None else (id_column,)}
    return TextList(texts.filter(filled), ids, checked_summary(table, roles, filled))


def read_table_or_lines(path: Path, names: Sequence[str], columns: str | None, others: Collection[str] = ()) -> Table:
    """`names` are the text's usual headings, and `others` those of any other column."""
    if columns is None and uncompressed_name(path).suffix in (".txt", "") and (lines := _lines(path, names)):
        return lines
    return read_table(path, [*names, *others, *_LIST_ID_NAMES, *names_in(columns)])


def text_column(table: Table, names: Sequence[str]) -> int:
    found = next(filter(None, map(table.named, names)), None) or worded_columns(table)
    if len(found) != 1:
        likeliest = likeliest_texts(table, found, 1)
        if likeliest:
            check_first_row_is_data(table, likeliest)
        example = [*typed(table, likeliest), "TEXT"][0]
        raise table.error(
            f"{'cannot tell which column holds the texts' if found else 'has no text column'}. {table.listing()} "
            f"Choose it by name or position, as in --columns {shlex.quote(example)}"
        )
    check_first_row_is_data(table, found)
    return found[0]


def trimmed_ids(table: Table, column: int) -> pa.Array:
    columns = list(table.columns)
    columns[column] = pa.chunked_array([filled_cells(table, column, "id")])
    return read_ids(replace(table, columns=columns), column)


def checked_summary(table: Table, roles: dict[str, tuple[int, ...]], has_text: pa.Array) -> str:
    """What was understood, for the command to print. The first role is the text, and some row must have one."""
    if not pc.any(has_text).as_py():
        raise table.error(f"column {table.name(next(iter(roles.values()))[0])} is empty in every row.")
    parts = [f"{len(table):,} row{'s' * (len(table) != 1)}"]
    parts += [f"{role} {'+'.join(dict.fromkeys(map(table.name, used)))}" for role, used in roles.items() if used]
    if not roles["id"]:
        parts.append("no ids")
    if empty := len(table) - pc.sum(has_text).as_py():
        parts.append(f"{empty:,} with no text")
    return f"{table.path.name}: {'; '.join([*parts, *table.notes])}"


def _lines(path: Path, names: Sequence[str]) -> Table | None:
    """None for a table that is saved as .txt."""
    with opened(path) as (stream, suffix):
        if suffix not in (".txt", ""):
            return None
        lines = [line.strip() for line in text_lines(path, stream)]
    filled = [line for line in lines if line]
    headings = plain_names([*names, *_LIST_ID_NAMES])
    has_header = any(len(headings & plain_names(re.split("[,;|\t]", line))) > 1 for line in filled[:_HEADER_LINES])
    if not filled or has_header or all("\t" in line for line in filled) or is_full_of_zeros(filled[0]):
        return None
    check_size(path, rows=len(lines))
    if max(map(len, lines)) > MAX_CELL_CHARACTERS:
        raise InputError(f"{path}: {CELL_TOO_LONG}.")
    # Empty lines between texts count as rows, so that the rows after them keep their numbers.
    places = np.flatnonzero(list(map(bool, lines)))[int(plain_name(filled[0]) in headings) :]
    if not len(places):
        raise InputError(f"{path}: has a header but no rows.")
    start, stop = places[0], places[-1] + 1
    texts = pa.chunked_array([lines[start:stop]], pa.large_string())
    return Table(path, [names[0]], [texts], np.arange(start, stop) + 1, notes=("one text on each line",))
