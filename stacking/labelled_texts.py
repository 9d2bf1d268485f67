"""The step that reads a table of single texts, each with the name of its class."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from ..data.columns import chosen_roles, names_in, read_text
from ..data.ids import filled_cells
from ..data.limits import LONGEST_TEXT, MIN_TRAINING_ROWS
from ..data.pairs import Pairs
from ..data.reader import read_table
from ..steps.step import Call
from .parts import describe_texts, write_part, write_rows

_USUAL_COLUMNS = "text,label"
_MOST_CLASSES = 100


def read(call: Call, names: list[str], columns: str | None) -> dict[str, Any]:
    columns = columns or _USUAL_COLUMNS
    table = read_table(call.inputs["train"], names_in(columns))
    text_columns, (label_column, *_) = chosen_roles(table, columns, "TEXT,LABEL", [2])
    texts = read_text(table, text_columns)
    cells = pc.utf8_lower(filled_cells(table, label_column, "label"))
    classes = pc.unique(cells).sort()
    if len(table) < MIN_TRAINING_ROWS or not 2 <= len(classes) <= _MOST_CLASSES:
        raise table.error(
            f"has {len(table):,} rows of {len(classes):,} classes. "
            f"Training needs {MIN_TRAINING_ROWS} rows, and 2 to {_MOST_CLASSES} classes."
        )

    distinct = Pairs.from_texts(texts, texts)
    labels = pc.index_in(cells, classes).to_numpy().astype(np.int8)
    write_part(call, "texts", {"text": distinct.texts})
    # Repeats of a text are one unit, so that no fold learns the label of another's row.
    write_rows(
        call, len(table), rows={"text": distinct.first}, labels={"label": labels}, units={"unit": distinct.first}
    )
    return describe_texts(call, distinct.texts, LONGEST_TEXT) | {
        "train_rows": len(table),
        "classes": classes.to_pylist(),
        "understood": [f"{names[0]}: {len(table):,} rows of {len(classes)} classes"],
    }
