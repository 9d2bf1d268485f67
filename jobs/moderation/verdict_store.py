"""The file verdicts.sqlite: the posts that wait for a reviewer, the verdicts, and the user's examples."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import InputError, RunError
from .actions import REVIEW
from .posts import draws, posts_from_rows

SPOT_CHECK_SHARE = 0.01
"""Of all scored posts, whatever their action. Only such random posts can show what the model misses."""

_FORMAT = 1
_TABLES = f"""
CREATE TABLE posts (
    arrival INTEGER PRIMARY KEY AUTOINCREMENT, key INTEGER UNIQUE NOT NULL, post TEXT NOT NULL,
    probability REAL, action TEXT, is_spot_check INTEGER NOT NULL DEFAULT 0, bad INTEGER
);
CREATE INDEX waiting ON posts (action, probability) WHERE bad IS NULL;
CREATE INDEX spot_checks ON posts (bad, arrival) WHERE is_spot_check;
CREATE INDEX judged ON posts (bad) WHERE bad IS NOT NULL;
CREATE TABLE ids (key INTEGER, id TEXT, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE examples (text TEXT PRIMARY KEY);
PRAGMA user_version = {_FORMAT};
"""
_WAIT_SECONDS = 60

Row = dict[str, Any]


class VerdictStore:
    """Each transaction opens the file anew, so threads and processes may share it. The first write creates it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "verdicts.sqlite"

    def hold(self, posts: pa.Table, probabilities: np.ndarray, actions: np.ndarray, ids: pa.Array | None) -> None:
        """Keep the posts that need review, and the spot checks. A post that has a verdict stays as it is."""
        lots = draws(posts["key"].to_numpy())
        is_spot_check = lots < SPOT_CHECK_SHARE
        rows = np.flatnonzero(is_spot_check | (actions == REVIEW))
        if not len(rows):
            return
        # Spot checks are shown in order of arrival, which must not be that of a file sorted by label.
        rows = rows[np.argsort(lots[rows])]
        held = posts.take(rows).to_pylist()
        keys = [post["key"] for post in held]
        scored = (values[rows].tolist() for values in (probabilities, actions, is_spot_check))
        with self._transaction(writes=True) as database:
            database.executemany(
                "INSERT INTO posts (key, post, probability, action, is_spot_check) VALUES (?, ?, ?, ?, ?) "
                "ON CONFLICT (key) DO UPDATE SET probability = excluded.probability "
                "WHERE bad IS NULL AND action = excluded.action",
                zip(keys, map(json.dumps, held), *scored, strict=True),
            )
            named = [] if ids is None else zip(keys, ids.take(rows).to_pylist(), strict=True)
            database.executemany("INSERT OR IGNORE INTO ids VALUES (?, ?)", (pair for pair in named if pair[1]))

    def judge(self, key: int, bad: bool | None, post: Row | None = None) -> bool:
        """None takes a verdict back. `post` is needed if it was never held. False if there is no such post."""
        with self._transaction(writes=True) as database:
            if post:
                database.execute("INSERT OR IGNORE INTO posts (key, post) VALUES (?, ?)", (key, json.dumps(post)))
            return bool(database.execute("UPDATE posts SET bad = ? WHERE key = ?", (bad, key)).rowcount)

    def add_examples(self, texts: Sequence[str]) -> None:
        with self._transaction(writes=True) as database:
            database.executemany("INSERT OR IGNORE INTO examples VALUES (?)", zip(texts))

    def examples(self) -> list[str]:
        return [text for (text,) in self._select("SELECT text FROM examples ORDER BY text")]

    def worst(self, count: int) -> list[Row]:
        return self._posts("bad IS NULL AND action = ? ORDER BY probability DESC LIMIT ?", REVIEW, count)

    def spot_checks(self, count: int) -> list[Row]:
        return self._posts("bad IS NULL AND is_spot_check ORDER BY arrival LIMIT ?", count)

    def judged(self) -> list[Row]:
        return self._posts("bad IS NOT NULL ORDER BY key")

    def unjudged(self, keys: list[str]) -> list[str]:
        judged = "SELECT key FROM posts WHERE bad IS NOT NULL AND key IN (SELECT CAST(value AS INT) FROM json_each(?))"
        found = {str(key) for (key,) in self._select(judged, json.dumps(keys))}
        return [key for key in keys if key not in found]

    def verdicts(self) -> pa.Table | None:
        """The judged posts, with a column `label`."""
        if not (rows := self.judged()):
            return None
        labels = pa.array([row["bad"] for row in rows], pa.float64())
        return posts_from_rows([row["post"] for row in rows]).append_column("label", labels)

    def counts(self) -> dict[str, int]:
        ((waiting, judged),) = self._select(
            "SELECT (SELECT count(*) FROM posts WHERE bad IS NULL AND (action = ? OR is_spot_check)),"
            " (SELECT count(*) FROM posts WHERE bad IS NOT NULL)",
            REVIEW,
        ) or [(0, 0)]
        return {"waiting": waiting, "judged": judged}

    def bad_spot_checks(self) -> list[str]:
        """Their actions. One that was judged ahead of its turn was picked for its score, so it does not count yet."""
        next_turn = "SELECT min(arrival) FROM posts WHERE is_spot_check AND bad IS NULL"
        query = f"SELECT action FROM posts WHERE is_spot_check AND bad = 1 AND arrival < ifnull(({next_turn}), 9e18)"
        return [action for (action,) in self._select(query)]

    def _posts(self, condition: str, *values: Any) -> list[Row]:
        ids = "SELECT json_group_array(id) FROM ids WHERE ids.key = posts.key"
        found = self._select(f"SELECT post, ({ids}), probability, action, bad FROM posts WHERE {condition}", *values)
        return [
            {"post": json.loads(post), "ids": json.loads(ids), "probability": probability, "action": action, "bad": bad}
            for post, ids, probability, action, bad in found
        ]

    def _select(self, query: str, *values: Any) -> list[Any]:
        if not self.path.exists() or not self.path.stat().st_size:
            return []
        with self._transaction(writes=False) as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None)) as database:
                database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                (found,) = database.execute("PRAGMA user_version").fetchone()
                if found > _FORMAT:
                    raise InputError(f"{self.path} has format {found}, and this qastack reads {_FORMAT}. Upgrade it.")
                for statement in _TABLES.split(";") if not found else ():
                    database.execute(statement)
                yield database
                database.commit()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                raise InputError(f"{self.path} is damaged ({error}). Restore it from a copy, or delete it.") from error
            raise RunError(f"{self.path}: {error}. Nothing was changed.") from error
