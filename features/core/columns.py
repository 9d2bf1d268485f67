"""Arithmetic that most families' columns share."""

from collections.abc import Mapping
from typing import Any

import numpy as np

Numbers = dict[str, np.ndarray]


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """NaN where the whole is 0."""
    return np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=whole != 0)


def low_high(name: str, first: np.ndarray, second: np.ndarray) -> Numbers:
    """A value of each side, in a form that does not depend on their order."""
    return {f"{name}_min": np.minimum(first, second), f"{name}_max": np.fmax(first, second)}


def lows_and_highs(first: Numbers, second: Numbers) -> Numbers:
    """Of two sides that have the same columns."""
    return {column: values for name in first for column, values in low_high(name, first[name], second[name]).items()}


def prefixed(prefix: str, columns: Mapping[str, np.ndarray]) -> Numbers:
    return {f"{prefix}_{name}": values for name, values in columns.items()}


def vector_distances(first: np.ndarray, second: np.ndarray) -> Numbers:
    """Between matching rows. NaN where either is all zeros, which stands for a text with no known word."""
    lengths = [np.sqrt(np.einsum("ij,ij->i", side, side)) for side in (first, second)]
    known = np.where(lengths[0] * lengths[1] > 0, 1, np.nan)
    apart = np.abs(first - second)
    return {
        "cosine": ratio(np.einsum("ij,ij->i", first, second), lengths[0] * lengths[1]),
        "euclidean": known * np.sqrt(np.einsum("ij,ij->i", apart, apart)),
        "manhattan": known * apart.sum(axis=1),
        "chebyshev": known * apart.max(axis=1),
        "bray_curtis": known * ratio(apart.sum(axis=1), np.abs(first + second).sum(axis=1)),
    }


def as_stored(columns: Mapping[str, Any]) -> dict[str, Any]:
    """Numbers become float32. Bags and texts are Arrow arrays already."""
    return {name: v.astype(np.float32, copy=False) if isinstance(v, np.ndarray) else v for name, v in columns.items()}
