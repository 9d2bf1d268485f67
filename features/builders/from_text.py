"""The step of a text family: `fit` on the corpus, then `apply` to one chunk of pairs after another."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from safetensors.numpy import save

from ...steps.code import load
from ...steps.step import Job
from ...steps.tables import Columns, Table, chunks, read_column, write_table
from ..core.columns import as_stored
from ..core.texts import Corpus, TextPairs, Texts


def build(job: Job, module: str, views: list[str], settings: dict[str, Any]) -> None:
    family, files = load(module), job.inputs_under("file")
    texts = Texts.read(job.inputs["prepared"], views)
    state = family.fit(Corpus(texts, job.seed, files), **settings) if hasattr(family, "fit") else {}
    job.outputs["safetensors"].write_bytes(save(state))

    first, second = (read_column(job.inputs["pairs"], side) for side in ("first", "second"))
    train_rows, size = Table(job.inputs["pairs"]).train_rows, texts.chunk_rows()

    def parts() -> Iterator[Columns]:
        for span in chain(chunks(0, train_rows, size), chunks(train_rows, len(first), size)):
            yield as_stored(family.apply(state, TextPairs(texts.take(first[span]), texts.take(second[span]), files)))
            job.progress(span.stop / len(first))

    write_table(job.output, parts(), train_rows)
