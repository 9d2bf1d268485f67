"""The user's questions, verdicts and settings. All else in the index can be rebuilt from them."""

import json
import sqlite3
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...data.typed import LIST_SEPARATOR
from ...errors import InputError
from ...steps.progress import listed
from .question import Label, Question
from .segment import Rows

_COLUMNS = "id, text, body, created, url, duplicate_of, fields"
_AMONG = "IN (SELECT value FROM json_each(?))"
_LONGEST_FILTER_VALUE = 500
_MOST_MENU_VALUES = 200
_LABELS = """
    SELECT a.key, b.key, a.text, a.body, b.text, b.body, link.duplicate, link.is_verdict
    FROM (
        SELECT id AS first, duplicate_of AS second, 1 AS duplicate, 0 AS is_verdict
        FROM questions INDEXED BY marked WHERE duplicate_of != '' AND duplicate_of != id
        UNION ALL SELECT first, second, duplicate, 1 FROM verdicts
    ) AS link
    JOIN questions AS a ON a.id = link.first JOIN questions AS b ON b.id = link.second
    ORDER BY link.is_verdict, link.first, link.second
"""


class Position(NamedTuple):
    """A moment in the store's history: its last write with that write's stamp, its last key and its last removal."""

    write: int
    stamp: int
    key: int
    removal: int


class Store:
    """The queries, within one transaction of the `Database`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def count(self) -> int:
        return self._value("SELECT count(*) FROM questions")

    def position(self) -> Position:
        write, stamp = self._all("SELECT number, stamp FROM writes ORDER BY number DESC LIMIT 1")[0]
        key, removal = self._value("SELECT max(key) FROM questions"), self._value("SELECT max(number) FROM removals")
        return Position(write, stamp, key or 0, removal or 0)

    def has_passed(self, position: Position) -> bool:
        """False if the file has since been replaced, as by an older copy."""
        return self._value("SELECT stamp FROM writes WHERE number = ?", position.write) == position.stamp

    def put(self, questions: Iterable[Question]) -> int:
        """Add or replace by id, and return how many were new or changed."""
        changed = 0
        for question in questions:
            row = _as_row(question)
            stored = self._all(f"SELECT {_COLUMNS} FROM questions WHERE id = ?", question.id)
            if stored == [row]:
                continue
            if stored:
                self._all("DELETE FROM questions WHERE id = ?", question.id)
            key = self._connection.execute(f"INSERT INTO questions ({_COLUMNS}) VALUES (?,?,?,?,?,?,?)", row).lastrowid
            if question.fields:
                filters = [(name, item, key) for name, value in question.fields.items() for item in _items(value)]
                self._connection.executemany("INSERT OR IGNORE INTO filters VALUES (?, ?, ?)", filters)
            changed += 1
        return changed

    def append(self, questions: Iterable[Question]) -> int:
        """Add each text that is not here yet, with an id that no table of the user's is likely to have."""
        known = set(self._all("SELECT text, body FROM questions"))
        number = self._value("SELECT max(CAST(substr(id, 6) AS INTEGER)) FROM questions WHERE id GLOB 'auto-[0-9]*'")
        new = []
        for question in questions:
            if question.wording not in known:
                known.add(question.wording)
                new.append(replace(question, id=f"auto-{(number or 0) + len(new) + 1}"))
        return self.put(new)

    def delete(self, id: str) -> bool:
        self._all("DELETE FROM verdicts WHERE ? IN (first, second)", id)
        return self._connection.execute("DELETE FROM questions WHERE id = ?", (id,)).rowcount > 0

    def get(self, id: str) -> Question | None:
        return next(map(_as_question, self._all(f"SELECT {_COLUMNS} FROM questions WHERE id = ?", id)), None)

    def with_keys(self, keys: Sequence[int]) -> dict[int, Question]:
        """Those that still exist."""
        found = self._all(f"SELECT key, {_COLUMNS} FROM questions WHERE key {_AMONG}", json.dumps(keys))
        return {row[0]: _as_question(row[1:]) for row in found}

    def keys_after(self, key: int) -> np.ndarray:
        return self._keys("SELECT key FROM questions WHERE key > ? ORDER BY key", key)

    def removed_after(self, removal: int) -> np.ndarray:
        return self._keys("SELECT key FROM removals WHERE number > ?", removal)

    def rows(self, keys: np.ndarray) -> Rows:
        query = f"SELECT key, text, body, created FROM questions WHERE key {_AMONG} ORDER BY key"
        found = self._all(query, json.dumps(keys.tolist()))
        keys, created = np.array([row[0] for row in found], np.int64), np.array([row[3] for row in found], float)
        return Rows(keys, [row[1:3] for row in found], created)

    def keys_where(self, where: Mapping[str, Sequence[str]]) -> np.ndarray:
        """The questions that have, for each field, one of the given values."""
        by_field = []
        for name, values in where.items():
            if not self._value("SELECT 1 FROM filters WHERE name = ? LIMIT 1", name):
                names = [found for (found,) in self._all("SELECT DISTINCT name FROM filters")]
                raise InputError(f"No question has the field {name[:40]!r}. Their fields: {listed(names)}.")
            by_field.append(np.concatenate([self._keys_with(name, value) for value in values]))
        return _common(by_field)

    def _keys_with(self, name: str, value: str) -> np.ndarray:
        query = "SELECT key FROM filters WHERE name = ? AND value = ?"
        return _common([self._keys(query, name, item) for item in _items(value) or [value]])

    def field_values(self) -> dict[str, dict[str, int]]:
        """How many questions have each value, commonest first, for the fields with few enough values for a menu."""
        query = "SELECT value, count(*) FROM filters WHERE name = ? GROUP BY value LIMIT ?"
        menu = {}
        for (name,) in self._all("SELECT DISTINCT name FROM filters"):
            counts = self._all(query, name, _MOST_MENU_VALUES + 1)
            if len(counts) <= _MOST_MENU_VALUES:
                menu[name] = dict(sorted(counts, key=lambda pair: -pair[1]))
        return menu

    def judge(self, first: str, second: str, duplicate: bool | None) -> None:
        """None takes an earlier verdict back."""
        pair = sorted([first, second])
        self._all("DELETE FROM verdicts WHERE first = ? AND second = ?", *pair)
        if duplicate is not None:
            self._all("INSERT INTO verdicts VALUES (?, ?, ?)", *pair, duplicate)

    def verdicts(self) -> list[tuple[str, str, bool]]:
        found = self._all("SELECT first, second, duplicate FROM verdicts ORDER BY rowid")
        return [(first, second, bool(duplicate)) for first, second, duplicate in found]

    def labels(self) -> list[Label]:
        """The marks in `duplicate_of` and the verdicts. A verdict overrules a mark."""
        labels = {}
        for first, second, title, body, other_title, other_body, duplicate, is_verdict in self._all(_LABELS):
            wordings = (title, body), (other_title, other_body)
            labels[frozenset([first, second])] = Label((first, second), wordings, bool(duplicate), bool(is_verdict))
        return list(labels.values())

    def setting(self, name: str) -> str | None:
        return self._value("SELECT value FROM settings WHERE name = ?", name)

    def set(self, name: str, value: str) -> None:
        self._all("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def _all(self, query: str, *parameters: object) -> list[Any]:
        return self._connection.execute(query, parameters).fetchall()

    def _value(self, query: str, *parameters: object) -> Any:
        found = self._all(query, *parameters)
        return found[0][0] if found else None

    def _keys(self, query: str, *parameters: object) -> np.ndarray:
        return np.fromiter((key for (key,) in self._connection.execute(query, parameters)), np.int64)


def _as_row(question: Question) -> tuple[Any, ...]:
    fields = json.dumps(dict(question.fields), ensure_ascii=False) if question.fields else "{}"
    return question.id, *question.wording, question.created, question.url, question.duplicate_of, fields


def _as_question(row: Sequence[Any]) -> Question:
    id, title, body, created, url, duplicate_of, fields = row
    return Question(
        id, title, body=body, created=created, url=url, duplicate_of=duplicate_of, fields=json.loads(fields)
    )


def _items(value: str) -> list[str]:
    """A field such as `labels` holds a list, and a filter may ask for any one item."""
    items = [item.strip() for item in unicodedata.normalize("NFC", value).split(LIST_SEPARATOR)]
    return [item for item in items if 0 < len(item) <= _LONGEST_FILTER_VALUE]


def _common(key_lists: Sequence[np.ndarray]) -> np.ndarray:
    common = key_lists[0]
    for keys in key_lists[1:]:
        common = common[np.isin(common, keys)]
    return common
