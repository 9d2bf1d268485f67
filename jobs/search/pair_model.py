"""The model that `qastack run` stored, as the search uses it."""

from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq

from ... import Model
from ...steps.shelf import Shelf

_LONGEST_TITLE, _LEAST_SHARE_OF_BODIES = 200, 0.1
_SAMPLE = 10_000


class PairModel(Model):
    def __init__(self, work: Path, shelf: Shelf) -> None:
        super().__init__(work)
        texts = pq.read_table(shelf.path("training:texts")).column(0)
        sample = texts[:: 1 + len(texts) // _SAMPLE]
        has_body = pc.or_(pc.greater(pc.utf8_length(sample), _LONGEST_TITLE), pc.match_substring(sample, "\n"))
        self.knows_bodies: bool = pc.mean(has_body).as_py() >= _LEAST_SHARE_OF_BODIES
        """False if it was trained on one-line texts, which teach it nothing about whole tickets."""
