"""Look-alike letters and invisible characters, which get words past a filter."""

import numpy as np

from ....features.core.columns import Numbers
from ....features.core.texts import State
from ..posts import Posts


def apply(state: State, posts: Posts) -> Numbers:
    return {"letters": np.log1p(posts.disguised_letters)}
