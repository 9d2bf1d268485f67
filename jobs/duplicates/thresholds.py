"""The step that finds the thresholds which reach given precisions."""

from typing import Any

from ...stacking.metrics import threshold_for
from ...steps.row_tables import read_column
from ...steps.step import Call

_PRECISIONS = (0.9, 0.95, 0.99)


def choose(call: Call) -> dict[str, Any]:
    labels, probabilities = read_column(call.inputs["labels"]), read_column(call.inputs["predictions"])
    found = [
        (precision, *(threshold_for(precision, labels, probabilities) or (None, 0.0))) for precision in _PRECISIONS
    ]
    return {"thresholds": [dict(zip(("precision", "threshold", "recall"), row, strict=True)) for row in found]}
