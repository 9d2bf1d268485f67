"""A question's vector in the index: the trained bag's, and beside it the pretrained encoder's if there is one."""

import numpy as np

from ...features.core.columns import Numbers, ratio
from ...features.core.texts import State, Texts
from ...steps.threads import in_chunks
from . import bag_encoder
from .frozen_vectors import FrozenVectors

# A unit vector's values then fill a byte.
_SCALE = 450
_TEXTS_AT_ONCE = 16_384


class Vectors:
    def __init__(self, state: State, frozen: FrozenVectors | None) -> None:
        self._state, self._frozen = state, frozen
        self.dimensions = bag_encoder.DIMENSIONS + (len(state["centre"]) if frozen else 0)

    def embed(self, texts: Texts) -> np.ndarray:
        frozen = self._frozen.embed(texts.strings("raw")) if self._frozen else None

        def of(span: slice) -> np.ndarray:
            some = texts if span.stop - span.start == len(texts) else texts.take(np.arange(span.start, span.stop))
            parts = [bag_encoder.embed(self._state, some)]
            if frozen is not None:
                # Most of a pretrained vector is a direction that all texts share.
                centred = frozen[span] - self._state["centre"]
                parts.append(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6))
            return np.clip(np.rint(np.hstack(parts) * _SCALE), -127, 127).astype(np.int8)

        return np.concatenate(in_chunks(of, len(texts), _TEXTS_AT_ONCE))


def cosines(first: np.ndarray, second: np.ndarray) -> Numbers:
    """Between matching rows, for each part of the vectors."""
    parts = {"bag": slice(0, bag_encoder.DIMENSIONS), "frozen": slice(bag_encoder.DIMENSIONS, first.shape[1])}
    columns = {}
    for name, part in parts.items():
        a, b = first[:, part].astype(np.float32), second[:, part].astype(np.float32)
        if a.shape[1]:
            lengths = np.sqrt(np.einsum("ij,ij->i", a, a) * np.einsum("ij,ij->i", b, b))
            columns[name] = ratio(np.einsum("ij,ij->i", a, b), lengths)
    return columns
