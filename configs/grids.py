"""Expanding a model's `grid` into one named model for each combination of its values."""

import re
from itertools import product
from math import prod
from typing import Any

MOST_MODELS = 2000


def expand(name: str, table: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Names come from the values, so adding a value to a grid leaves the other models cached."""
    table = dict(table)
    grid = table.pop("grid", {})
    if not isinstance(grid, dict) or not all(isinstance(values, list) and values for values in grid.values()):
        raise ValueError(f"{name}.grid needs a list of values for each key, as in leaves = [31, 63]")
    if prod(map(len, grid.values())) > MOST_MODELS:
        raise ValueError(f"{name}.grid has more than {MOST_MODELS:,} combinations")
    choices = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    return {"_".join([name, *map(_label, choice.items())]): table | choice for choice in choices}


def _label(setting: tuple[str, Any]) -> str:
    key, value = setting
    text = (
        "_".join(map(str, value)) if isinstance(value, list) else value if isinstance(value, str) else f"{key}{value}"
    )
    return re.sub(r"[^a-z0-9_]", "", text.lower().replace(".", "p").replace("-", "m"))
