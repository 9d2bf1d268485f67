"""The step that cleans and tokenises each distinct text once."""

import pyarrow.parquet as pq

from ...data.limits import LONGEST_TEXT
from ...steps.step import Call
from ..core.cleaning import prepare

_TEXTS_AT_ONCE = 131_072
_BYTES_AT_ONCE = 10_000_000


def build(call: Call, longest: int = LONGEST_TEXT) -> None:
    texts = pq.read_table(call.inputs["texts"]).column(0).combine_chunks()
    size = max(1, min(_TEXTS_AT_ONCE, len(texts) * _BYTES_AT_ONCE // (texts.nbytes + 1)))
    with pq.ParquetWriter(
        call.output, prepare(texts[:0]).schema, compression="none", use_dictionary=False, write_statistics=False
    ) as file:
        for start in range(0, len(texts), size):
            file.write_table(prepare(texts[start : start + size], longest), row_group_size=65_536)
