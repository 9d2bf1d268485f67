"""What moved a score: how its logit falls when one family is made the same for all of the question's candidates."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from ...features.core.ragged import Ragged
from ...stacking.metrics import logit
from ...stacking.stored import StoredStack
from ...steps.row_tables import Columns
from .catalog import FAMILIES

_SHOWN = 3
_SMALLEST_SHOWN = 0.005


def explanations(
    stack: StoredStack, features: Mapping[str, Columns], predictions: Mapping[str, np.ndarray], lists: Ragged
) -> np.ndarray:
    """For each row, text such as `similarity +1.20; quality -0.31`."""

    def levelled(values: np.ndarray) -> np.ndarray:
        known = ~np.isnan(values)
        means = lists.sum(np.where(known, values, 0)) / np.maximum(lists.sum(known), 1)
        return np.where(known, means[lists.rows], np.nan).astype(np.float32)

    *below, top = stack.models
    effects = {}
    for name, columns in features.items():
        readers, changed = [model for model in below if name in model.columns], dict(predictions)
        for model in readers:
            if FAMILIES[name].form == "texts":
                changed[model.name] = levelled(predictions[model.name])
            else:
                # An empty bag stands in for a levelled one.
                same = {key: levelled(v) if isinstance(v, np.ndarray) else _emptied(v) for key, v in columns.items()}
                changed[model.name] = model.predict(model.batch({**features, name: same}, {}))
        effect = logit(predictions[top.name]) - logit(top.predict(top.batch({}, changed)))
        effects["cross_encoder" if FAMILIES[name].form == "texts" else name] = effect - levelled(effect)

    names, table = list(effects), np.column_stack(list(effects.values()))
    texts = [
        "; ".join(f"{names[place]} {row[place]:+.2f}" for place in largest if abs(row[place]) >= _SMALLEST_SHOWN)
        for row, largest in zip(table, np.argsort(-np.abs(table), axis=1)[:, :_SHOWN], strict=True)
    ]
    return np.array([text or "nothing sets it apart" for text in texts], object)


def _emptied(bags: pa.Array) -> pa.Array:
    return pa.repeat(pa.scalar([], bags.type), len(bags))
