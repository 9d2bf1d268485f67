"""Which policy a post breaks, given that it breaks one.

The stack only tells bad posts from fine ones, which is all that an action depends on. So rare policies pool their
evidence, a post may break several, and a verdict that names no policy still teaches.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from safetensors.numpy import load_file, save

from ...models.building import Recipe
from ...models.learner import Context, nested, under
from ...models.weighted_bags import WeightedBags
from ...steps.step import Call
from .term_batch import QUICK_SETTINGS, term_batch

POLICY = "policy:"
"""Starts the name of a column that says which posts break a policy."""


def fit(call: Call, names: list[str]) -> None:
    breaches = pq.read_table(call.inputs["breaches"])
    batch, state = term_batch(breaches), {}
    breaks = np.array([breaches[POLICY + name].to_numpy() for name in names], np.int8)
    for number, labels in enumerate(breaks):
        state |= nested(str(number), Recipe(WeightedBags, Context(), QUICK_SETTINGS).fitted(batch, labels).state())
    call.output.write_bytes(save(state | {"are_exclusive": np.array([np.all(breaks.sum(axis=0) == 1)])}))


class Policies:
    def __init__(self, path: Path, names: list[str]) -> None:
        state, self.names = load_file(path), names
        self._are_exclusive = state["are_exclusive"][0]
        self._models = [
            Recipe(WeightedBags, Context(), QUICK_SETTINGS).restored(under(str(number), state))
            for number in range(len(names))
        ]

    def shares(self, posts: pa.Table) -> np.ndarray:
        """A column for each policy."""
        batch = term_batch(posts)
        shares = np.column_stack([model.predict(batch) for model in self._models])
        return shares / shares.sum(axis=1, keepdims=True) if self._are_exclusive else shares
