"""The step that writes the final test predictions as a submission. The prior is shifted here and nowhere else."""

import numpy as np
import pyarrow.parquet as pq

from ...data.submission import write_submission
from ...stacking.prior import shift
from ...steps.row_tables import read_column
from ...steps.step import Call


def write(call: Call, prior: list[float]) -> dict[str, str | None]:
    ids, labels = pq.ParquetFile(call.inputs["ids"]).read(), read_column(call.inputs["labels"])
    probabilities = read_column(call.inputs["predictions"])[len(labels) :]
    drift = None if prior else _drift(probabilities, labels)
    if prior:
        trained, segments = np.split(read_column(call.inputs["segments"]), [len(labels)])
        probabilities = shift(probabilities, segments, labels, trained, prior).astype(np.float32)
    write_submission(call.output, ids.column_names[0], ids.column(0), probabilities)
    return {"drift": drift}


def _drift(predictions: np.ndarray, labels: np.ndarray) -> str | None:
    """Like rows get like predictions on average, so a gap beyond noise shows that the tables are not alike."""
    noise = labels.std() * (1 / len(predictions) + 1 / len(labels)) ** 0.5
    if abs(predictions.mean() - labels.mean()) < max(0.05, 4 * noise):
        return None
    return (
        f"The test pairs are unlike the training pairs: {predictions.mean():.1%} are predicted to be duplicates, "
        f"against {labels.mean():.1%} in training. The cross-validated score does not carry over to them"
    )
