"""What goes into a network and what comes out, whatever library it is written in."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
from scipy.special import expit, softmax


def sides_of(texts: Mapping[str, pa.Array], form: str) -> int:
    """How many texts a row has. `form` is `text` or `clean`."""
    return 2 if f"{form}2" in texts else 1


def side_by_side(texts: Mapping[str, pa.Array], form: str, sides: int) -> list[pa.Array]:
    return [texts[f"{form}{side + 1}"] for side in range(sides)]


def probabilities(logits: np.ndarray) -> np.ndarray:
    """One for each row if a row has one logit, else one for each class."""
    return expit(logits[:, 0]) if logits.shape[1] == 1 else softmax(logits, axis=1)
