"""The indexed questions, in SQLite. This is the user's data; all else in the index can be rebuilt from it."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ...errors import InputError, RunError

FORMAT = 1
# A key is never used twice, and a changed question gets a new one. So whoever knows the last key and the last
# removal that they saw can catch up.
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS questions (
    key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE NOT NULL, text TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS removals (number INTEGER PRIMARY KEY AUTOINCREMENT, key INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS identity AS SELECT lower(hex(randomblob(8))) AS value;
CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON questions BEGIN INSERT INTO removals (key) VALUES (old.key); END;
PRAGMA user_version = {FORMAT};
"""
_WAIT_SECONDS = 120


class Questions:
    """A write is on disk when its call returns. One thread at a time may use this."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained():
            self._database = sqlite3.connect(path, _WAIT_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False)
            version = self._value("PRAGMA user_version")
            if version > FORMAT:
                raise InputError(
                    f"{path} has format {version}, and this qastack reads up to {FORMAT}. Upgrade qastack."
                )
            if not version:
                self._database.executescript(f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {_SCHEMA} COMMIT;")
            self._database.execute("PRAGMA synchronous = FULL")
            (self.identity,) = self._database.execute("SELECT value FROM identity").fetchone()

    def __len__(self) -> int:
        return self._value("SELECT count(*) FROM questions")

    def close(self) -> None:
        self._database.close()

    def put(self, questions: Sequence[tuple[str, str]]) -> int:
        """Add or replace by id, and return how many were new or changed."""
        with self._explained(), self._database as database:
            database.executemany("DELETE FROM questions WHERE id = ? AND text != ?", questions)
            return database.executemany("INSERT OR IGNORE INTO questions (id, text) VALUES (?, ?)", questions).rowcount

    def append(self, texts: Iterable[str]) -> int:
        """Add those that are not here yet, with ids that no table of the user's is likely to have."""
        with self._explained(), self._database as database:
            database.execute("BEGIN IMMEDIATE")
            rows = database.execute("SELECT id, text FROM questions").fetchall()
            numbers = [int(found[1]) for id, _ in rows if (found := re.fullmatch(r"auto-(\d+)", id))]
            known = {text for _, text in rows}
            unknown = enumerate((text for text in texts if text not in known), max(numbers, default=0) + 1)
            new = [(f"auto-{number}", text) for number, text in unknown]
            return database.executemany("INSERT INTO questions (id, text) VALUES (?, ?)", new).rowcount

    def delete(self, id: str) -> bool:
        with self._explained(), self._database as database:
            return database.execute("DELETE FROM questions WHERE id = ?", (id,)).rowcount > 0

    def key_of(self, id: str) -> int:
        return self._value("SELECT max(key) FROM questions WHERE id = ?", id)

    def with_keys(self, keys: Sequence[int]) -> list[tuple[int, str, str]]:
        """The key, id and text of those that still exist."""
        query = "SELECT key, id, text FROM questions WHERE key IN (SELECT value FROM json_each(?)) ORDER BY key"
        return self._database.execute(query, (json.dumps(keys),)).fetchall()

    def after(self, key: int, most: int) -> list[tuple[int, str]]:
        query = "SELECT key, text FROM questions WHERE key > ? ORDER BY key LIMIT ?"
        return self._database.execute(query, (key, most)).fetchall()

    def count_after(self, key: int) -> int:
        return self._value("SELECT count(*) FROM questions WHERE key > ?", key)

    def removals_after(self, number: int) -> list[tuple[int, int]]:
        query = "SELECT number, key FROM removals WHERE number > ? ORDER BY number"
        return self._database.execute(query, (number,)).fetchall()

    def _value(self, query: str, *parameters: object) -> int:
        return self._database.execute(query, parameters).fetchone()[0] or 0

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise RunError(f"{self._path}: {error}. Nothing was changed.") from error
