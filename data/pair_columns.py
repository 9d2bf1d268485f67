"""Which columns hold a pair's two texts, its fields and its label."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from .columns import (
    TEXT_PAIR_NAMES,
    Texts,
    check_first_row_is_data,
    chosen_roles,
    likeliest_texts,
    text_candidates,
    typed,
    worded_columns,
)
from .fields import FieldHeadings, find_fields, sides_of, text_fields
from .ids import ID_NAMES, has_id_heading
from .kinds import is_worded
from .labels import LABEL_NAMES, is_label, label_candidates
from .table import Table, plain_name, quoted

_ANCHOR_NAMES = ("anchor", "query", "question", "original", "sentence", "text")
_POSITIVE_NAMES = ("positive", "pos", "duplicate", "duplicate_question", "paraphrase")
_NEGATIVE = re.compile(r"(hard)?neg(ative)?\d*")
USUAL_NAMES = (
    *(*ID_NAMES, *LABEL_NAMES, *_ANCHOR_NAMES, *_POSITIVE_NAMES, "premise", "hypothesis"),
    *(name for pair in TEXT_PAIR_NAMES for name in pair),
)
_ALL_DUPLICATES = "label=1"


@dataclass(frozen=True)
class PairColumns:
    texts: Texts
    label: int | None
    """None if every row is a pair of duplicates."""
    fields: Sequence[FieldHeadings] = ()
    are_texts_joined_fields: bool = False
    negatives: Sequence[int] = ()
    """Columns of further texts that are no duplicates of the first."""

    def keeping(self, train: Table, fields: Sequence[FieldHeadings]) -> "PairColumns":
        """With only these of its fields. Texts that are made of fields lose the others too."""
        texts = text_fields(train, fields)
        return replace(self, fields=fields, texts=texts if self.are_texts_joined_fields and texts[0] else self.texts)


def training_columns(table: Table, option: str | None) -> PairColumns:
    if option is not None:
        return _chosen_columns(table, option)
    if positives := _positive_pairs(table):
        return positives
    labels = label_candidates(table)
    candidates = text_candidates(table, labels)
    fields = find_fields(table, labels)
    texts = _two_texts(table, candidates, fields)
    if texts is None:
        raise _texts_error(table, candidates, labels)
    if len(labels) != 1:
        raise _label_error(table, texts, labels)
    found = PairColumns(texts, labels[0], fields, are_texts_joined_fields=len(candidates) != 2)
    _check_label_is_no_constant(table, found)
    return found


def has_fields(table: Table, columns: PairColumns) -> bool:
    """Whether the fields hold anything more than one text on each side."""
    sides = [sides_of(table, field) for field in columns.fields]
    return bool(sides) and sides != [(*columns.texts[0], *columns.texts[1])]


def new_texts(table: Table, option: str | None, trained_on: list[list[str]]) -> Texts:
    """The texts of a table to predict. `trained_on` gives the training file's headings for each text."""
    if option is not None:
        first, second, *_ = chosen_roles(table, _without_constant_label(option), "TEXT1,TEXT2", [2, 3])
        return first, second
    found = [[table.named(name) for name in text] for text in trained_on]
    if found and all(len(columns) == 1 for text in found for columns in text):
        first, second = (tuple(columns[0] for columns in text) for text in found)
        return first, second
    labels = label_candidates(table)
    candidates = text_candidates(table, labels)
    texts = _two_texts(table, candidates, find_fields(table, labels))
    if texts is None:
        raise _texts_error(table, candidates, None)
    check_first_row_is_data(table, [*texts[0], *texts[1]])
    return texts


def matching_texts(test: Table, train: Table, columns: PairColumns, *, chosen: bool) -> Texts:
    """The test file's columns that correspond to the training file's texts."""
    wanted = [column for text in columns.texts for column in text]
    if train.header:
        places = {column: named[0] for column in wanted if len(named := test.named(train.header[column])) == 1}
    else:
        places = _places_by_order(test, train, columns.label)
    missing = [column for column in wanted if column not in places]
    if not missing:
        first, second = (tuple(places[column] for column in text) for text in columns.texts)
        return first, second
    # An unknown header over two text columns looks like a row, so "no header" needs train's agreement.
    if not chosen and not places and (test.header or not train.header):
        texts = text_candidates(test, label_candidates(test))
        if len(texts) == 2:
            return (texts[0],), (texts[1],)
    raise test.error(
        f"has no single column to match column {train.name(missing[0])} of {train.path.name}. "
        f"{test.listing()} Give both files the same headings."
    )


def _places_by_order(test: Table, train: Table, label: int | None) -> dict[int, int]:
    """Without headings, the test file needs the same kinds of column, with or without the label."""
    theirs = test.used_columns()
    kinds = [is_worded(test.sample(column)) for column in theirs]
    for ours in (train.used_columns(), [column for column in train.used_columns() if column != label]):
        if not test.header and kinds == [is_worded(train.sample(column)) for column in ours]:
            return dict(zip(ours, theirs, strict=True))
    return {}


def _two_texts(table: Table, candidates: list[int], fields: Sequence[FieldHeadings]) -> Texts | None:
    if len(candidates) == 2:
        return (candidates[0],), (candidates[1],)
    left, right = text_fields(table, fields)
    # Fields such as author1 and author2 are no stand-in for the main texts, if those are other columns.
    return (left, right) if set(likeliest_texts(table, candidates, 1)) & {*left, *right} else None


def _chosen_columns(table: Table, option: str) -> PairColumns:
    if (texts := _without_constant_label(option)) != option:
        first, second = chosen_roles(table, texts, f"TEXT1,TEXT2,{_ALL_DUPLICATES}", [2])
        return PairColumns((first, second), None)
    first, second, (label,) = chosen_roles(table, option, "TEXT1,TEXT2,LABEL", [3])
    return PairColumns((first, second), label)


def _without_constant_label(option: str) -> str:
    texts, _, label = option.rpartition(",")
    return texts if label.strip() == _ALL_DUPLICATES else option


def _positive_pairs(table: Table) -> PairColumns | None:
    """Only where the headings say that the texts match, and no other column could be a label."""
    worded = worded_columns(table)
    anchors, positives = ([c for c in table.named(*names) if c in worded] for names in (_ANCHOR_NAMES, _POSITIVE_NAMES))
    negatives = [column for column in worded if _NEGATIVE.fullmatch(plain_name(table.name(column)))]
    if len(anchors) != 1 or len(positives) != 1 or _possible_labels(table, [*anchors, *positives, *negatives]):
        return None
    return PairColumns(((anchors[0],), (positives[0],)), None, negatives=negatives)


def _possible_labels(table: Table, taken: Sequence[int]) -> list[int]:
    """The other columns that are no ids and vary from row to row."""
    return [
        column
        for column in table.used_columns()
        if column not in taken
        and not (has_id_heading(table, column) or (table.header and not table.header[column]))
        and not table.is_nested(column)
        and len(table.columns[column].unique()) > 1
    ]


def _check_label_is_no_constant(table: Table, found: PairColumns) -> None:
    """A column of nothing but ones, such as a version, looks like a label where the real one is spelt unusually."""
    if found.label is None or found.label in table.named(*LABEL_NAMES):
        return
    if len(table.columns[found.label].unique()) == 1 and _possible_labels(table, [*found.texts[0], *found.texts[1]]):
        raise _label_error(table, found.texts, [])


def _texts_error(table: Table, candidates: list[int], labels: list[int] | None) -> InputError:
    """`labels` is None where none is needed."""
    cause = "cannot tell which two columns hold the texts" if candidates[2:] else "has no two text columns"
    pool = candidates if candidates[1:] else [c for c in worded_columns(table) if c not in (labels or [])]
    if len(pool) < 2:
        return table.error(f"{cause}. {table.listing()} If two of these are the texts, name them with --columns.")
    first, second = likeliest_texts(table, pool, 2)
    if labels == []:
        return _label_error(table, ((first,), (second,)), [])
    label = [_likeliest_label(table, labels)] if labels else []
    return _choice_error(table, cause, [*typed(table, [first, second]), *label])


def _label_error(table: Table, texts: Texts, labels: list[int]) -> InputError:
    example = ["+".join(typed(table, list(text))) for text in texts]
    if labels:
        return _choice_error(
            table, "cannot tell which column is the label", [*example, _likeliest_label(table, labels)]
        )
    cause = f"has no label column of 0 and 1. {table.listing()}"
    for column in _possible_labels(table, [*texts[0], *texts[1]]):
        if len(values := sorted(set(table.sample(column)))) <= 6:
            shown = ", ".join(map(quoted, values))
            return table.error(f"{cause} If column {table.name(column)} is the label, write its {shown} as 0 and 1.")
    option = shlex.quote(",".join([*example, _ALL_DUPLICATES]))
    return table.error(f"{cause} Add one. Or, if every row is a pair of duplicates, say so with --columns {option}")


def _likeliest_label(table: Table, labels: list[int]) -> str:
    """One that training would accept, if there is one."""

    def is_usable(column: int) -> bool:
        cells = table.sample(column)
        return all(map(is_label, cells)) and len(set(cells)) > 1

    return typed(table, [max(labels, key=is_usable)])[0]


def _choice_error(table: Table, cause: str, example: list[str]) -> InputError:
    option = shlex.quote(",".join(example))
    return table.error(f"{cause}. {table.listing()} Choose them by name or position, as in --columns {option}")
