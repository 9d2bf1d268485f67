"""The solvers, trees, searches and measures, each against a plain or an independent version."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.metrics import ndcg_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from qastack.jobs.tags import slice as slice_module
from qastack.jobs.tags.catalog import Catalog
from qastack.jobs.tags.clustering import mean_rows, ordered_tags
from qastack.jobs.tags.linear import fit_dense, fit_together
from qastack.jobs.tags.matrices import NO_TAG, Shortlist, matrix_of, pair_products
from qastack.jobs.tags.metrics import inverse_propensities, measure
from qastack.jobs.tags.parabel import Forest, Shape, fit_classifiers
from qastack.jobs.tags.slice import Slice
from qastack.jobs.tags.terms import Vocabulary, Wording
from qastack.jobs.tags.warm_start import revealed


def matrix(dense):
    rows, columns = np.nonzero(dense)
    return matrix_of(rows, columns, dense[rows, columns], dense.shape)


def scattered(rows, width, share, seed=0):
    random = np.random.default_rng(seed)
    return random.random((rows, width), np.float32) * (random.random((rows, width)) < share)


def planted(tags, topics=8):
    """Each tag has a word of its own, and shares another with the tags of its topic."""
    own = np.tile(np.arange(tags), 4)
    features = np.hstack([np.eye(tags)[own], np.eye(topics)[own % topics], scattered(len(own), 30, 0.1) / 2])
    return matrix(normalize(features)), matrix(np.eye(tags)[own])


def test_both_solvers_reach_liblinears_weights():
    features, targets = normalize(scattered(80, 12, 0.5)), scattered(80, 3, 0.3, seed=1) > 0
    weights, biases = fit_together(matrix(features), targets, 0.7, [1] * 200, np.random.default_rng(0))
    for column, is_positive in enumerate(targets.T.copy()):
        peer = LinearSVC(C=0.7, tol=1e-8).fit(features, is_positive)
        expected = pytest.approx([*peer.coef_[0], *peer.intercept_], abs=2e-3)
        assert [*weights[:, column], biases[column]] == expected
        own, bias = fit_dense(features, np.arange(80, dtype=np.int32), is_positive, 0.7, 2000)
        assert [*own, bias] == expected


@pytest.mark.parametrize("tags", [1, 2, 100, 101, 3200, 3201, 70_001])
def test_children_share_out_their_parents_tags_evenly(tags):
    shape = Shape(tags)
    assert shape.children[-1] == len(shape.starts)
    for parent in range(shape.parents):
        starts, stops = (edges[slice(*shape.children[parent : parent + 2])] for edges in (shape.starts, shape.stops))
        assert [*starts, shape.stops[parent]] == [shape.starts[parent], *stops]
        assert np.ptp(stops - starts) <= 1 and len(starts) <= 100


def test_clustering_parts_two_topics():
    order = ordered_tags(mean_rows(*planted(60, topics=2)), np.arange(60), 30, np.random.default_rng(1))
    assert sorted(order) == list(range(60)) and len(set(order[:30] % 2)) == 1


def test_a_wide_beam_gives_the_product_along_each_path_and_a_narrow_one_finds_the_tag():
    features, labels = planted(420)
    forest = Forest.fit(features, labels, trees=2)
    margins = (features[:20] @ forest.weights).toarray() + forest.biases
    scores = (1 + np.maximum(0, 1 - margins) ** 2 / 8) ** -8
    scores[:, forest.roots] = 1
    expected = np.zeros((20, 420))
    for node, (first, stop) in enumerate(forest.children):
        scores[:, first:stop] *= scores[:, [node]]
        if forest.tags[node] != NO_TAG:
            expected[:, forest.tags[node]] += scores[:, node] / 2
    found = forest.search(features[:20], 7)
    assert found.scores == pytest.approx(-np.sort(-expected)[:, :7], rel=1e-4)
    assert found.scores == pytest.approx(np.take_along_axis(expected, found.tags, 1), rel=1e-4)
    assert np.mean(forest.search(features, 1, beam=2).tags[:, 0] == labels.indices) > 0.95


def test_a_tree_is_the_same_in_any_number_of_parts():
    (features, labels), order = planted(420), np.arange(420, dtype=np.int32)
    whole, parted = (
        Forest.of(
            [order], [(0, fit_classifiers(features, labels, order, 0, i, n)) for i in range(n)].copy, features.shape[1]
        )
        for n in (1, 11)
    )
    assert not (whole.weights != parted.weights).nnz and np.array_equal(whole.biases, parted.biases)


@pytest.mark.parametrize("most_compared", [10, 1000], ids=["graph", "exact"])
def test_slice_finds_the_tag_around_which_a_vector_lies(most_compared, monkeypatch):
    monkeypatch.setattr(slice_module, "_MOST_COMPARED", most_compared)
    random, own = np.random.default_rng(0), np.tile(np.arange(200), 6)
    vectors = normalize(random.normal(size=(200, 32))[own] + random.normal(0, 0.4, (1200, 32))).astype(np.float32)
    model = Slice.fit(vectors[200:], matrix(np.eye(200)[own[200:]]))
    assert np.mean(model.search(vectors[:200], 3).tags[:, 0] == own[:200]) > 0.97
    assert model.search(vectors[7:8], 3).tags[0, 0] == 7


def test_products_and_shortlists_agree_with_numpy():
    left, right = scattered(9, 40, 0.2), scattered(30, 40, 0.1, seed=1)
    rows, tags = (own.astype(np.int32) for own in np.divmod(np.arange(270), 30))
    products = left @ right.T
    assert pair_products(matrix(left), rows, matrix(right), tags) == pytest.approx(products.ravel())
    best = Shortlist.of_matrix(matrix(products), 20)
    assert np.where(best.tags == NO_TAG, 0, best.scores) == pytest.approx(-np.sort(-products)[:, :20])


def test_a_name_is_found_however_it_is_joined_but_not_inside_a_word():
    def texts(*titles):
        return pa.table(
            {"a": pa.array(titles, pa.large_string()), "b": pa.array([""] * len(titles), pa.large_string())}
        )

    names = ["node.js", "c", "c#", "c++", "visual-studio-2010", "java", "機械学習", "?"]
    titles = texts("NodeJS or Node js?", "From C to C#", "Visual Studio 2010", "JavaScript", "これは機械学習です", "")
    found = Catalog(texts(*names), Vocabulary.fit(titles)).mentions(Wording.of(titles))["stem_in_title"]
    named = [[names[tag] for tag in np.flatnonzero(row)] for row in found.toarray()]
    assert named == [["node.js"], ["c", "c#"], ["visual-studio-2010"], [], ["機械学習"], []]


def test_revealing_parts_each_rows_tags_and_leaves_some_to_find():
    labels = matrix(np.tril(np.ones((10, 10))))
    known, rest = revealed(labels, np.random.default_rng(0), 0.8)
    assert not (known + rest != labels).nnz
    assert known.sum(axis=1).tolist() == [0, 1, 2, 3, 4, 5, 6, 6, 7, 8]


def test_the_measures_follow_their_definitions():
    truth, scores = scattered(40, 12, 0.25) > 0, scattered(40, 12, 1, seed=1)
    truth[~truth.any(axis=1), 0] = True
    tags, worth = np.argsort(-scores)[:, :5], inverse_propensities(np.arange(12), 1000)
    assert worth[1] == pytest.approx(np.log(1000))
    figures = measure(tags, sparse.csr_array(truth), worth)
    for k in (3, 5):
        assert figures[f"nDCG@{k}"][0] == pytest.approx(ndcg_score(truth, scores, k=k))
        precisions = [truth[row, own[:k]].mean() for row, own in enumerate(tags)]
        assert figures[f"P@{k}"] == pytest.approx((np.mean(precisions), 1.96 * np.std(precisions) / 40**0.5))
        found = sum((worth * truth[row])[own[:k]].sum() for row, own in enumerate(tags))
        assert figures[f"PSP@{k}"][0] == pytest.approx(found / np.sort(worth * truth)[:, -k:].sum())
