"""The steps of the feature families."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from safetensors.numpy import save

from ...data.lists import QUESTION_NAMES, read_list
from ...features.core.columns import as_stored
from ...features.core.texts import State, Texts
from ...steps.code import load
from ...steps.row_tables import Columns, read_column, write_table
from ...steps.step import Call
from ...steps.threads import each
from .candidates import LONGEST_ANSWER, Candidates, whole_questions


def from_text(call: Call, module: str, corpus: str | None = None) -> None:
    """`corpus` is the name of the user's, which only enters the key."""
    family, rows, state = load(module), pq.read_table(call.inputs["rows"]), {}
    if corpus:
        state = family.from_corpus(Texts.of(read_list(call.inputs["corpus"], QUESTION_NAMES).texts, LONGEST_ANSWER))
    elif hasattr(family, "fit"):
        state = family.fit(Candidates.of(rows))
    call.outputs["safetensors"].write_bytes(save(state))

    def columns(span: slice) -> Columns:
        return as_stored(family.apply(state, Candidates.of(rows[span]), call.inputs_under("file")))

    write_table(call.output, each(columns, whole_questions(rows), call.threads), len(rows))


def from_labels(call: Call, module: str, folds: int) -> None:
    """The family is only ever handed labels that its rows may see: not the predicted fold's, nor their own fold's."""
    family, candidates = load(module), Candidates.read(call.inputs["rows"])
    targets, fold_of_row = read_column(call.inputs["labels"]), read_column(call.inputs["folds"], "fold")
    call.outputs["safetensors"].write_bytes(save(family.learn(candidates, targets)))
    rows_of = [np.flatnonzero(fold_of_row == fold) for fold in range(folds)]
    parts = [[Candidates.of(own[span]) for span in whole_questions(own)] for own in map(candidates.rows.take, rows_of)]

    def columns(state: State, fold: int) -> pa.Table:
        return pa.concat_tables(pa.table(as_stored(family.apply(state, part, {}))) for part in parts[fold])

    found: dict[tuple[int, int], pa.Table] = {}
    for one, other in combinations_with_replacement(range(folds), 2):
        state = family.learn(candidates, np.where(np.isin(fold_of_row, (one, other)), np.nan, targets))
        found |= {(predicted, own): columns(state, own) for predicted, own in {(one, other), (other, one)}}
        call.progress(len(found) / folds**2)

    def versions() -> Iterator[dict[str, Any]]:
        places = np.argsort(np.concatenate(rows_of))
        for predicted in range(folds):
            table = pa.concat_tables(found[predicted, own] for own in range(folds)).take(places)
            yield dict(zip(table.column_names, table.columns, strict=True))

    write_table(call.output, versions(), len(candidates), folds)
