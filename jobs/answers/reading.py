"""The step that reads the training table, and finds negatives if it has no labels."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...features.core.ragged import lists_of
from ...stacking.parts import describe_texts, write_part, write_rows
from ...steps.step import Call
from .answer_table import read_answers
from .candidates import LONGEST_ANSWER, canonical_order
from .collection import RETRIEVED, Collection

FEWEST_QUESTIONS = 10


def read(call: Call, names: list[str], columns: str | None) -> dict[str, Any]:
    given = read_answers(call.inputs["train"], columns)
    understood, has = [given.understood], set(given.rows.column_names)
    answers = pc.unique(given.rows["answer"])
    if given.labels is None:
        questions = len(pc.unique(given.rows["question"]))
        if len(given.rows) > 2 * questions:
            raise given.table.error(
                "has several answers to each question, but no label column to say which are good. "
                f"{given.table.listing()} Name the label, as in --columns QUESTION,ANSWER,LABEL."
            )
        rows, labels, _ = Collection(answers).judged(given.rows)
        has, found = set(), len(pc.unique(rows["group"]))
        understood.append(f"No labels: BM25's top {RETRIEVED} are the candidates, and hold the answer for {found:,}")
    else:
        order = canonical_order(given.rows)
        rows, labels, has = given.rows.take(order), given.labels[order], has | {"label"}

    groups = rows["group"].to_numpy()
    targets = targets_of(labels, groups) if len(labels) else labels
    if (telling := _telling_questions(rows, targets)) < FEWEST_QUESTIONS:
        raise given.table.error(
            f"too few questions: {telling} have both a better and a worse candidate, "
            f"and training needs {FEWEST_QUESTIONS}. It was read as {given.understood}."
        )
    write_part(call, "answers", {"answer": answers.take(pc.sort_indices(answers))})
    write_rows(
        call,
        len(rows),
        rows=dict(zip(rows.column_names, rows.columns, strict=True)),
        labels={"label": targets.astype(np.float32)},
        groups={"group": groups},
        # By the question's text, so that one that was asked twice stays in one fold.
        units={"unit": pc.rank(rows["question"], tiebreaker="dense").to_numpy().astype(np.int64)},
    )
    facts = {"understood": understood, "train_rows": len(rows), "has": sorted(has)}
    return facts | describe_texts(call, answers, LONGEST_ANSWER)


def targets_of(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """From 0 to 1, where 1 is a question's best. Votes grow with its audience, so they count by their logarithm."""
    lists, gains = lists_of(groups), np.log1p(np.maximum(labels, 0))
    return gains / np.maximum(lists.holding(gains).reduce(np.maximum, 0), 1e-9)[lists.rows]


def _telling_questions(rows: pa.Table, targets: np.ndarray) -> int:
    if not len(rows):
        return 0
    lists = lists_of(rows["group"].to_numpy()).holding(targets)
    differing = lists.reduce(np.maximum, 0) > lists.reduce(np.minimum, 0)
    return len(pc.unique(rows["question"].take(lists.offsets[:-1][differing])))
