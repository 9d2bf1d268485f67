"""The step that reads and checks the user's files. Each part is its own file, so it is keyed on its own."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...data.dataset import read_dataset
from ...data.limits import LONGEST_TEXT
from ...data.sources import Sources
from ...features.core.graph import Graph
from ...stacking.parts import describe_texts, write_part, write_rows
from ...steps.step import Call


def read(call: Call, names: list[str], columns: str | None, numbers: list[str], units: str | None) -> dict[str, Any]:
    tests = tuple(call.inputs_under("test").values())
    dataset = read_dataset(Sources(call.inputs["train"], tests, call.inputs.get("ids")), columns, numbers, units)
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
        segments={"perimeter": _perimeters(Graph(pairs.first, pairs.second, blank.to_numpy(False), rows))},
    )
    return describe_texts(call, pairs.texts, LONGEST_TEXT) | {
        "text_headings": dataset.text_headings,
        "segment_names": ["Neither question recurs", "One question recurs", "Both questions recur"],
        "understood": dataset.understood,
        "test_columns": dataset.test_columns,
        "train_rows": rows,
        "test_rows": len(dataset.test_ids),
    }


def _perimeters(graph: Graph) -> np.ndarray:
    """For each row, whether neither, one or both of its questions occur in other pairs."""
    first, second = graph.others(np.ones(len(graph)))
    return ((first > 0).astype(np.int8) + (second > 0))[graph.pair_of_row]
