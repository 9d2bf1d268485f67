"""Questions, dates and filters as users give them, checked and in the form that is stored."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from math import isnan
from pathlib import Path
from typing import Any

from ...data.dates import parse_date
from ...data.flags import as_flag
from ...data.limits import MAX_QUERY_CHARACTERS
from ...data.records import Records, read_records
from ...data.texts import as_texts, checked_text
from ...data.typed import LIST_SEPARATOR
from ...errors import InputError
from ...steps.progress import Progress
from .question import Question, Wording

MOST_ID_CHARACTERS = 500
_MOST_FIELDS = 1000

Date = str | float | date
Where = Mapping[str, Any] | Sequence[str]
"""A value or a list of values for each field, or texts of the form NAME=VALUE."""


def checked_id(id: str | int) -> str:
    return checked_text(str(id), "id", MOST_ID_CHARACTERS)


def optional_text(text: str | None, role: str) -> str:
    (trimmed,) = as_texts([text]).to_pylist()
    return trimmed and checked_text(trimmed, role, MAX_QUERY_CHARACTERS)


def checked_wording(title: str, body: str | None) -> Wording:
    """One of the two may be empty."""
    body = optional_text(body, "body")
    return optional_text(title, "question") if body else checked_text(title, "question"), body


def checked_date(moment: Date | None) -> float | None:
    if moment is None or moment == "":
        return None
    return parse_date(moment.isoformat() if isinstance(moment, date) else str(moment))


def checked_fields(fields: Mapping[str, Any] | None) -> dict[str, str]:
    if len(fields or {}) > _MOST_FIELDS:
        raise InputError(f"A question may have up to {_MOST_FIELDS:,} fields.")
    joined = {name: LIST_SEPARATOR.join(_values(value)) for name, value in (fields or {}).items()}
    return {checked_text(name, "field's name", MOST_ID_CHARACTERS): value for name, value in joined.items() if value}


def checked_where(where: Where | None) -> dict[str, list[str]]:
    if isinstance(where, Mapping):
        conditions = [(name, value) for name, values in where.items() for value in _values(values) or [""]]
    else:
        conditions = [_condition(text) for text in ([where] if isinstance(where, str) else where or [])]
    wanted: dict[str, list[str]] = {}
    for name, value in conditions:
        name = checked_text(name, "filter's field")
        wanted.setdefault(name.lower() if name.isascii() else name, []).append(checked_text(value, "filter's value"))
    return wanted


def _condition(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"A filter reads NAME=VALUE, not {text[:40]!r}.")
    return name, value


def _values(value: Any) -> list[str]:
    items = value if isinstance(value, list | tuple | set) else [value]
    texts = [str(item).lower() if isinstance(item, bool) else str(item) for item in items if item is not None]
    return [optional_text(text, "field's value") for text in texts]


def read_export(path: Path, columns: str | Sequence[str | int] | None, progress: Progress) -> Records:
    records = read_records(path, as_flag(columns))
    progress.say(records.understood)
    return records


def wordings_of(records: Records) -> list[Wording]:
    return list(zip(records.titles.to_pylist(), records.bodies.to_pylist(), strict=True))


def questions_of(records: Records) -> Iterable[Question]:
    """Those with a text. Without a column of ids, each id is empty."""
    blank = [""] * len(records)
    ids, marks = (blank if column is None else column.to_pylist() for column in (records.ids, records.duplicate_of))
    fields = {name: cells.to_pylist() for name, cells in records.fields.items()}
    parts = zip(ids, wordings_of(records), records.created.tolist(), records.urls.to_pylist(), marks, strict=True)
    for row, (id, (title, body), created, url, mark) in enumerate(parts):
        if len(id) > MOST_ID_CHARACTERS:
            raise records.table.error(f"the id is longer than the limit of {MOST_ID_CHARACTERS} characters.", row)
        if title or body:
            own = {name: cells[row] for name, cells in fields.items() if cells[row]}
            moment = None if isnan(created) else created
            yield Question(id, title, body=body, created=moment, url=url, duplicate_of=mark, fields=own)
