"""The step that reads the training table, finds negatives if it has no labels, and deals the folds."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...data.answers import read_answers
from ...stacking.folds import deal, write_folds
from ...steps.row_tables import write_whole
from ...steps.step import Call
from .candidates import canonical_order, lists_of
from .collection import RETRIEVED, Collection

FEWEST_QUESTIONS = 10


def read(call: Call, name: str, columns: str | None, folds: int) -> dict[str, Any]:
    """`name` only enters the key: a file's ending says how it is read."""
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
    if (telling := _telling_questions(rows, targets)) < max(FEWEST_QUESTIONS, folds):
        raise given.table.error(
            f"too few questions: {telling} have both a better and a worse candidate, "
            f"and training needs {max(FEWEST_QUESTIONS, folds)}. It was read as {given.understood}."
        )
    pq.write_table(rows, call.outputs["rows.parquet"])
    pq.write_table(pa.table({"answer": answers.take(pc.sort_indices(answers))}), call.outputs["answers.parquet"])
    lone = {"labels": targets.astype(np.float32), "groups": groups, "segments": np.zeros(len(rows), np.int8)}
    for part, values in lone.items():
        write_whole(call.outputs[f"{part}.parquet"], {part: values}, len(rows))
    # By the question's text, so that one that was asked twice stays in one fold.
    slices = deal(pc.rank(rows["question"], tiebreaker="dense").to_numpy(), targets, folds, call.seed)
    dealt = write_folds(
        call.outputs["folds.parquet"], slices, folds, "folds that keep a question's candidates together"
    )
    return {"understood": [*understood, dealt["explanation"]], "rows": len(rows), "has": sorted(has)}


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
