"""A run's input: the training and test pairs, read and checked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .columns import Texts, names_in, read_text, text_candidates
from .fields import Field, FieldHeadings, read_field, sides_of
from .ids import ID_NAMES, filled_cells, find_id, read_ids
from .labels import LABEL_NAMES, label_candidates, read_labels
from .limits import MIN_ROWS_PER_CLASS, MIN_TRAINING_ROWS
from .nested_pairs import with_pairs_spread
from .numbers import read_numbers
from .pair_columns import USUAL_NAMES, PairColumns, has_fields, matching_texts, new_texts, training_columns
from .pairs import Pairs
from .reader import read_table
from .sources import Sources
from .table import Table, first_true, quoted
from .typed import stacked

_ASKER = "the configuration"


@dataclass(frozen=True)
class Dataset:
    pairs: Pairs
    """The training rows, then the test rows, each in file order."""
    labels: np.ndarray
    """All 1 for a table of duplicates only."""
    test_ids: pa.Array
    id_column: str
    test_columns: list[str]
    """The test file's headings, if it has any."""
    understood: list[str]
    """Lines for the run to print."""
    train_ids: pa.Array
    text_headings: list[list[str]]
    """The headings of the columns that make up each text. Empty without a header."""
    numbers: dict[str, np.ndarray]
    """The user's own numeric columns, lined up with the pairs."""
    units: pa.Array | None
    """The user's own fold or group column."""
    fields: list[Field]
    """What both sides have, such as a name and a price, lined up with the pairs. Empty for two plain texts."""
    field_headings: list[FieldHeadings]


@dataclass(frozen=True)
class NewPairs:
    """Two are equal if they would give the same submission."""

    texts: list[pa.ChunkedArray]
    ids: pa.Array
    id_column: str = ID_NAMES[0]
    numbers: list[np.ndarray] = field(default_factory=list, compare=False)
    columns: list[str] = field(default_factory=list, compare=False)
    understood: list[str] = field(default_factory=list, compare=False)
    fields: list[Field] = field(default_factory=list, compare=False)


def read_dataset(
    sources: Sources, columns: str | None = None, numbers: Sequence[str] = (), units: str | None = None
) -> Dataset:
    """Read and check all input. `columns` is the value of --columns; the last two name the user's own columns."""
    whole = _read_pair_table(sources.train, [*names_in(columns), *numbers])
    own = {name: whole.column(name, _ASKER) for name in (*numbers, *filter(None, [units]))}
    train = whole.without(own.values())
    roles = training_columns(train, columns)
    labels = np.ones(len(train), np.int8) if roles.label is None else read_labels(train, roles.label)
    _check_trainable(train, labels)

    test = _choose_test(sources, train, roles, numbers, chosen=columns is not None)
    test_fields = {found.name: found for found in test.fields}
    roles = roles.keeping(train, [headings for headings in roles.fields if headings["name"] in test_fields])
    field_headings = list(roles.fields) if has_fields(train, roles) else []
    summary = _summary(train, roles.texts, _label_summary(train, roles, labels), field_headings)

    left, right = (_filled_text(train, text) for text in roles.texts)
    rows, ids = np.arange(len(train)), _training_ids(train, roles)
    if roles.negatives:
        rows, right, labels = _with_negatives(train, roles, right)
        left, ids = left.take(rows), pa.array(np.arange(len(rows))).cast(pa.large_string())
    return Dataset(
        Pairs.from_texts(stacked(left, test.texts[0]), stacked(right, test.texts[1])),
        labels,
        test.ids,
        test.id_column,
        test.columns,
        summary + test.understood,
        ids,
        [list(map(train.name, text)) for text in roles.texts if train.header],
        {
            name: np.r_[read_numbers(whole, own[name])[rows], theirs]
            for name, theirs in zip(numbers, test.numbers, strict=True)
        },
        filled_cells(whole, own[units]).take(rows) if units else None,
        [read_field(train, headings).followed_by(test_fields[headings["name"]]) for headings in field_headings],
        field_headings,
    )


def _read_pair_table(path: Path, names: Sequence[str]) -> Table:
    table = read_table(path, [*USUAL_NAMES, *names])
    has_nested = any(map(table.is_nested, table.typed))
    # Beside two texts of their own columns, a list of two is something else, such as tags.
    if has_nested and len(text_candidates(table, label_candidates(table))) < 2:
        return with_pairs_spread(table)
    return table


def _filled_text(train: Table, columns: tuple[int, ...]) -> pa.ChunkedArray:
    text = read_text(train, columns)
    if pc.all(pc.equal(text, "")).as_py():
        raise train.error(f"column {train.name(columns[0])} is empty in every row.")
    return text


def _with_negatives(
    train: Table, roles: PairColumns, positives: pa.ChunkedArray
) -> tuple[np.ndarray, pa.ChunkedArray, np.ndarray]:
    """A row's pair of duplicates, and then one pair for each of its negatives: the row, second text and label."""
    seconds = stacked(positives, *(read_text(train, (column,)) for column in roles.negatives))
    places = np.arange(len(seconds)).reshape(-1, len(train)).T.ravel()
    places = places[(places < len(train)) | pc.not_equal(seconds, "").to_numpy()[places]]
    return places % len(train), seconds.take(places), (places < len(train)).astype(np.int8)


def _label_summary(train: Table, roles: PairColumns, labels: np.ndarray) -> str:
    if roles.negatives:
        return f"each row is a pair of duplicates, and {', '.join(map(train.name, roles.negatives))} is no duplicate"
    if roles.label is None:
        return "no label, so every row is taken for a pair of duplicates"
    share = "every row is a pair of duplicates" if labels.all() else f"{labels.mean():.1%} duplicates"
    return f"label {train.name(roles.label)}, {share}"


def _training_ids(train: Table, roles: PairColumns) -> pa.Array:
    """Only exported predictions need them, so faulty ids give way to the rows' numbers."""
    with suppress(InputError):
        taken = [column for column in (*roles.texts[0], *roles.texts[1], roles.label) if column is not None]
        return read_ids(train, find_id(train, taken))
    return read_ids(train, None)


def _check_trainable(train: Table, labels: np.ndarray) -> None:
    if len(labels) < MIN_TRAINING_ROWS:
        raise train.error(f"too few rows: it has {len(labels)}, and training needs {MIN_TRAINING_ROWS}.")
    if labels.all():
        return
    for label, count in enumerate(np.bincount(labels, minlength=2)):
        if count == 0:
            raise train.error(f"has a single class: every label is {1 - label}. Training needs both 0 and 1.")
        if count < MIN_ROWS_PER_CLASS:
            raise train.error(
                f"only {count} row has the label {label}. Training needs {MIN_ROWS_PER_CLASS} of each class."
            )


def _choose_test(
    sources: Sources, train: Table, roles: PairColumns, numbers: Sequence[str], *, chosen: bool
) -> NewPairs:
    if not sources.tests:
        nothing = pa.chunked_array([], pa.large_string())
        none = [np.empty(0)] * len(numbers)
        no_rows = Table(train.path, None, [], np.empty(0))
        fields = [read_field(no_rows, headings) for headings in roles.fields]
        ids = nothing.combine_chunks()
        return NewPairs([nothing, nothing], ids, numbers=none, understood=["No test file"], fields=fields)
    expected = read_table(sources.sample_submission, USUAL_NAMES) if sources.sample_submission else None
    passed: list[NewPairs] = []
    failures: list[str] = []
    for path in sources.tests:
        try:
            passed.append(_read_test(path, train, roles, numbers, expected, chosen))
        except InputError as error:
            failures.append(str(error))
    if not passed:
        raise InputError("\n".join(failures))
    if any(other != passed[0] for other in passed[1:]):
        paths = ", ".join(map(str, sources.tests))
        raise InputError(f"The test files differ: {paths}. Choose one with --train and --test.")
    passed[0].understood.extend(f"Not used: {failure}" for failure in failures)
    return passed[0]


def _read_test(
    path: Path, train: Table, roles: PairColumns, numbers: Sequence[str], expected: Table | None, chosen: bool
) -> NewPairs:
    whole = _read_pair_table(path, [*(train.header or []), *numbers])
    own = [whole.column(name, _ASKER) for name in numbers]
    test = whole.without(own)
    roles = roles.keeping(train, [headings for headings in roles.fields if sides_of(test, headings)])
    found = _test_set(test, matching_texts(test, train, roles, chosen=chosen), expected, roles.fields)
    if expected:
        _check_ids_match(test, found.ids, expected)
    return replace(found, numbers=[read_numbers(whole, column) for column in own])


def read_new_pairs(
    path: Path, columns: str | None, trained_on: list[list[str]], fields: Sequence[FieldHeadings] = ()
) -> NewPairs:
    """A table for a stored model to predict, given its dataset's `text_headings` and `field_headings`."""
    table = _read_pair_table(path, [*names_in(columns), *chain(*trained_on)])
    found = _test_set(table, new_texts(table, columns, trained_on), None, fields)
    if lacking := [f"{one['left']} and {one['right']}" for one in fields if not sides_of(table, one)]:
        found.understood.append(f"{path.name}: lacks fields that the model was trained with: {'; '.join(lacking)}")
    return found


def _test_set(test: Table, texts: Texts, expected: Table | None, fields: Sequence[FieldHeadings]) -> NewPairs:
    cells = [read_text(test, text) for text in texts]
    taken = [*texts[0], *texts[1], *test.named(*LABEL_NAMES)]
    column = find_id(test, taken, preferred=expected.header[0] if expected and expected.header else "")
    heading = test.header[column] if test.header and column is not None else ID_NAMES[0]
    summary = _summary(test, texts, "ids counted from 0" if column is None else f"id {test.name(column)}")
    values = [read_field(test, headings) for headings in fields]
    return NewPairs(
        cells, read_ids(test, column), heading, columns=test.header or [], understood=summary, fields=values
    )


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


def _summary(table: Table, texts: Texts, rest: str, fields: Sequence[FieldHeadings] = ()) -> list[str]:
    first, second = ("+".join(map(table.name, text)) for text in texts)
    rows = f"{len(table):,} row{'s' * (len(table) != 1)}{'' if table.header else ', no header'}"
    lines = [f"{rows}; texts {first} and {second}; {rest}", *table.notes]
    if fields:
        lines.append(f"fields {', '.join(one['name'] + ' (a number)' * one['numeric'] for one in fields)}")
    return [f"{table.path.name}: {line}" for line in lines]
