"""What moved a stored stack's score: how its logit falls when one family is made to say nothing."""

from collections.abc import Callable, Mapping

import numpy as np
import pyarrow as pa

from ..steps.row_tables import Columns
from .metrics import logit
from .stored_stack import StoredStack

_SMALLEST_SHOWN = 0.005


def family_effects(
    stack: StoredStack, features: Mapping[str, Columns], blanked: Callable[[np.ndarray], np.ndarray]
) -> dict[str, np.ndarray]:
    """For a stack that gives one probability. `blanked` gives what stands in for a column, or for a prediction.

    A network cannot do without its texts, so it is listed under its own name, for its whole prediction.
    """
    predictions, top = stack.predictions(features), stack.models[-1].name

    def effect(features: Mapping[str, Columns], changed: dict[str, np.ndarray], family: str | None) -> np.ndarray:
        for model in stack.models:
            if family in model.columns or changed.keys() & model.predictions:
                changed[model.name] = model.predict(features, predictions | changed)
        return logit(predictions[top][:, 0]) - logit(changed[top][:, 0])

    effects = {}
    for family, columns in features.items():
        if not any(map(_is_text, columns.values())):
            silent = {name: _silenced(values, blanked) for name, values in columns.items()}
            effects[family] = effect({**features, family: silent}, {}, family)
            continue
        for network in (model.name for model in stack.models[:-1] if family in model.columns):
            undecided = np.nan_to_num(blanked(predictions[network][:, 0]), nan=0.5)
            effects[network.rpartition("/")[2]] = effect(features, {network: undecided[:, None]}, None)
    return effects


def largest(effects: Mapping[str, float], most: int) -> dict[str, float]:
    """Those that show in two decimals, the largest first."""
    ranked = sorted(effects.items(), key=lambda entry: -abs(entry[1]))[:most]
    return {name: float(effect) for name, effect in ranked if abs(effect) >= _SMALLEST_SHOWN}


def as_text(effects: Mapping[str, float]) -> str:
    """As in `similarity +1.20; quality -0.31`."""
    return "; ".join(f"{name} {effect:+.2f}" for name, effect in effects.items())


def _is_text(values: np.ndarray | pa.Array) -> bool:
    return not isinstance(values, np.ndarray) and not pa.types.is_list(values.type)


def _silenced(values: np.ndarray | pa.Array, blanked: Callable[[np.ndarray], np.ndarray]) -> np.ndarray | pa.Array:
    if isinstance(values, np.ndarray):
        return blanked(values)
    return pa.repeat(pa.scalar([], values.type), len(values))
