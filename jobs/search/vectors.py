"""A question's vector, from a pretrained encoder, from the one trained on the user's pairs, from both or neither."""

import numpy as np
import pyarrow as pa

from ...features.core.texts import State, Texts
from . import bag_encoder
from .letters import letter_vectors, unit
from .pretrained import Pretrained
from .question import Wording, whole_text

_TITLE_WEIGHT = 0.6
_CHARACTERS = 600


class Vectors:
    def __init__(self, pretrained: Pretrained | None, bag: State | None) -> None:
        self._pretrained, self._bag = pretrained, bag

    def embed(self, wordings: list[Wording]) -> np.ndarray:
        """Unit vectors: that of the whole text's opening, plus that of the title."""
        with_both = [row for row, (title, body) in enumerate(wordings) if title and body]
        vectors = self._of_texts(_texts_of(wordings))
        vectors[with_both] += _TITLE_WEIGHT * vectors[len(wordings) :]
        return unit(vectors[: len(wordings)])

    def keep_copy(self) -> None:
        if self._pretrained:
            self._pretrained.keep_copy()

    def _of_texts(self, texts: list[str]) -> np.ndarray:
        parts = [self._pretrained.embed(texts)] if self._pretrained else []
        if self._bag:
            parts.append(bag_encoder.embed(self._bag, Texts.of(pa.array(texts, pa.large_string()))))
        return np.hstack(parts) if parts else letter_vectors(texts)


def _texts_of(wordings: list[Wording]) -> list[str]:
    """Each whole text, and then the title of each question that also has a body."""
    titles = [title for title, body in wordings if title and body]
    return [text[:_CHARACTERS] for text in (*map(whole_text, wordings), *titles)]
