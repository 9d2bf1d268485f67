"""The stored questions in searchable form, kept in step with every process's writes."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...errors import RunError
from .collection import Collection
from .database import Database
from .encoding import Encoding
from .finder import Finder
from .folder import SearchFolder
from .judge import Judge
from .pairs import key_pairs
from .question import Label, Question
from .ranking import ranking_weights
from .sealed import load_sealed, save_sealed
from .segment import Segment
from .snapshot import Snapshot
from .store import Position, Store

# More changes than this go into the snapshot, instead of being taken in by each process that opens it.
_MOST_RECENT = 1000
# The profile is fitted again once this share of the questions has changed. Likewise the weights, for the marks.
_REFIT_SHARE, _RELEARN_SHARE = 0.25, 0.1
_TAKEN_WHILE_WAITING = 100


class Mirror:
    """A snapshot, and in memory the changes since. One thread at a time may use this."""

    def __init__(self, folder: SearchFolder, database: Database) -> None:
        self._folder, self._database = folder, database
        self._encoding: Encoding | None = None
        self._snapshot: Snapshot | None = None
        self._recent: Segment | None = None
        self._position: Position | None = None
        self._file_stamp: object = None
        self._is_behind = False
        self._finder: Finder | None = None
        self._labels: list[Label] = []
        self._weights_learnt_from: tuple[str, int] = "", 0

    def finder(self, *, save: bool = False) -> Finder:
        """For the store as it is now. With `save`, the snapshot is brought up to date too."""
        with self._database.reading() as connection:
            position = Store(connection).position()
        is_current = position == self._position and self._file_stamp == self._folder.snapshot_stamp()
        if save or self._is_behind or not (self._finder and is_current):
            self._finder = self._caught_up(save)
        return self._finder

    def _caught_up(self, save: bool) -> Finder:
        self._drop_what_is_void()
        self._load_if_changed()
        is_due = save or not self._snapshot or self._changes() > min(_MOST_RECENT, self._refit_changes())
        # Another command's large addition shows once that command has written the snapshot.
        self._is_behind = is_due and not save and bool(self._snapshot) and self._folder.is_being_built()
        if is_due and not self._is_behind:
            with self._folder.building():
                self._load_if_changed()
                self._update_snapshot(save)
        return self._assembled()

    def _drop_what_is_void(self) -> None:
        """After a change of encoder, or when another file has taken the store's place."""
        with self._database.reading() as connection:
            store = Store(connection)
            setting = store.setting("encoder")
            is_same_history = self._position is not None and store.has_passed(self._position)
        if not self._encoding or self._encoding.setting != setting:
            self._encoding = Encoding(self._folder, setting)
        elif is_same_history:
            return
        self._snapshot = self._recent = self._file_stamp = None

    def _load_if_changed(self) -> None:
        assert self._encoding
        stamp = self._folder.snapshot_stamp()
        if stamp == self._file_stamp:
            return
        loaded, self._file_stamp = Snapshot.load(self._folder.snapshot, self._encoding), stamp
        with self._database.reading() as connection:
            if loaded and Store(connection).has_passed(loaded.position):
                self._snapshot, self._recent = loaded, None

    def _changes(self) -> int:
        assert self._snapshot
        with self._database.reading() as connection:
            store, since = Store(connection), self._snapshot.position
            return len(store.keys_after(since.key)) + len(store.removed_after(since.removal))

    def _refit_changes(self) -> float:
        assert self._snapshot
        return _REFIT_SHARE * self._snapshot.profile.size - self._snapshot.changes

    def _update_snapshot(self, must_save: bool) -> None:
        assert self._encoding
        if self._snapshot and not self._changes():
            return
        if self._snapshot and self._changes() <= self._refit_changes():
            position, recent, removed, _ = self._take_in()
            self._snapshot = self._snapshot.extended(recent, removed, position)
        else:
            with self._database.reading() as connection:
                store = Store(connection)
                position, rows = store.position(), store.rows(store.keys_after(0))
            self._snapshot = Snapshot.fit(rows, position, self._encoding)
        self._recent, self._position = None, position
        # A process that began before the last run keeps its model, and leaves the file to those with the new one.
        if self._folder.is_writable and not self._encoding.is_outdated():
            with suppress(*(() if must_save else (RunError,))):
                self._snapshot.save(self._folder.snapshot, self._encoding)
                self._file_stamp = self._folder.snapshot_stamp()
                self._folder.remove_format_1_files()

    def _take_in(self) -> tuple[Position, Segment, np.ndarray, list[Label]]:
        """The store's position, the questions added and removed between the snapshot and there, and the labels."""
        assert self._snapshot
        recent = self._recent or self._snapshot.segment.take(np.arange(0))
        with self._database.reading() as connection:
            store, since = Store(connection), self._snapshot.position
            keys = store.keys_after(since.key)[-_TAKEN_WHILE_WAITING if self._is_behind else 0 :]
            rows = store.rows(keys[~np.isin(keys, recent.keys)])
            position, removed, labels = store.position(), store.removed_after(since.removal), store.labels()
        if len(rows.keys):
            recent = Segment.joined([recent, self._snapshot.profile.describe(rows)])
            self._snapshot.vocabulary.add(rows.wordings)
        self._recent = recent
        return position, recent, removed, labels

    def _assembled(self) -> Finder:
        assert self._snapshot and self._encoding
        position, recent, removed, labels = self._take_in()
        segments, profile = (self._snapshot.segment, recent), self._snapshot.profile
        are_held = np.isin(key_pairs(labels), np.r_[segments[0].keys, recent.keys]).tolist()
        labels = [label for label, held in zip(labels, are_held, strict=True) if all(held)]
        duplicates = key_pairs([label for label in labels if label.duplicate])
        collection = Collection(segments, removed, duplicates)
        if self._finder and self._finder.profile is profile and labels == self._labels:
            judge = self._finder.judge
        else:
            judge = Judge(profile, self._encoding.pair_model, labels)
        weights = self._weights(collection, len(duplicates))
        self._position, self._labels = position, labels
        return Finder(profile, collection, self._snapshot.vocabulary, weights, judge, self._fetch)

    def _weights(self, collection: Collection, marks: int) -> np.ndarray:
        assert self._snapshot and self._encoding
        current_fit = self._snapshot.fit_id

        def still_hold(fit_id: str, earlier_marks: int) -> bool:
            return fit_id == current_fit and abs(marks - earlier_marks) <= _RELEARN_SHARE * earlier_marks

        if self._finder and still_hold(*self._weights_learnt_from):
            return self._finder.weights
        saved = load_sealed(self._folder.weights)
        if saved and still_hold(*saved[1]["learnt_from"]):
            self._weights_learnt_from = saved[1]["learnt_from"]
            return saved[0]["weights"]
        weights = ranking_weights(collection, self._snapshot.profile.uses_bag, self._folder.progress)
        self._weights_learnt_from = current_fit, marks
        if self._folder.is_writable and not self._encoding.is_outdated():
            with suppress(RunError):
                save_sealed(self._folder.weights, {"weights": weights}, {"learnt_from": self._weights_learnt_from})
        return weights

    def _fetch(self, keys: Sequence[int]) -> dict[int, Question]:
        with self._database.reading() as connection:
            return Store(connection).with_keys(keys)
