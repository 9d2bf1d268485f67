"""The step that reads and checks the user's files. Each part is its own file, so it is keyed on its own."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...data.dataset import Dataset, read_dataset
from ...data.fields import Field
from ...data.limits import LONGEST_TEXT
from ...data.sources import Sources
from ...features.core.graph import Graph
from ...features.core.sampling import sample_rows
from ...features.pair.codes import codes_in
from ...stacking.parts import describe_texts, write_part, write_rows
from ...steps.row_tables import Columns
from ...steps.step import Call
from .mining import FOLD_UNIT, with_mined_negatives

# Where fewer texts hold a code, the family `codes` is not worth its time.
_SHARE_WITH_CODES = 0.1


def read(call: Call, names: list[str], columns: str | None, numbers: list[str], units: str | None) -> dict[str, Any]:
    tests = tuple(call.inputs_under("test").values())
    dataset = read_dataset(Sources(call.inputs["train"], tests, call.inputs.get("ids")), columns, numbers, units)
    given_rows = len(dataset.labels)
    if dataset.labels.all():
        dataset, units = with_mined_negatives(dataset), units or FOLD_UNIT
    pairs, rows = dataset.pairs, len(dataset.labels)
    blank = pc.equal(pairs.texts, "")
    write_part(call, "texts", {"text": pairs.texts})
    write_part(call, "blank", {"blank": blank})
    write_part(call, "ids", {dataset.id_column: dataset.test_ids})
    write_part(call, "train_ids", {"id": dataset.train_ids})
    write_part(call, "units", {units: dataset.units} if units else {})
    write_rows(
        call,
        rows,
        rows={"first": pairs.first, "second": pairs.second},
        labels={"label": dataset.labels},
        numbers={name: values.astype(np.float32) for name, values in dataset.numbers.items()},
        fields=_field_columns(dataset.fields),
        segments={"perimeter": _perimeters(Graph(pairs.first, pairs.second, blank.to_numpy(False), rows))},
    )
    return describe_texts(call, pairs.texts, LONGEST_TEXT) | {
        "text_headings": dataset.text_headings,
        "field_headings": dataset.field_headings,
        "has": _optional_inputs(dataset),
        "segment_names": ["Neither question recurs", "One question recurs", "Both questions recur"],
        "understood": dataset.understood,
        "test_columns": dataset.test_columns,
        "train_rows": rows,
        "mined_rows": rows - given_rows,
        "test_rows": len(dataset.test_ids),
    }


def _perimeters(graph: Graph) -> np.ndarray:
    """For each row, whether neither, one or both of its questions occur in other pairs."""
    first, second = graph.others(np.ones(len(graph)))
    return ((first > 0).astype(np.int8) + (second > 0))[graph.pair_of_row]


def _field_columns(fields: list[Field]) -> Columns:
    return {f"{side}_{field.name}": getattr(field, side) for field in fields for side in ("left", "right")}


def _optional_inputs(dataset: Dataset) -> list[str]:
    texts = dataset.pairs.texts
    _, codes = codes_in(pc.utf8_slice_codeunits(texts.take(sample_rows(len(texts), 2000)), 0, LONGEST_TEXT))
    has = {"fields": bool(dataset.fields), "codes": np.mean(codes.lengths > 0) >= _SHARE_WITH_CODES}
    return [name for name, is_there in has.items() if is_there]
