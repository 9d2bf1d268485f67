"""The step that writes the final test predictions as a submission."""

import pyarrow.parquet as pq

from ..data.submission import write_submission
from ..steps.step import Job
from ..steps.tables import Table


def write(job: Job) -> None:
    ids = pq.ParquetFile(job.inputs["ids"]).read()
    probabilities = Table(job.inputs["predictions"]).test().column(0).to_numpy()
    write_submission(job.output, ids.column_names[0], ids.column(0), probabilities)
