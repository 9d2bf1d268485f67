"""Nothing that was acknowledged is lost, and damage is either mended or named."""

import os
import resource
import shutil
import signal
import sqlite3
from contextlib import closing, contextmanager

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qastack
from qastack.cli.main import main
from qastack.jobs.search.database import FORMAT
from qastack.jobs.search.folder import SearchFolder
from qastack.steps.progress import Progress

NEW = "Which zeppelin hangar in Narnia is the tallest?"


def table(**texts):
    return pd.DataFrame({"id": list(texts), "question": list(texts.values())})


def stored_ids(path):
    with closing(sqlite3.connect(path)) as connection:
        return {id for (id,) in connection.execute("SELECT id FROM questions")}


def test_a_restored_copy_is_searched_as_it_is_by_new_and_open_indexes(plain, tmp_path):
    file = plain / "search/questions.sqlite"
    shutil.copy(file, tmp_path / "copy")
    with qastack.Index(plain) as running:
        qastack.index(table(x1="How do I bake sourdough bread?", x2="Why do cats purr so loudly?"), work=plain)
        assert running.search("Why do cats purr so loudly?")[0].id == "x2"
        shutil.copy(tmp_path / "copy", file)
        qastack.index(table(y1="How do I reset my router?", y2="What is the tallest mountain in Africa?"), work=plain)
        for index in (running, qastack.Index(plain)):
            best = index.search("What is the tallest mountain in Africa?")[0]
            assert (best.id, best.probability) == ("y2", 0.999)
            assert index.search("Why do cats purr so loudly?")[0].probability < 0.5


def test_a_format_1_file_is_converted_with_what_its_log_held(tmp_path):
    (tmp_path / "old").mkdir()
    with closing(sqlite3.connect(tmp_path / "old/questions.sqlite")) as old:
        old.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE questions (key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE NOT NULL, text TEXT NOT NULL);
            CREATE TABLE removals (number INTEGER PRIMARY KEY AUTOINCREMENT, key INTEGER NOT NULL);
            CREATE TABLE identity AS SELECT 'ab' AS value;
            CREATE TRIGGER removed AFTER DELETE ON questions BEGIN INSERT INTO removals (key) VALUES (old.key); END;
            PRAGMA user_version = 1;
            INSERT INTO questions (id, text) VALUES ('a', 'Do quokkas hum?'), ('b', 'Why?'), ('c', 'Is it raining?');
            DELETE FROM questions WHERE id = 'b';
        """)
        # Copied while open, as a killed server leaves it.
        search = shutil.copytree(tmp_path / "old", tmp_path / "work/search")
    assert (search / "questions.sqlite-wal").stat().st_size
    (search / "index-0123").mkdir()
    assert [match.id for match in qastack.search("do quokkas hum", work=tmp_path / "work")] == ["a", "c"]
    assert not [*search.glob("*-wal"), *search.glob("index-*")]
    assert stored_ids(shutil.copy(search / "questions.sqlite", tmp_path / "copy")) == {"a", "c"}


def test_a_newer_format_is_refused(plain):
    with closing(sqlite3.connect(plain / "search/questions.sqlite")) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(qastack.InputError, match="Upgrade qastack"):
        qastack.Index(plain)


DAMAGES = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "noise": lambda content: np.random.default_rng(0).bytes(4096),
    "overwritten": lambda content: content[:4096] + np.random.default_rng(0).bytes(max(len(content) - 4096, 1)),
    "huge header": lambda content: (1 << 40).to_bytes(8, "little") + content[8:],
}


@pytest.mark.parametrize("damage", [*DAMAGES.values(), lambda content: content[:-9] + b"\x55" * 9])
def test_damaged_index_files_are_rebuilt(plain, damage):
    expected = qastack.search("learn python", work=plain)
    files = list(plain.glob("search/*.safetensors"))
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    damaged = [file.read_bytes() for file in files]
    assert qastack.search("learn python", work=plain) == expected
    assert len(files) == 2 and all(file.read_bytes() not in damaged for file in files)


@pytest.mark.parametrize("damage", DAMAGES.values())
def test_a_damaged_store_is_an_error_and_is_left_as_it_is(plain, damage, capsys):
    file = plain / "search/questions.sqlite"
    running = qastack.Index(plain)
    running.search("why")
    file.write_bytes(content := damage(file.read_bytes()))
    assert main(["search", "why", "--work", str(plain)]) == 2
    assert "questions.sqlite is damaged" in capsys.readouterr().err
    with pytest.raises(qastack.InputError, match="Restore it"):
        running.search("why")
    assert file.read_bytes() == content


@contextmanager
def room_for(size):
    """Writing a larger file fails, as on a full disk."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(("size", "kept", "cause"), [(100_000, 8, "Nothing was changed"), (2_000_000, 408, "is lost")])
def test_a_full_disk_gives_one_message_and_the_command_can_be_repeated(plain, tracker, tmp_path, size, kept, cause):
    tracker.to_csv(tmp_path / "tracker.csv", index=False)
    with room_for(size), pytest.raises(qastack.RunError, match=cause):
        qastack.index(tmp_path / "tracker.csv", work=plain)
    assert len(qastack.Index(plain)) == kept and not list(plain.glob("search/.*"))
    assert qastack.index(tmp_path / "tracker.csv", work=plain) == 408
    assert qastack.search(tracker["title"][5], body=tracker["body"][5], work=plain)[0].id == "T-5"


def test_a_read_only_folder_is_searched_without_a_write(plain, monkeypatch):
    expected = qastack.search("learn python", work=plain)
    for file in [*plain.glob("search/*.safetensors"), *plain.glob("search/lock")]:
        file.unlink()
    # Permissions do not bind root, as whom CI runs.
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert qastack.search("learn python", work=plain) == expected
    assert [file.name for file in plain.glob("search/*")] == ["questions.sqlite"]


def test_a_closed_index_says_so(plain):
    with qastack.Index(plain) as index:
        pass
    for use in (len, lambda it: it.search("a"), lambda it: it.put("a", "b"), lambda it: it.add(["a"])):
        with pytest.raises(qastack.InputError, match="closed"):
            use(index)


def test_add_trims_and_checks_as_the_command_does(plain):
    with qastack.Index(plain) as index:
        assert index.add([f"  {NEW}\n", " ", None], [" a ", "b", 7]) == 1
        assert (index.get("a").question, index.get("b")) == (NEW, None)
        assert index.add([NEW, " Do quokkas hum? ", "Do quokkas hum?"]) == 1
        for texts, ids, cause in [
            (["a", "b"], ["x"], "2 texts came with 1 ids"),
            (["a", "b"], ["x", "x "], "id"),
            (["a", "b"], ["x", " "], "id"),
            (["a"], ["x" * 501], "500"),
            ("a text", None, "list"),
        ]:
            with pytest.raises(qastack.InputError, match=cause):
                index.add(texts, ids)
        assert len(index) == 10


def test_lines_are_indexed_once_and_a_later_file_replaces_none(tmp_path):
    (tmp_path / "a.txt").write_text('Question\nFirst, "of all"?\n\nSecond, then?\nSecond, then?\n')
    (tmp_path / "b.txt").write_text("Second, then?\r\nThird?")
    counts = [
        qastack.index(tmp_path / name, work=tmp_path / "w", encoder="none") for name in ("a.txt", "b.txt", "a.txt")
    ]
    found = {match.id: match.question for match in qastack.search("x", work=tmp_path / "w")}
    assert counts == [2, 3, 3]
    assert found == {"auto-1": 'First, "of all"?', "auto-2": "Second, then?", "auto-3": "Third?"}


def test_a_put_is_found_while_another_command_builds_the_snapshot(plain):
    with qastack.Index(plain) as index:
        index.search("why")
        with SearchFolder(plain, Progress()).building():
            for number in range(4):
                index.put(number, f"{NEW} {number}")
                assert index.search(f"{NEW} {number}")[0].id == str(number)


WRITES = st.tuples(st.sampled_from(["put", "delete", "add"]), st.integers(0, 1), st.sampled_from("abcdef"))


@settings(max_examples=12)
@given(st.lists(WRITES, max_size=10))
def test_two_indexes_always_find_exactly_what_is_stored(tmp_path_factory, writes):
    work = tmp_path_factory.mktemp("work")
    indexes, expected = [qastack.Index(work, encoder="none") for _ in range(2)], {}
    for number, (kind, writer, id) in enumerate(writes):
        if kind == "delete":
            assert indexes[writer].delete(id) == bool(expected.pop(id, None))
        else:
            expected[id] = f"text {number}"
            indexes[writer].put(id, expected[id]) if kind == "put" else indexes[writer].add([expected[id]], [id])
        found = indexes[1 - writer].search("text")
        assert sorted((match.id, match.question) for match in found) == sorted(expected.items())
