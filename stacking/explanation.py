"""What moved a stored stack's score: how its logit falls when a family says nothing, or a word is left out."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import regex

from ..steps.row_tables import Columns
from .metrics import logit
from .stored_stack import StoredStack

_SMALLEST_SHOWN = 0.005
# Each word costs one more prediction.
_MOST_WORDS = 40
_WORD = regex.compile(r"(?V1)\p{Han}|[\w--\p{Han}]+(?:[.,'’][\w--\p{Han}]+)*(?:\+\+|#)?")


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


def word_effects(sides: Sequence[pa.Array], score: Callable[..., np.ndarray]) -> list[dict[str, float]]:
    """For each row, what its logit loses without each word.

    `score` is given variants of the rows: the row that each comes from, and then their texts, side by side.
    """
    rows = list(zip(*(side.to_pylist() for side in sides), strict=True))
    words = list(map(_words_to_try, rows))
    variants = [
        [_without(word, text) for text in texts] for texts, own in zip(rows, words, strict=True) for word in ("", *own)
    ]
    counts = [1 + len(own) for own in words]
    changed = (pa.array(side, pa.large_string()) for side in zip(*variants, strict=True))
    logits = logit(score(np.repeat(np.arange(len(rows)), counts), *changed))
    of_rows = np.split(logits, np.cumsum(counts)[:-1])
    return [dict(zip(own, found[0] - found[1:], strict=True)) for own, found in zip(words, of_rows, strict=True)]


def _words_to_try(texts: Sequence[str]) -> list[str]:
    """In a long row: those that not all of its texts have, and then the longest."""
    of_texts = [set(_WORD.findall(text.lower())) for text in texts]
    everywhere = set.intersection(*of_texts)
    return sorted(set.union(*of_texts), key=lambda word: (word in everywhere, -len(word), word))[:_MOST_WORDS]


def _without(word: str, text: str) -> str:
    if not word:
        return text
    return " ".join(_WORD.sub(lambda found: "" if found[0].lower() == word else found[0], text).split())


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
