"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .grid import cell_text, collect_columns
from .opening import text_lines
from .table import Table

# Numbers stay text, so that an id such as 1e5 comes back as typed.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)
_HEAD_RECORDS = 1000
_ONE_OBJECT = "JSON Lines needs one whole object on each line"


def read_json_lines(path: Path, stream: IO[bytes]) -> Table:
    records = _records(path, stream)
    head = list(islice(records, _HEAD_RECORDS))
    if not head:
        raise InputError(f"{path}: is empty.")
    keys = list(dict.fromkeys(key for _, record in head for key in record))
    # A missing key may be a misspelt one, so unlike null it is no empty text.
    rows = (
        (line, [cell_text(record[key]) if key in record else None for key in keys])
        for line, record in chain(head, records)
    )
    try:
        columns, lines = collect_columns(path, rows, len(keys))
    except UnicodeEncodeError as error:
        raise InputError(f"{path}: a text holds half of a surrogate pair, {error.object[error.start]!a}.") from error
    return Table(path, [key.strip() for key in keys], columns, lines)


def _records(path: Path, stream: IO[bytes]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(text_lines(path, stream), start=1):
        if not line.strip():
            continue
        try:
            record = _DECODER.decode(line)
        except json.JSONDecodeError as error:
            detail = f"{error.msg}: character {error.pos + 1}"
            raise InputError(f"{path}, line {number}: {_ONE_OBJECT} ({detail}).") from error
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {number}: {_ONE_OBJECT}.")
        yield number, record
