"""The rules that overrule the stored stack on a pair, and the step that scores the stack with them applied."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...features.pair.contrasts import guarded, tolerated_kinds
from ...features.pair.plain_cases import with_plain_cases
from ...stacking.gather import write_scored
from ...stacking.metrics import threshold_for
from ...stacking.predictions import as_predictions
from ...steps.row_tables import read_column
from ...steps.step import Call
from ...steps.threads import in_chunks

_PRECISIONS = (0.9, 0.95, 0.99)
_MOST_VOTERS = 50_000
_PAIRS_AT_ONCE = 8192


def overruled(probabilities: np.ndarray, left: pa.Array, right: pa.Array, tolerated: list[str] | None) -> np.ndarray:
    """What `predict` makes of the stack's probabilities. A model stored with no list of `tolerated` is not guarded."""
    probabilities = with_plain_cases(probabilities, left, right)
    return probabilities if tolerated is None else guarded(probabilities, left, right, tolerated)


def describe(call: Call, objective: str, mined_rows: int) -> dict[str, Any]:
    """Learns which contrasts the labels tolerate, and gives the scores and thresholds that `predict` then has."""
    labels, stacked = read_column(call.inputs["labels"]), read_column(call.inputs["predictions"])
    texts = pq.read_table(call.inputs["texts"]).column(0).combine_chunks()
    first, second = (read_column(call.inputs["rows"], side)[: len(labels)] for side in ("first", "second"))

    # Only the user's own labels vote. Mined rows come last, and a stack that learnt from them is no witness either.
    voters = np.random.default_rng(0).permutation(len(labels) - mined_rows)[:_MOST_VOTERS]
    witness = None if mined_rows else stacked[voters]
    tolerated = tolerated_kinds(texts.take(first[voters]), texts.take(second[voters]), labels[voters], witness)

    def overrule(rows: slice) -> np.ndarray:
        return overruled(stacked[rows], texts.take(first[rows]), texts.take(second[rows]), tolerated)

    final = as_predictions(np.concatenate(in_chunks(overrule, len(labels), _PAIRS_AT_ONCE)))
    thresholds = []
    for precision in _PRECISIONS:
        threshold, recall = threshold_for(precision, labels, final[:, 0]) or (None, 0.0)
        thresholds.append({"precision": precision, "threshold": threshold, "recall": recall})
    return write_scored(call, objective, final, final[:0]) | {"thresholds": thresholds, "tolerated": tolerated}
