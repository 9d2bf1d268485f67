"""The step that writes the final test predictions as a submission. The prior is shifted here and nowhere else."""

import numpy as np
import pyarrow.parquet as pq

from ..data.submission import write_submission
from ..stacking.prior import shift
from ..steps.step import Job
from ..steps.tables import read_column


def write(job: Job, prior: list[float]) -> None:
    ids, labels = pq.ParquetFile(job.inputs["ids"]).read(), read_column(job.inputs["labels"])
    probabilities = read_column(job.inputs["predictions"])[len(labels) :]
    if prior:
        trained, segments = np.split(read_column(job.inputs["segments"]), [len(labels)])
        probabilities = shift(probabilities, segments, labels, trained, prior).astype(np.float32)
    write_submission(job.output, ids.column_names[0], ids.column(0), probabilities)
