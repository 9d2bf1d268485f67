"""JSON objects as rows: an array of them, or JSON Lines, which has one on each line."""

import json
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from ..errors import InputError
from .grid import cell_text
from .limits import MAX_JSON_KEYS, check_size
from .opening import text_lines
from .table import Table
from .typed import with_columns

# Numbers stay text, so that an id such as 1e5 comes back as typed.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)
_BATCH_OBJECTS = 512
_ONE_OBJECT = "JSON Lines needs one whole object on each line"

_Objects = Iterator[tuple[int, dict[str, Any]]]
"""Each with the number of its line, or its place in the array."""


@dataclass
class _Column:
    chunks: list[pa.Array]
    nested: dict[int, Any] = field(default_factory=dict)
    """The lists and objects, by row."""

    def extend(self, key: str, objects: list[dict[str, Any]], first_row: int) -> None:
        # A missing key may be a misspelt one, so unlike null it is no empty text.
        cells = [one.get(key, ...) for one in objects]
        for index, cell in enumerate(cells):
            if isinstance(cell, list | dict):
                self.nested[first_row + index] = cell
                cells[index] = ""
            elif not isinstance(cell, str):
                cells[index] = None if cell is ... else cell_text(cell)
        self.chunks.append(pa.array(cells, pa.large_string()))

    def whole(self) -> pa.ChunkedArray:
        texts = pa.chunked_array(self.chunks, pa.large_string())
        if not self.nested:
            return texts
        cells = [self.nested.get(row, text or None) for row, text in enumerate(texts.to_pylist())]
        try:
            return pa.chunked_array([pa.array(cells)])
        except pa.ArrowException:
            # Cells of several shapes have no common type.
            written = [
                json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell for cell in cells
            ]
            return pa.chunked_array([written], pa.large_string()).fill_null("")


def read_json(path: Path, stream: IO[bytes]) -> Table:
    lines = enumerate(text_lines(path, stream), start=1)
    number, line = next(((number, line) for number, line in lines if line.strip()), (1, ""))
    try:
        if line.lstrip().startswith("["):
            text = "\n" * (number - 1) + line + "".join(rest for _, rest in lines)
            return _table(path, _array_objects(path, text), "item")
        return _table(path, _line_objects(path, chain([(number, line)], lines)), "line")
    except UnicodeEncodeError as error:
        raise InputError(f"{path}: a text holds half of a surrogate pair, {error.object[error.start]!a}.") from error
    except RecursionError:
        raise InputError(f"{path}: its lists and objects are nested too deeply.") from None


def _table(path: Path, objects: _Objects, line_word: str) -> Table:
    columns: dict[str, _Column] = {}
    lines, size = array("q"), 0
    while batch := list(islice(objects, _BATCH_OBJECTS)):
        rows = [one for _, one in batch]
        for key in dict.fromkeys(chain.from_iterable(rows)):
            if key not in columns:
                columns[key] = _Column([pa.nulls(len(lines), pa.large_string())])
            if len(columns) > MAX_JSON_KEYS:
                raise InputError(f"{path}: has more different keys than the limit of {MAX_JSON_KEYS:,}.")
        for key, column in columns.items():
            column.extend(key, rows, len(lines))
            size += column.chunks[-1].nbytes
        lines.extend(number for number, _ in batch)
        check_size(path, rows=len(lines), size=size)
    if not columns:
        raise InputError(f"{path}: is empty.")
    table = Table(path, [], [], np.asarray(lines), line_word, is_json=True)
    return with_columns(table, [key.strip() for key in columns], [column.whole() for column in columns.values()])


def _array_objects(path: Path, text: str) -> _Objects:
    try:
        items = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: is not valid JSON ({_detail(error)}).") from error
    for number, item in enumerate(items, start=1):
        if not isinstance(item, dict):
            raise InputError(f"{path}, item {number}: is not an object. A JSON array needs one object for each row.")
        yield number, item


def _line_objects(path: Path, lines: Iterator[tuple[int, str]]) -> _Objects:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            item = _DECODER.decode(line)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {number}: {_ONE_OBJECT} ({_detail(error)}).") from error
        if not isinstance(item, dict):
            raise InputError(f"{path}, line {number}: {_ONE_OBJECT}.")
        yield number, item


def _detail(error: json.JSONDecodeError) -> str:
    return f"{error.msg}: character {error.colno}"
