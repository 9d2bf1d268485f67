"""A table of questions with their candidate answers."""

import shlex
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.columns import check_first_row_is_data, chosen_roles, names_in, read_text, text_candidates, typed
from ...data.ids import filled_cells
from ...data.labels import is_label, read_labels
from ...data.limits import MAX_CANDIDATES
from ...data.lists import ANSWER_NAMES, QUESTION_NAMES
from ...data.numbers import read_numbers
from ...data.reader import read_table
from ...data.table import Table, first_true

_LABEL_NAMES = (
    *("label", "relevance", "relevant", "is_relevant", "is_best", "is_correct", "correct", "accepted", "is_accepted"),
    *("grade", "votes", "upvotes", "rating", "given_score", "score"),
)
_OPTIONAL = {
    "question_id": ("question_id", "qid", "thread_id", "thread", "query_id"),
    "position": ("position", "answer_position", "reply_number"),
    "asker": ("asker", "asker_id", "question_author"),
    "author": ("author", "author_id", "answerer", "answer_author"),
}


@dataclass(frozen=True)
class AnswerTable:
    table: Table
    rows: pa.Table
    """`question`, `answer` and `group`, and whichever of `position`, `asker` and `author` the file has."""
    labels: np.ndarray | None
    understood: str


def read_answers(path: Path, columns: str | None, *, with_labels: bool = True) -> AnswerTable:
    optional = [name for names in _OPTIONAL.values() for name in names]
    table = read_table(path, [*QUESTION_NAMES, *ANSWER_NAMES, *_LABEL_NAMES, *optional, *names_in(columns)])
    return answers_in(table, columns, with_labels=with_labels)


def answers_in(table: Table, columns: str | None, *, with_labels: bool) -> AnswerTable:
    found = {role: column for role, names in _OPTIONAL.items() if (column := _named(table, names)) is not None}
    rest = table.without(found.values())
    question, answer, *chosen = (
        chosen_roles(table, columns, "QUESTION,ANSWER[,LABEL]", [2, 3]) if columns else _texts(rest)
    )
    cells = {"question": read_text(table, question), "answer": read_text(table, answer)}
    if (row := first_true(pc.equal(cells["question"], ""))) is not None:
        raise table.error("the question is empty. Each row needs its own, even where it repeats the row above.", row)
    if pc.all(pc.equal(cells["answer"], "")).as_py():
        raise table.error(f"column {table.name(answer[0])} is empty in every row.")

    # A question's id alone could join two questions of files that were put together.
    ids = filled_cells(table, found["question_id"], "id") if "question_id" in found else pa.repeat("", len(table))
    parts = [pc.rank(part, tiebreaker="dense").to_numpy().astype(np.int64) for part in (cells["question"], ids)]
    _, groups, sizes = np.unique(parts[0] << 32 | parts[1], return_inverse=True, return_counts=True)
    if sizes.max() > MAX_CANDIDATES:
        cause = f"this question has {sizes.max():,} candidates, and the limit is {MAX_CANDIDATES:,}."
        raise table.error(cause, int(np.argmax(groups == sizes.argmax())))
    cells["group"] = pa.array(groups)
    cells |= {role: pc.utf8_trim_whitespace(table.cells(found[role])) for role in ("asker", "author") if role in found}
    if "position" in found:
        cells["position"] = pa.array(read_numbers(table, found["position"]))

    label = None
    if with_labels:
        label = chosen[0][0] if chosen else _label_column(rest.without([*question, *answer]), bool(columns))
    roles = {"question": question, "answer": answer, "label": [] if label is None else [label]}
    roles |= {role: [column] for role, column in found.items()}
    headings = {role: "+".join(map(table.name, used)) for role, used in roles.items() if used}
    named = [role if role == heading else f"{role} in {heading}" for role, heading in headings.items()]
    summary = "; ".join(
        [f"{len(table):,} rows of {len(sizes):,} questions", f"columns {', '.join(named)}", *table.notes]
    )
    return AnswerTable(
        table, pa.table(cells), None if label is None else _labels(table, label), f"{table.path.name}: {summary}"
    )


def _named(table: Table, names: tuple[str, ...]) -> int | None:
    found = next(filter(None, map(table.named, names)), [])
    if len(found) > 1:
        raise table.error(f"has several columns named {table.name(found[0])}. {table.listing()}")
    return next(iter(found), None)


def _texts(table: Table) -> list[tuple[int, ...]]:
    named = [_named(table, names) for names in (QUESTION_NAMES, ANSWER_NAMES)]
    worded = text_candidates(table, [])
    others = [column for column in worded if column not in named]
    if len(others) != named.count(None) and None in named:
        example = ",".join([*typed(table, worded[:2]), *["QUESTION", "ANSWER"][len(worded) :]])
        raise table.error(
            f"cannot tell which columns hold the question and the answer. {table.listing()} "
            f"Choose them by name or position, as in --columns {shlex.quote(example)}"
        )
    check_first_row_is_data(table, others)
    return [(others.pop(0) if column is None else column,) for column in named]


def _label_column(table: Table, is_chosen: bool) -> int | None:
    """Training without the labels that a table has would take its bad answers for best ones."""
    # In a table that `answers rank` wrote, the score is qastack's own, and the user's is `given_score`.
    if table.named("score") and table.named("rank"):
        table = table.without(table.named("score", "rank"))
    if (named := _named(table, _LABEL_NAMES)) is not None:
        return named
    binary = [
        column for column in table.used_columns() if (cells := table.sample(column)) and all(map(is_label, cells))
    ]
    if len(binary) > 1 and not is_chosen:
        raise table.error(
            f"cannot tell which column is the label. {table.listing()} Use --columns QUESTION,ANSWER,LABEL."
        )
    return binary[0] if len(binary) == 1 and not is_chosen else None


def _labels(table: Table, column: int) -> np.ndarray:
    cells = filled_cells(table, column, "label")
    if all(map(is_label, cells.unique().to_pylist())):
        return read_labels(table, column).astype(np.float64)
    values = read_numbers(table, column)
    if (row := first_true(pa.array(np.isnan(values)))) is not None:
        raise table.error(f"the label in column {table.name(column)} is missing.", row)
    return values
