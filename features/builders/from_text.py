"""The step of a text family: `fit` on the corpus, then `apply` to one chunk of pairs after another."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from safetensors.numpy import save

from ...steps.code import load
from ...steps.row_tables import Columns, RowTable, chunks, read_column, write_table
from ...steps.step import Call
from ..core.columns import as_stored
from ..core.texts import Corpus, TextPairs, Texts


def build(call: Call, module: str, views: list[str], settings: dict[str, Any]) -> None:
    family, files = load(module), call.inputs_under("file")
    texts = Texts.read(call.inputs["prepared"], views)
    state = family.fit(Corpus(texts, call.seed, files), **settings) if hasattr(family, "fit") else {}
    call.outputs["safetensors"].write_bytes(save(state))

    first, second = (read_column(call.inputs["pairs"], side) for side in ("first", "second"))
    train_rows, size = RowTable(call.inputs["pairs"]).train_rows, texts.chunk_rows()

    def parts() -> Iterator[Columns]:
        for span in chain(chunks(0, train_rows, size), chunks(train_rows, len(first), size)):
            yield as_stored(family.apply(state, TextPairs(texts.take(first[span]), texts.take(second[span]), files)))
            call.progress(span.stop / len(first))

    write_table(call.output, parts(), train_rows)
