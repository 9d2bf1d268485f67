"""Finding the columns that mean something else in the test rows than in the training rows.

A column has drifted if no mixture of the two classes' training values looks like its test values. So a test set
that merely has another share of positives loses nothing. No test label is read.
"""

import json
from typing import Any

import numpy as np

from ...features.core.sampling import sample_rows
from ...steps.row_tables import RowTable, read_column
from ...steps.step import Call

_MOST_ROWS = 50_000
_LEVELS = np.linspace(0.02, 0.98, 25)
# The largest gap between the two cumulative distributions that is let pass, and its floor in standard errors.
_WIDEST_GAP, _STANDARD_ERRORS = 0.1, 4.5


def find_drift(call: Call) -> dict[str, Any]:
    """Writes the names of each family's drifted columns."""
    labels, curves = read_column(call.inputs["labels"]), {}
    rows, test_rows = sample_rows(len(labels), _MOST_ROWS), 0
    labels = labels[rows]
    for family, path in call.inputs_under("features").items():
        table = RowTable(path)
        test_rows = min(table.test_rows, _MOST_ROWS)
        train, test = table.train().take(rows), table.test().take(sample_rows(table.test_rows, _MOST_ROWS))
        for name in train.column_names:
            curves[family, name] = _curves(train[name].to_numpy(), labels, test[name].to_numpy())
    negative, positive, test = np.array(list(curves.values())).transpose(1, 0, 2)
    apart = positive - negative
    share = np.clip(np.sum((test - negative) * apart) / max(np.sum(apart**2), 1e-9), 0, 1)
    gaps = np.abs(negative + share * apart - test).max(axis=1)
    fewest = max(1, np.bincount(labels, minlength=2).min())
    widest = max(_WIDEST_GAP, _STANDARD_ERRORS / 2 * (1 / fewest + 1 / test_rows) ** 0.5)
    drifted: dict[str, list[str]] = {}
    for (family, name), gap in zip(curves, gaps, strict=True):
        if gap > widest:
            drifted.setdefault(family, []).append(name)
    call.output.write_text(json.dumps(drifted))
    return {"drifted": int(np.sum(gaps > widest)), "columns": len(gaps)}


def _curves(train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> list[np.ndarray]:
    """The cumulative distributions of the negatives, the positives and the test rows. Unknown values come first."""
    train, test = (np.nan_to_num(values, nan=-1e38) for values in (train, test))
    cuts = np.quantile(train, _LEVELS, method="lower")
    parts = train[labels == 0], train[labels == 1], test
    return [np.searchsorted(np.sort(part), cuts, side="right") / max(len(part), 1) for part in parts]
