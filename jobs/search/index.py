"""Finding a question's duplicates among the indexed ones."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ...data.frames import as_file
from ...data.texts import as_texts, checked_count
from ...errors import InputError
from ...steps.progress import Progress
from .checks import (
    Date,
    Where,
    checked_date,
    checked_fields,
    checked_id,
    checked_where,
    checked_wording,
    optional_text,
    questions_of,
    read_export,
)
from .database import Database
from .encoding import AUTO, checked_encoder
from .finder import Finder
from .folder import SearchFolder
from .mirror import Mirror
from .question import Match, Question
from .review import Queue, review_queue
from .store import Store

if TYPE_CHECKING:
    from pandas import DataFrame


class Index:
    """Threads may share one, and several processes may use a work folder at once."""

    def __init__(
        self, work: str | Path = "work", *, encoder: str | None = None, progress: Progress | None = None
    ) -> None:
        """`encoder` is as in `index`, and is kept for later commands."""
        self._folder, self._lock = SearchFolder(work, progress or Progress()), RLock()
        self._database = Database(self._folder.questions)
        self._mirror: Mirror | None = Mirror(self._folder, self._database)
        encoder = encoder and checked_encoder(encoder, self._folder)
        if not self._folder.questions.exists():
            self._folder.create()
            with self._folder.building():
                if not self._folder.questions.exists():
                    self._database.create({"encoder": encoder or AUTO})
        self._database.check()
        with self._reading() as store:
            is_other_encoder = encoder and encoder != store.setting("encoder")
        if encoder and is_other_encoder:
            with self._writing() as store:
                store.set("encoder", encoder)

    def __len__(self) -> int:
        with self._reading() as store:
            return store.count()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._mirror = None

    def add(self, texts: Iterable[str], ids: Iterable[str | int] | None = None) -> int:
        """Many questions at once, less the blank ones. Without ids, new texts are numbered.

        Returns how many were new or changed.
        """
        import pandas as pd

        columns = {"question": as_texts(texts).to_pylist()}
        if ids is not None:
            columns["id"] = [None if pd.isna(id) else str(id) for id in ids]
            if len(columns["id"]) != len(columns["question"]):
                raise InputError(f"{len(columns['question']):,} texts came with {len(columns['id']):,} ids.")
        if not any(columns["question"]):
            return 0
        with as_file(pd.DataFrame(columns), "questions") as path:
            records = read_export(path, list(columns), Progress())
        return self._add(list(questions_of(records)))

    def put(
        self,
        id: str | int,
        question: str,
        *,
        body: str = "",
        created: Date | None = None,
        url: str = "",
        duplicate_of: str | int | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> bool:
        """Add or replace one. Returns whether its id is new."""
        title, body = checked_wording(question, body)
        new = Question(
            checked_id(id),
            title,
            body=body,
            created=checked_date(created),
            url=optional_text(url, "url"),
            duplicate_of="" if duplicate_of is None or duplicate_of == "" else checked_id(duplicate_of),
            fields=checked_fields(fields),
        )
        with self._writing() as store:
            is_new = store.get(new.id) is None
            store.put([new])
        return is_new

    def get(self, id: str | int) -> Question | None:
        with self._reading() as store:
            return store.get(checked_id(id))

    def delete(self, id: str | int) -> bool:
        """Returns whether it was there. Its verdicts go with it."""
        with self._writing() as store:
            return store.delete(checked_id(id))

    def search(
        self, text: str, top: int = 10, *, body: str = "", where: Where | None = None, before: Date | None = None
    ) -> list[Match]:
        """The `top` likeliest duplicates, best first, however unlikely they are."""
        query, top = checked_wording(text, body), checked_count(top)
        wanted, moment = checked_where(where), checked_date(before)
        finder = self._finder()
        allowed = self._passing(finder, wanted)
        if moment is not None:
            allowed = allowed & ~(finder.collection.created >= moment)
        return finder.search(query, time.time() if moment is None else moment, allowed, top)

    def warm_up(self) -> None:
        """Load and compile what the first search would wait for."""
        self._finder().judge.warm_up()
        self.search("how now")

    def judge(self, first: str | int, second: str | int, duplicate: bool | None) -> None:
        """Record whether two indexed questions are duplicates, or with None take that verdict back."""
        first, second = checked_id(first), checked_id(second)
        if first == second:
            raise InputError("A verdict is on two different questions.")
        if duplicate not in (True, False, None):
            raise InputError(f"A verdict is True, False or None, not {duplicate!r}.")
        with self._writing() as store:
            for id in (first, second):
                if not store.get(id):
                    raise InputError(f"No question has the id {id!r}.")
            store.judge(first, second, duplicate if duplicate is None else bool(duplicate))

    def verdicts(self) -> list[tuple[str, str, bool]]:
        """Two ids and whether they are duplicates, oldest first."""
        with self._reading() as store:
            return store.verdicts()

    def review(self, top: int = 10, *, where: Where | None = None, after: int | None = None) -> Queue:
        """Pairs that wait for a verdict, newest first. `after` is an earlier answer's `next`."""
        finder = self._finder()
        return review_queue(finder, self._passing(finder, checked_where(where)), checked_count(top), after)

    def field_values(self) -> dict[str, dict[str, int]]:
        """For each field with up to 200 values, how many questions have each."""
        with self._reading() as store:
            return store.field_values()

    def _add(self, questions: list[Question]) -> int:
        # The folder's lock tells other processes that a snapshot with these questions is on its way.
        with self._lock, self._folder.building():
            with self._writing() as store:
                changed = store.put(questions) if questions[0].id else store.append(questions)
            self._finder(save=True)
        return changed

    def _passing(self, finder: Finder, where: Mapping[str, Sequence[str]]) -> np.ndarray:
        collection = finder.collection
        if not where or not collection.is_present.any():
            return collection.is_present
        with self._reading() as store:
            return collection.is_present & np.isin(collection.keys, store.keys_where(where))

    def _finder(self, *, save: bool = False) -> Finder:
        with self._lock:
            return self._open_mirror().finder(save=save)

    def _open_mirror(self) -> Mirror:
        if not self._mirror:
            raise InputError("This Index is closed. Open another with qastack.Index(work).")
        return self._mirror

    @contextmanager
    def _reading(self) -> Iterator[Store]:
        self._open_mirror()
        with self._database.reading() as connection:
            yield Store(connection)

    @contextmanager
    def _writing(self) -> Iterator[Store]:
        self._open_mirror()
        with self._database.writing() as connection:
            yield Store(connection)


def index(
    questions: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    columns: str | Sequence[str | int] | None = None,
    encoder: str | None = None,
    progress: Progress | None = None,
) -> int:
    """Add questions or tickets to the search index, or replace those with the same ids.

    No training is needed. A column duplicate_of teaches the search what your duplicates look like.

    Args:
        questions: an export or a table with id and question, or a .txt file with one on each line
        columns (TEXT[,ID]): where they are not obvious; also ROLE=COLUMN, as in body=Details,created=Opened
        encoder (NAME): a model on Hugging Face or in a folder, none for no download, or auto; it is remembered
    """
    progress = progress or Progress()
    with as_file(questions, "questions") as path:
        given = list(questions_of(read_export(path, columns, progress)))
    with Index(work, encoder=encoder, progress=progress) as opened:
        before = len(opened)
        changed = opened._add(given)
        progress.say(f"New: {len(opened) - before:,}. Replaced, by id: {changed - len(opened) + before:,}")
        return len(opened)


def search(
    text: str,
    *,
    work: str | Path = "work",
    top: int = 10,
    body: str = "",
    where: Mapping[str, Any] | Sequence[str] | None = None,
    before: Date | None = None,
    progress: Progress | None = None,
) -> list[Match]:
    """Find a question's duplicates among the indexed ones.

    Args:
        text: the question, or a ticket's title
        top (N): how many to find
        body (TEXT): the rest of the ticket
        where (NAME=VALUE): only questions with this value in that field; may be repeated
        before (DATE): only earlier questions, as if it were that date
    """
    folder = SearchFolder(work, progress or Progress())
    if not folder.questions.exists():
        raise InputError(f"{folder.work.folder} holds no questions yet. Add some with `qastack index`.")
    with Index(work, progress=progress) as opened:
        return opened.search(text, top, body=body, where=where, before=before)
