"""The file questions.sqlite: its tables, their upgrades, and transactions with clear errors."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from ...errors import InputError, RunError
from ...steps.files import replacing

# Each entry leads to the next format.
# A key is never used twice, and a changed question gets a new one. So whoever knows the last key and the last removal
# that they saw can catch up. Each write also adds a random stamp, which tells a restored copy's history from ours.
_UPGRADES = (
    (
        "CREATE TABLE questions (key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE NOT NULL, text TEXT NOT NULL)",
        "CREATE TABLE removals (number INTEGER PRIMARY KEY AUTOINCREMENT, key INTEGER NOT NULL)",
        "CREATE TRIGGER removed AFTER DELETE ON questions BEGIN INSERT INTO removals (key) VALUES (old.key); END",
    ),
    (
        "DROP TABLE IF EXISTS identity",
        "ALTER TABLE questions ADD body TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE questions ADD created REAL",
        "ALTER TABLE questions ADD url TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE questions ADD duplicate_of TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE questions ADD fields TEXT NOT NULL DEFAULT '{}'",
        "CREATE INDEX marked ON questions (duplicate_of) WHERE duplicate_of != ''",
        "CREATE TABLE filters (name TEXT COLLATE NOCASE, value TEXT COLLATE NOCASE, key INTEGER,"
        " PRIMARY KEY (name, value, key)) WITHOUT ROWID",
        "CREATE INDEX filters_by_key ON filters (key)",
        "CREATE TRIGGER unfiltered AFTER DELETE ON questions BEGIN DELETE FROM filters WHERE key = old.key; END",
        "CREATE TABLE verdicts (first TEXT, second TEXT, duplicate INTEGER NOT NULL, PRIMARY KEY (first, second))",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE writes (number INTEGER PRIMARY KEY AUTOINCREMENT, stamp INTEGER NOT NULL DEFAULT (random()))",
    ),
)
FORMAT = len(_UPGRADES)
_WAIT_SECONDS = 120
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


class Database:
    """Each transaction opens the file anew. So threads may share this, and a restored copy is seen at once."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def create(self, settings: Mapping[str, str]) -> None:
        """The file appears whole or not at all, so an empty one is always damage."""
        with replacing(self.path) as temporary, self._explained(), closing(sqlite3.connect(temporary)) as connection:
            connection.execute("BEGIN")
            _upgrade(connection)
            with connection:
                connection.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())

    def check(self) -> None:
        with self.reading() as connection:
            (state,) = connection.execute("PRAGMA quick_check(1)").fetchone()
        if state != "ok":
            raise self._damaged(state.splitlines()[-1])

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """All that is read in the block is from one moment."""
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block or none of it. With SQLite's rollback journal, the one file then holds the change."""
        with self._explained(" Nothing was changed."), closing(self._connect()) as connection:
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            if connection.total_changes:
                connection.execute("INSERT INTO writes DEFAULT VALUES")
            connection.commit()

    def _connect(self) -> sqlite3.Connection:
        if not self.path.exists():
            raise self._damaged("it is missing")
        connection = sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None)
        try:
            found = _format_of(connection)
            if not found:
                raise self._damaged("it is empty")
            if found > FORMAT:
                raise InputError(
                    f"{self.path} has format {found}, and this qastack reads up to {FORMAT}. Upgrade qastack."
                )
            if found < FORMAT:
                # Format 1 kept recent writes in a second file. Leaving that mode moves them into this one.
                connection.execute("PRAGMA journal_mode = DELETE")
                connection.execute("BEGIN IMMEDIATE")
                _upgrade(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _damaged(self, sign: object) -> InputError:
        return InputError(
            f"{self.path} is damaged ({sign}). Restore it from a copy, or delete it and index the questions again."
        )

    @contextmanager
    def _explained(self, outcome: str = "") -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").startswith(_DAMAGE):
                raise self._damaged(error) from error
            raise RunError(f"{self.path}: {error}.{outcome}") from error


def _format_of(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def _upgrade(connection: sqlite3.Connection) -> None:
    for statements in _UPGRADES[_format_of(connection) :]:
        for statement in statements:
            connection.execute(statement)
    connection.execute("INSERT INTO writes DEFAULT VALUES")
    connection.execute(f"PRAGMA user_version = {FORMAT}")
    connection.commit()
