"""Parabel's label tree: the tags are halved again and again by balanced spherical 2-means."""

import numpy as np

from .matrices import Compactor, Matrix, scale_to_unit

_MOST_ROUNDS = 20
_LEAST_GAIN = 1e-3


def mean_rows(features: Matrix, labels: Matrix) -> Matrix:
    """For each tag, the direction of the mean of its rows."""
    return scale_to_unit(labels.T.tocsr() @ features)


def halvings(tags: int, leaf_tags: int) -> int:
    """How often the tags must be halved until no leaf has more than `leaf_tags`."""
    return (max(tags - 1, 0) // leaf_tags).bit_length()


def bounds(tags: int, depth: int) -> np.ndarray:
    """Where each node of this depth starts among the ordered tags, and where the last one ends."""
    return np.arange((1 << depth) + 1) * tags >> depth


def ordered_tags(means: Matrix, tags: np.ndarray, leaf_tags: int, random: np.random.Generator) -> np.ndarray:
    """The tags in the order of the tree's leaves. Since the tree is balanced, this order is the whole tree."""
    order, compact = tags.astype(np.int32), Compactor(means)
    for depth in range(halvings(len(tags), leaf_tags)):
        edges = bounds(len(tags), depth + 1)
        for start, middle, stop in zip(edges[:-2:2], edges[1::2], edges[2::2], strict=True):
            own, _ = compact(order[start:stop])
            order[start:stop] = order[start:stop][_halved(own, middle - start, random)]
    return order


def _halved(means: Matrix, first_count: int, random: np.random.Generator) -> np.ndarray:
    """The rows in an order that puts one cluster's `first_count` rows before the other's."""
    count, by_column = means.shape[0], means.T
    total = by_column @ np.ones(count, np.float32)
    seeds = np.zeros(count, np.float32)
    seeds[random.choice(count, 2, replace=False)] = 1, -1
    direction, similarity = by_column @ seeds, 0.0
    order = np.arange(count)
    for _ in range(_MOST_ROUNDS):
        # Shuffled first, so that rows which share nothing with either seed do not part by their numbers.
        order = random.permutation(count) if not similarity else order
        order = order[np.argpartition(-(means @ direction)[order], first_count)]
        is_first = np.zeros(count, np.float32)
        is_first[order[:first_count]] = 1
        first = by_column @ is_first
        second = total - first
        first_length, second_length = (max(np.linalg.norm(side), np.float32(1e-6)) for side in (first, second))
        # The rows' mean cosine with their own centre.
        earlier, similarity = similarity, (first_length + second_length) / count
        if similarity - earlier < _LEAST_GAIN * similarity:
            break
        direction = first / first_length - second / second_length
    return order
