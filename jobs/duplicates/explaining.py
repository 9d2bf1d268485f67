"""What moved a pair's score: the feature families, and the words."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from ...data.fields import Field
from ...features.pair.rows import text_pairs
from ...stacking.explanation import as_text, family_effects, largest, word_effects
from ...stacking.stored_stack import StoredStack

_SHOWN = 5
_OVERRULED = 1e-6


@dataclass(frozen=True)
class Explanation:
    """An effect is what the logit would lose without that family or word. Above 0, it speaks for a duplicate."""

    probability: float
    families: dict[str, float]
    """The largest effect first."""
    words: dict[str, float]
    """Likewise. A word is left out of both texts at once."""
    rule: str | None = None
    """Why the probability is not the models' own, as for two copies of one text."""

    def __str__(self) -> str:
        parts = {"rule": self.rule, "families": as_text(self.families), "words": as_text(self.words)}
        return " | ".join(f"{name}: {text}" for name, text in parts.items() if text)


def explanations(
    stack: StoredStack, left: pa.Array, right: pa.Array, fields: list[Field], probabilities: np.ndarray
) -> list[Explanation]:
    """`probabilities` are those that `predict` gives."""

    def score(rows: np.ndarray, first: pa.Array, second: pa.Array, *of_fields: pa.Array) -> np.ndarray:
        sides = iter(of_fields)
        changed = [
            field.take(rows) if field.numeric else replace(field, left=next(sides), right=next(sides))
            for field in fields
        ]
        return stack.predict(text_pairs(first, second, stack.files, changed))[:, 0]

    pairs = text_pairs(left, right, stack.files, fields)
    features = stack.features(pairs)
    *_, own = stack.predictions(features).values()
    families = family_effects(stack, features, lambda values: np.full(len(values), np.nan, np.float32))
    # The texts as the features read them, which for a long pair is past its shared opening.
    texts = [side.array("raw") for side in pairs]
    texts += [side for field in fields if not field.numeric for side in (field.left, field.right)]
    words = word_effects(texts, score)
    return [
        Explanation(
            float(probability),
            largest({name: effects[row] for name, effects in families.items()}, _SHOWN),
            largest(words[row], _SHOWN),
            _rule(probability, own[row, 0], left[row].as_py(), right[row].as_py()),
        )
        for row, probability in enumerate(probabilities)
    ]


def _rule(probability: float, of_the_models: float, first: str, second: str) -> str | None:
    if abs(probability - of_the_models) < _OVERRULED:
        return None
    if not first or not second:
        return "a text is empty"
    return "the texts are copies" if probability > of_the_models else "the texts differ in a detail that matters"
