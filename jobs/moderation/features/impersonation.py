"""How like an earlier account's name this account's name looks."""

import numpy as np
import pyarrow as pa

from ....features.core.columns import Numbers
from ....features.core.texts import State
from ....features.text.lookalikes import skeletons
from ....features.text.near_copies import indexed, likeness, sketches_of
from ..posts import Posts, hashes

# Names are short, so runs of two letters are compared.
_RUN = 2


def fit(history: pa.Table) -> State:
    names = history["name"].combine_chunks()
    index = indexed(sketches_of(skeletons(names), _RUN), history["created"].to_numpy())
    return index | {"keys": history["key"].to_numpy(), "names": hashes(names)}


def apply(state: State, accounts: Posts) -> Numbers:
    names, created = accounts.table["name"].combine_chunks(), accounts.column("created")
    sketches = sketches_of(skeletons(names), _RUN)
    to_another_spelling = likeness(state, state["names"], sketches, hashes(names), created)
    return {
        "to_any_name": likeness(state, state["keys"], sketches, accounts.column("key"), created),
        "to_another_spelling": to_another_spelling,
        "looks_the_same": np.asarray(to_another_spelling == 1),
    }
