"""Parabel (Prabhu et al., 2018): trees over the tags, a linear classifier at each node, and beam search.

A node's classifier learns from the rows that have a tag under the node's parent. A tag is a leaf, and its score is
the product of the probabilities on the way down to it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...features.core.jit import jit
from ...steps.step import Call
from . import arrays
from .clustering import bounds, halvings, mean_rows, ordered_tags
from .linear import fit_together
from .matrices import NO_TAG, Compactor, Matrix, Shortlist, first_at_least, keep_if_among_best

LEAF_TAGS = 100
BEAM = 10
# The paper's nodes have two children. A pass costs about as much for 32, and the tree is then a fifth as deep.
_MOST_HALVINGS_TO_A_LEVEL = 5
# Shorter steps at the end keep the last few rows from swaying the weights.
_PACES = (1, 1, 0.7, 0.4, 0.2)
_LEAST_WEIGHT = 0.06


class Shape:
    """The nodes of a balanced tree, numbered level by level. The root is 0, and the tags come last."""

    def __init__(self, tags: int) -> None:
        depth = halvings(tags, LEAF_TAGS)
        levels = -(-depth // _MOST_HALVINGS_TO_A_LEVEL)
        edges = [bounds(tags, -(-level * depth // max(levels, 1))) for level in range(levels + 1)]
        edges.append(np.arange(tags + 1))
        self.starts = np.concatenate([level[:-1] for level in edges])
        """Each node's first tag, as a place in the tree's order."""
        self.stops = np.concatenate([level[1:] for level in edges])
        self.parents = len(self.starts) - tags
        counts = [np.diff(np.searchsorted(lower, upper)) for upper, lower in zip(edges, edges[1:], strict=False)]
        self.children = 1 + np.r_[0, np.cumsum(np.concatenate(counts))]
        """The children of node `i` are those from `children[i]` up to `children[i + 1]`."""


class Classifiers(NamedTuple):
    """Those of some nodes in one tree."""

    features: np.ndarray
    nodes: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    """One for every node of the tree, and 0 for those that belong to another part."""


Parts = Callable[[], Iterable[tuple[int, Classifiers]]]
"""Gives each part with its tree's number. The parts are read twice, so that only one need be in memory."""


def fit_classifiers(
    features: Matrix,
    labels: Matrix,
    order: np.ndarray,
    seed: int,
    part: int = 0,
    parts: int = 1,
    progress: Callable[[float], None] = lambda share_done: None,
) -> Classifiers:
    """Those in one of `parts` runs of neighbouring subtrees. The result does not depend on the number of parts."""
    shape, rows_by_tag, compact = Shape(len(order)), labels.T.tocsr()[order], Compactor(features)
    parents = np.flatnonzero(shape.starts[: shape.parents] * parts // len(order) == part)
    # The paper's cost of 1 suits tags with about 16 rows each. With more, a stronger penalty does better.
    cost = float(np.clip(4 * (len(order) / labels.nnz) ** 0.5, 0.25, 1.5))
    biases = np.zeros(len(shape.starts), np.float32)
    found = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))]
    for done, parent in enumerate(parents):
        first, stop = shape.children[parent : parent + 2]
        edges = rows_by_tag.indptr[np.r_[shape.starts[first:stop], shape.stops[parent]]]
        rows, places = np.unique(rows_by_tag.indices[edges[0] : edges[-1]], return_inverse=True)
        is_positive = np.zeros((len(rows), stop - first), bool)
        is_positive[places, np.repeat(np.arange(stop - first), np.diff(edges))] = True
        own, columns = compact(rows)
        random = np.random.default_rng([seed, int(parent)])
        weights, biases[first:stop] = fit_together(own, is_positive, cost, _PACES, random)
        column, child = np.divmod(np.flatnonzero(np.abs(weights) > _LEAST_WEIGHT * cost), stop - first)
        found.append((columns[column], (first + child).astype(np.int32), weights[column, child]))
        if done % 64 == 63:
            progress(done / len(parents))
    columns, nodes, weights = map(np.concatenate, zip(*found, strict=True))
    return Classifiers(columns, nodes, weights, biases)


@dataclass(frozen=True)
class Forest:
    """All trees' nodes in one numbering."""

    weights: Matrix
    """A row for each feature, so that a question reads only the rows of its own words."""
    biases: np.ndarray
    roots: np.ndarray
    children: np.ndarray
    """Each node's first child, and the number after its last."""
    tags: np.ndarray
    """NO_TAG for a node that is no leaf."""

    @classmethod
    def of(cls, orders: Sequence[np.ndarray], parts: Parts, width: int) -> "Forest":
        shape = Shape(len(orders[0]))
        size = len(shape.starts)
        roots = np.arange(len(orders), dtype=np.int32) * size
        offsets, biases = np.zeros(width + 1, np.int64), np.zeros((len(orders), size), np.float32)
        for tree, part in parts():
            offsets[1:] += np.bincount(part.features, minlength=width).cumsum()
            biases[tree] += part.biases
        nodes, values, ends = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.float32), offsets.copy()
        for tree, part in parts():
            _append_by_feature(part.features, part.nodes + roots[tree], part.weights, ends, nodes, values)
        narrow = np.int32 if offsets[-1] < 2**31 else np.int64
        weights = Matrix((values, nodes, offsets.astype(narrow)), shape=(width, biases.size))
        weights.sort_indices()
        children = np.zeros((size, 2), np.int64)
        children[: shape.parents] = np.column_stack([shape.children[:-1], shape.children[1:]])
        tags = np.concatenate([np.r_[np.full(shape.parents, NO_TAG), order] for order in orders])
        all_children = np.concatenate([children + root for root in roots])
        return cls(weights, biases.ravel(), roots, all_children, tags.astype(np.int32))

    @classmethod
    def fit(cls, features: Matrix, labels: Matrix, trees: int) -> "Forest":
        """In this process. Training takes the same path, as the three kinds of step below."""
        means = mean_rows(features, labels)
        orders = [_order(means, labels, seed) for seed in range(trees)]
        fitted = [(seed, fit_classifiers(features, labels, order, seed)) for seed, order in enumerate(orders)]
        return cls.of(orders, lambda: fitted, features.shape[1])

    def search(self, features: Matrix, length: int, beam: int = BEAM) -> Shortlist:
        """Each row's best tags, by their mean score over the trees."""
        best = Shortlist.empty(features.shape[0], length)
        rows = features.indptr, features.indices, features.data
        weights = self.weights.indptr, self.weights.indices, self.weights.data
        totals = np.zeros(self._tag_count, np.float32)
        nodes, scores = Shortlist.empty(2, beam)
        margins, reached = (
            np.empty(LEAF_TAGS + (1 << _MOST_HALVINGS_TO_A_LEVEL), np.float32),
            np.empty(len(self.roots) * beam * LEAF_TAGS, np.int32),
        )
        tree = self.biases, self.roots, self.children, self.tags
        _search(*rows, *weights, *tree, nodes, scores, margins, totals, reached, *best)
        return best

    @cached_property
    def _tag_count(self) -> int:
        return int(self.tags.max()) + 1


def cluster_step(call: Call) -> None:
    features, labels = _rows(call)
    arrays.save(call.output, {"order": _order(mean_rows(features, labels), labels, call.seed)})


def subtrees_step(call: Call, part: int, parts: int) -> None:
    order = arrays.load(call.inputs["order"])["order"]
    arrays.save(call.output, fit_classifiers(*_rows(call), order, call.seed, part, parts, call.progress)._asdict())


def forest_step(call: Call) -> dict[str, Any]:
    orders = {tree: arrays.load(path)["order"] for tree, path in call.inputs_under("order").items()}

    def parts() -> Iterator[tuple[int, Classifiers]]:
        for number, tree in enumerate(orders):
            for path in call.inputs_under(tree).values():
                yield number, Classifiers(**arrays.load(path))

    forest = Forest.of(list(orders.values()), parts, arrays.load(call.inputs["features"])["features"].shape[1])
    arrays.save(call.output, vars(forest))
    return {"weights": forest.weights.nnz}


def _rows(call: Call) -> tuple[Matrix, Matrix]:
    return arrays.load(call.inputs["features"])["features"], arrays.load(call.inputs["labels"])["labels"]


def _order(means: Matrix, labels: Matrix, seed: int) -> np.ndarray:
    """A tag that no row has stays out of the tree."""
    return ordered_tags(means, np.flatnonzero(np.bincount(labels.indices)), LEAF_TAGS, np.random.default_rng(seed))


@jit()
def _append_by_feature(
    features: np.ndarray,
    nodes: np.ndarray,
    weights: np.ndarray,
    ends: np.ndarray,
    all_nodes: np.ndarray,
    all_weights: np.ndarray,
) -> None:
    for i in range(len(features)):
        end = ends[features[i]]
        all_nodes[end], all_weights[end], ends[features[i]] = nodes[i], weights[i], end + 1


@jit(fastmath=True, error_model="numpy")
def _search(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    weight_offsets: np.ndarray,
    weight_nodes: np.ndarray,
    weights: np.ndarray,
    biases: np.ndarray,
    roots: np.ndarray,
    children: np.ndarray,
    tags: np.ndarray,
    beam_nodes: np.ndarray,
    beam_scores: np.ndarray,
    margins: np.ndarray,
    totals: np.ndarray,
    reached: np.ndarray,
    best_tags: np.ndarray,
    best_scores: np.ndarray,
) -> None:
    nodes, scores, next_nodes, next_scores = beam_nodes[0], beam_scores[0], beam_nodes[1], beam_scores[1]
    for row in range(len(best_tags)):
        count = 0
        for root in roots:
            next_nodes[0], next_scores[0] = root, 1 / len(roots)
            while next_nodes[0] != NO_TAG:
                for place in range(len(nodes)):
                    nodes[place], scores[place] = next_nodes[place], next_scores[place]
                    next_nodes[place], next_scores[place] = NO_TAG, -1
                for place in range(len(nodes)):
                    if nodes[place] == NO_TAG:
                        break
                    first, stop = children[nodes[place], 0], children[nodes[place], 1]
                    for child in range(stop - first):
                        margins[child] = biases[np.uint64(first + child)]
                    for i in range(offsets[row], offsets[row + 1]):
                        start, end = np.int64(weight_offsets[columns[i]]), np.int64(weight_offsets[columns[i] + 1])
                        at, value = first_at_least(weight_nodes, start, end, first), values[i]
                        while at < end and weight_nodes[np.uint64(at)] < stop:
                            margins[np.uint64(weight_nodes[np.uint64(at)] - first)] += value * weights[np.uint64(at)]
                            at += 1
                    above = scores[place]
                    for child in range(stop - first):
                        margins[child] = above * _probability(margins[child])
                    if tags[first] == NO_TAG:
                        for child in range(stop - first):
                            if margins[child] > next_scores[-1]:
                                keep_if_among_best(next_nodes, next_scores, first + child, margins[child])
                    else:
                        for child in range(stop - first):
                            tag = np.uint64(tags[np.uint64(first + child)])
                            totals[tag] += margins[child]
                            reached[np.uint64(count + child)] = tag
                        count += stop - first
        own_tags, own_scores, least = best_tags[row], best_scores[row], np.float32(0)
        for place in range(count):
            tag = np.uint64(reached[place])
            if totals[tag] > least:
                keep_if_among_best(own_tags, own_scores, np.int64(tag), totals[tag])
                least = max(least, own_scores[-1])
            totals[tag] = 0


@jit(fastmath=True, error_model="numpy")
def _probability(margin: np.float32) -> np.float32:
    """The paper's exp(-loss), as (1 + loss / 8) ** -8, which vector instructions can compute."""
    shortfall = max(np.float32(0), np.float32(1) - margin)
    root = np.float32(1) / (np.float32(1) + shortfall * shortfall * np.float32(0.125))
    root *= root
    root *= root
    return root * root
