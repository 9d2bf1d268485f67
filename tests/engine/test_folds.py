import numpy as np
import pytest

from qastack.features.core.graph import Graph
from qastack.jobs.duplicates.folds import connected_groups
from qastack.stacking.folds import deal


@pytest.mark.parametrize(("rows", "positives"), [(50, 0.4), (500, 0.01), (3000, 0.01), (50_000, 0.37)])
def test_folds_are_balanced_in_size_and_label_and_keep_groups_whole(rows, positives):
    chance = np.random.default_rng(0)
    groups, labels = chance.integers(rows * 5, size=rows), chance.permutation(rows) < rows * positives
    slices = deal(groups, labels, 5, seed=1)
    assert len(set(zip(groups, slices, strict=True))) == len(set(groups))
    assert np.ptp(np.bincount(slices % 5)) <= 2 + rows / 200
    assert np.ptp(np.bincount(slices % 5, labels)) <= 3 + rows / 2000
    assert not np.array_equal(slices, deal(groups, labels, 5, seed=2))


def test_only_a_component_too_large_for_a_fold_is_cut():
    chain = [(node, node + 1) for node in range(300)]
    triangles = [(base + a, base + b) for base in range(400, 700, 3) for a, b in ((0, 1), (1, 2), (0, 2))]
    first, second = np.array(chain + chain[:50] + triangles).T
    groups = connected_groups(Graph(first, second, np.zeros(700, bool), len(first)), folds=5)
    assert np.array_equal(groups[:50], groups[300:350])
    assert np.ptp(groups[350:].reshape(-1, 3), axis=1).max() == 0
    assert np.bincount(groups).max() <= len(groups) / 5
    assert np.count_nonzero(np.diff(groups[:300])) < 20
