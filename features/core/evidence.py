"""What the rest of the graph says of a pair, given each edge's chance of being a duplicate."""

import numpy as np

from .columns import Numbers, low_high, ratio
from .graph import Graph
from .ragged import look_up
from .triangles import triangles


def evidence(graph: Graph, weights: np.ndarray, pairs: np.ndarray) -> Numbers:
    """Columns for the pairs with these numbers. A NaN weight is unknown. No pair's own weight counts for it."""
    weights = np.where(graph.is_edge, weights, np.nan)
    first, second = graph.first[pairs], graph.second[pairs]
    around = triangles(graph, weights, pairs)
    columns = {
        "triangles_1_1": around.both,
        "triangles_1_0": around.one,
        "triangles_0_0": around.known - around.both - around.one,
        "triangles_1_1_share": ratio(around.both, around.both + around.one),
        "best_triangle_1_1": around.best_both,
        "best_triangle_1_0": around.best_one,
    }

    known = np.flatnonzero(~np.isnan(weights))
    ends, values = np.r_[graph.first[known], graph.second[known]], np.tile(weights[known], 2)
    own_count, own = ~np.isnan(weights[pairs]), np.nan_to_num(weights[pairs])
    counts, totals = np.bincount(ends, minlength=graph.nodes), np.bincount(ends, values, graph.nodes)
    seen = [counts[side] - own_count for side in (first, second)]
    duplicates = [np.where(count > 0, totals[side] - own, 0) for side, count in zip((first, second), seen, strict=True)]
    columns |= low_high("duplicates", *duplicates)
    columns |= low_high("non_duplicates", seen[0] - duplicates[0], seen[1] - duplicates[1])
    columns |= low_high("duplicate_share", ratio(duplicates[0], seen[0]), ratio(duplicates[1], seen[1]))

    component = graph.components[graph.first[known]]
    sides = [graph.components[first], graph.components[second]]
    counts, totals = (
        np.bincount(component, minlength=graph.nodes),
        np.bincount(component, weights[known], graph.nodes),
    )
    # Rounded, or a large component's share would tell a tree which slice was hidden.
    share = ratio(totals[sides[0]] + totals[sides[1]] - 2 * own, counts[sides[0]] + counts[sides[1]] - 2 * own_count)
    columns["component_duplicate_share"] = np.round(share * 50) / 50

    rest = weights.copy()
    rest[pairs] = np.nan
    return columns | _clusters(graph, rest, first, second)


def _clusters(graph: Graph, weights: np.ndarray, first: np.ndarray, second: np.ndarray) -> Numbers:
    """A cluster is what paths of duplicates join."""
    cluster = graph.keeping(weights > 0.5).components
    sizes, a, b = np.bincount(cluster), cluster[first], cluster[second]
    wanted = np.zeros(len(sizes), bool)
    wanted[a] = wanted[b] = True
    refusals = np.flatnonzero(weights <= 0.5)
    left, right = cluster[graph.first[refusals]], cluster[graph.second[refusals]]
    near = wanted[left] & wanted[right]
    between, counts = np.unique(_key(left[near], right[near]), return_counts=True)
    refused = np.bincount(np.r_[left, right], minlength=len(sizes))
    return (
        {
            "duplicate_path": (a == b) & ~graph.blank[first],
            "non_duplicates_between_clusters": np.r_[counts, 0][look_up(between, _key(a, b))],
        }
        | low_high("cluster_size", sizes[a], sizes[b])
        | low_high("cluster_non_duplicates", refused[a] / sizes[a], refused[b] / sizes[b])
    )


def _key(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)
