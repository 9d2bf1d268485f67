"""A pretrained encoder's vectors. They are slow to compute, so they are kept, and an interrupted command resumes."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

import xxhash

from ...errors import RunError
from ...steps.files import remove
from .folder import SearchFolder

_WAIT_SECONDS = 120
_NO_DAMAGE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY")


class VectorCache:
    def __init__(self, folder: SearchFolder, model: str) -> None:
        """`model` changes whenever the vectors would."""
        self._folder, self._seed = folder, xxhash.xxh3_64_intdigest(model.encode())

    def get(self, texts: list[str]) -> dict[str, bytes]:
        """The vectors that are here and whole."""
        if not self._folder.vector_cache.exists():
            return {}
        wanted, found = {self._hash(text.encode()): text for text in texts}, {}
        with self._opened() as connection:
            query = "SELECT text, vector, seal FROM vectors WHERE text IN (SELECT value FROM json_each(?))"
            for text, vector, seal in connection.execute(query, (json.dumps(list(wanted)),)):
                if isinstance(vector, bytes) and seal == text ^ self._hash(vector):
                    found[wanted[text]] = vector
        return found

    def put(self, vectors: Mapping[str, bytes]) -> None:
        if not self._folder.is_writable:
            return
        self._folder.create()
        hashed = [(self._hash(text.encode()), vector) for text, vector in vectors.items()]
        with self._opened() as connection, connection:
            connection.execute("PRAGMA synchronous = OFF")
            rows = [(text, vector, text ^ self._hash(vector)) for text, vector in hashed]
            connection.execute("CREATE TABLE IF NOT EXISTS vectors (text INTEGER, vector BLOB, seal INTEGER)")
            connection.execute("CREATE UNIQUE INDEX IF NOT EXISTS by_text ON vectors (text)")
            connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def _hash(self, content: bytes) -> int:
        return xxhash.xxh3_64_intdigest(content, self._seed) - 2**63

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """A damaged cache is dropped."""
        path = self._folder.vector_cache
        with closing(sqlite3.connect(path, _WAIT_SECONDS)) as connection:
            try:
                yield connection
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorname", "").startswith(_NO_DAMAGE):
                    raise RunError(f"cannot write {path}: {error}. No question is lost. Run this again.") from error
                if self._folder.is_writable:
                    remove(path)
