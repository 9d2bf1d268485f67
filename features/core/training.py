"""Feeding texts to gensim so that a fit repeats exactly, and takes bounded time."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .texts import Texts

MOST_TEXTS = 1_000_000


class Sentences:
    """Token lists that gensim can read many times without holding them all."""

    def __init__(self, texts: Texts, expand: Callable[[list[str]], list[str]] = lambda tokens: tokens) -> None:
        self._texts, self._expand = texts, expand

    def __iter__(self) -> Iterator[list[str]]:
        for part in self._texts.chunks():
            # gensim refuses an empty vocabulary, so an empty text is one full stop.
            yield from (self._expand(text.split() or ["."]) for text in part.strings("clean"))


def gensim_settings(texts: Texts, dimensions: int, epochs: int | None, seed: int) -> dict[str, Any]:
    """A small corpus gets more epochs and keeps its rare words. More than one worker would not repeat."""
    return {
        "vector_size": dimensions,
        "epochs": epochs or int(np.clip(2_000_000 // len(texts), 2, 20)),
        "min_count": 1 if len(texts) < 20_000 else 3,
        "max_final_vocab": 200_000,
        "workers": 1,
        "seed": seed,
    }
