"""A run's input: the training and test pairs, read and checked."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .columns import USUAL_NAMES, PairColumns, Texts, matching_texts, names_in, read_text, training_columns
from .ids import ID_NAMES, find_id, read_ids
from .labels import LABEL_NAMES, read_labels
from .limits import MIN_ROWS_PER_CLASS, MIN_TRAINING_ROWS
from .pairs import Pairs
from .reader import read_table
from .sources import Sources
from .table import Table, first_true, quoted


@dataclass(frozen=True)
class Dataset:
    pairs: Pairs
    """The training rows, then the test rows, each in file order."""
    labels: np.ndarray
    test_ids: pa.Array
    id_column: str
    test_columns: list[str]
    """The test file's headings, if it has any."""
    understood: list[str]
    """Lines for the run to print."""


@dataclass(frozen=True)
class _TestSet:
    """Two are equal if they would give the same submission."""

    texts: list[pa.ChunkedArray]
    ids: pa.Array
    id_column: str = ID_NAMES[0]
    columns: list[str] = field(default_factory=list, compare=False)
    understood: list[str] = field(default_factory=list, compare=False)


def read_dataset(sources: Sources, columns: str | None = None) -> Dataset:
    """Read and check all input. `columns` is the value of --columns."""
    train = read_table(sources.train, [*USUAL_NAMES, *names_in(columns)])
    roles = training_columns(train, columns)
    texts = [read_text(train, text) for text in roles.texts]
    labels = read_labels(train, roles.label)
    _check_trainable(train, labels)
    for text, cells in zip(roles.texts, texts, strict=True):
        if pc.all(pc.equal(cells, "")).as_py():
            raise train.error(f"column {train.name(text[0])} is empty in every row.")
    test = _choose_test(sources, train, roles, chosen=columns is not None)
    left, right = (
        pa.chunked_array(ours.chunks + theirs.chunks) for ours, theirs in zip(texts, test.texts, strict=True)
    )
    summary = _summary(train, roles.texts, f"label {train.name(roles.label)}, {labels.mean():.1%} duplicates")
    return Dataset(
        Pairs.from_texts(left, right), labels, test.ids, test.id_column, test.columns, summary + test.understood
    )


def _check_trainable(train: Table, labels: np.ndarray) -> None:
    if len(labels) < MIN_TRAINING_ROWS:
        raise train.error(f"too few rows: it has {len(labels)}, and training needs {MIN_TRAINING_ROWS}.")
    for label, count in enumerate(np.bincount(labels, minlength=2)):
        if count == 0:
            raise train.error(f"has a single class: every label is {1 - label}. Training needs both 0 and 1.")
        if count < MIN_ROWS_PER_CLASS:
            raise train.error(
                f"only {count} row has the label {label}. Training needs {MIN_ROWS_PER_CLASS} of each class."
            )


def _choose_test(sources: Sources, train: Table, roles: PairColumns, *, chosen: bool) -> _TestSet:
    if not sources.tests:
        nothing = pa.chunked_array([], pa.large_string())
        return _TestSet([nothing, nothing], nothing.combine_chunks(), understood=["No test file"])
    expected = read_table(sources.sample_submission, USUAL_NAMES) if sources.sample_submission else None
    passed: list[_TestSet] = []
    failures: list[str] = []
    for path in sources.tests:
        try:
            passed.append(_read_test(path, train, roles, expected, chosen))
        except InputError as error:
            failures.append(str(error))
    if not passed:
        raise InputError("\n".join(failures))
    if any(other != passed[0] for other in passed[1:]):
        paths = ", ".join(map(str, sources.tests))
        raise InputError(f"The test files differ: {paths}. Choose one with --train and --test.")
    passed[0].understood.extend(f"Not used: {failure}" for failure in failures)
    return passed[0]


def _read_test(path: Path, train: Table, roles: PairColumns, expected: Table | None, chosen: bool) -> _TestSet:
    test = read_table(path, [*USUAL_NAMES, *(train.header or [])])
    texts = matching_texts(test, train, roles, chosen=chosen)
    cells = [read_text(test, text) for text in texts]
    taken = [*texts[0], *texts[1], *test.named(*LABEL_NAMES)]
    column = find_id(test, taken, preferred=expected.header[0] if expected and expected.header else "")
    ids = read_ids(test, column)
    if expected:
        _check_ids_match(test, ids, expected)
    heading = test.header[column] if test.header and column is not None else ID_NAMES[0]
    summary = _summary(test, texts, "ids counted from 0" if column is None else f"id {test.name(column)}")
    return _TestSet(cells, ids, heading, test.header or [], summary)


def _check_ids_match(test: Table, ids: pa.Array, expected: Table) -> None:
    expected_ids = read_ids(expected, find_id(expected, taken=()) or 0)
    if ids.equals(expected_ids):
        return
    for table, own, other, others in (
        (test, ids, expected, expected_ids),
        (expected, expected_ids, test, ids),
    ):
        if (row := first_true(pc.invert(pc.is_in(own, others)))) is not None:
            raise table.error(
                f"the id {quoted(own[row].as_py())} is not in {other.path.name}. "
                "A test file and the sample submission beside it need the same ids.",
                row,
            )


def _summary(table: Table, texts: Texts, rest: str) -> list[str]:
    first, second = ("+".join(map(table.name, text)) for text in texts)
    rows = f"{len(table):,} row{'s' * (len(table) != 1)}{'' if table.header else ', no header'}"
    lines = [f"{rows}; texts {first} and {second}; {rest}", *table.notes]
    return [f"{table.path.name}: {line}" for line in lines]
