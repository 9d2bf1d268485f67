"""Random graphs with loops, repeated edges and a blank text, against brute force in networkx."""

from itertools import combinations
from unittest.mock import patch

import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qastack.features.core.cleaning import prepare
from qastack.features.core.cores import core_numbers
from qastack.features.core.evidence import evidence
from qastack.features.core.graph import Graph
from qastack.features.core.pagerank import pagerank
from qastack.features.core.texts import Corpus, Texts
from qastack.features.graph import degrees, doc2vec, likely_graph, neighbour_texts, neighbourhood, structure

NODES, BLANK = 12, 0
rows = st.lists(st.tuples(*[st.integers(0, NODES - 1)] * 2), min_size=1, max_size=45)


def graph_of(pairs, nodes=NODES):
    first, second = np.sort(np.array(pairs), axis=1).T
    return Graph(first, second, np.arange(nodes) == BLANK, (len(pairs) + 1) // 2)


def oracle_of(pairs):
    oracle = nx.empty_graph(NODES)
    oracle.add_edges_from((a, b) for a, b in pairs if a != b and BLANK not in (a, b))
    return oracle


def each_pair(graph):
    return enumerate(zip(graph.first.tolist(), graph.second.tolist(), strict=True))


def without(oracle, a, b):
    return nx.restricted_view(oracle, [], [(a, b)])


def both(columns, name, pair):
    return [columns[f"{name}_min"][pair], columns[f"{name}_max"][pair]]


@given(rows)
def test_degrees_cores_and_common_neighbours(pairs):
    graph, oracle = graph_of(pairs), oracle_of(pairs)
    found, cores, training = (
        degrees.compute(graph),
        nx.core_number(oracle),
        oracle_of(pairs[: graph.train_rows]),
    )
    for pair, ends in each_pair(graph):
        assert both(found, "degree", pair) == sorted(oracle.degree[end] for end in ends)
        assert both(found, "core", pair) == sorted(cores[end] for end in ends)
        assert both(found, "frequency", pair) == sorted(np.sum(np.array(pairs) == end) * (end != BLANK) for end in ends)
        assert both(found, "training_neighbours", pair) == sorted(without(training, *ends).degree[end] for end in ends)
        assert found["common"][pair] == len(set(oracle[ends[0]]) & set(oracle[ends[1]]))


@given(rows)
def test_neighbours_by_order_and_the_shortest_path(pairs):
    graph, oracle = graph_of(pairs), oracle_of(pairs)
    found = neighbourhood.compute(graph)
    for pair, (a, b) in each_pair(graph):
        distances = [nx.single_source_shortest_path_length(without(oracle, a, b), end) for end in (a, b)]
        for order in (1, 2, 3):
            x, y = ({node for node, steps in side.items() if steps == order} for side in distances)
            assert both(found, f"order_{order}", pair) == sorted([len(x), len(y)])
            assert found[f"order_{order}_common"][pair] == len(x & y)
        # Two blank texts are no more joined than any others.
        shortest = 99 if a == BLANK else distances[0].get(b, 99)
        assert found["shortest_path"][pair] == min(shortest, neighbourhood.NO_PATH)


@given(rows)
def test_cliques_and_components(pairs):
    graph, oracle = graph_of(pairs), oracle_of(pairs)
    found, cliques = structure.compute(graph), list(nx.find_cliques(oracle))
    training = oracle_of(pairs[: graph.train_rows])
    for pair, (a, b) in each_pair(graph):
        if not oracle.has_edge(a, b):
            assert found["clique_size"][pair] == 0
            continue
        assert found["clique_size"][pair] == max(len(clique) for clique in cliques if {a, b} <= set(clique))
        component = nx.node_connected_component(oracle, a)
        edges = oracle.subgraph(component).number_of_edges()
        assert (found["component_nodes"][pair], found["component_edges"][pair]) == (len(component), edges)
        known = without(training, a, b).subgraph(component).number_of_edges()
        np.testing.assert_equal(found["component_training_share"][pair], known / (edges - 1) if edges > 1 else np.nan)


@given(rows)
def test_weighted_pagerank(pairs):
    graph = graph_of(pairs)
    weights = np.random.default_rng(0).uniform(0.01, 1, len(graph))
    oracle = nx.Graph((a, b, {"weight": weights[pair]}) for pair, (a, b) in each_pair(graph) if graph.is_edge[pair])
    found = pagerank(graph, weights)
    for node, rank in nx.pagerank(oracle, tol=1e-10, max_iter=1000).items():
        assert found[node] == pytest.approx(rank * len(oracle), rel=2e-3)


@given(rows, st.integers(0, 99), st.sampled_from([(0, 1, np.nan), (0.1, 0.3, 0.8, 0.9)]))
def test_evidence_from_labels_or_weights(pairs, seed, values):
    graph = graph_of(pairs)
    weights = np.random.default_rng(seed).choice(values, len(graph)).astype(float)
    known = {ends: weights[pair] for pair, ends in each_pair(graph) if graph.is_edge[pair] and weights[pair] >= 0}
    for pair, (a, b) in each_pair(graph):
        found = {name: column[0] for name, column in evidence(graph, weights, np.array([pair])).items()}
        rest = nx.empty_graph(NODES)
        rest.add_weighted_edges_from((*ends, weight) for ends, weight in known.items() if ends != (a, b))
        sides = [(rest[a][c]["weight"], rest[b][c]["weight"]) for c in set(rest[a]) & set(rest[b])]
        assert found["triangles_1_1"] == pytest.approx(sum(x * y for x, y in sides), abs=1e-5)
        assert found["triangles_1_0"] == pytest.approx(sum(x + y - 2 * x * y for x, y in sides), abs=1e-5)
        assert found["duplicates_max"] == pytest.approx(max(rest.degree(end, "weight") for end in (a, b)))

        duplicates = nx.subgraph_view(rest, filter_edge=lambda x, y, rest=rest: rest[x][y]["weight"] > 0.5)
        one, other = (nx.node_connected_component(duplicates, end) for end in (a, b))
        assert found["duplicate_path"] == (b in one and a != BLANK)
        assert found["cluster_size_max"] == max(len(one), len(other))
        refusals = [(x, y) for x, y, weight in rest.edges(data="weight") if weight <= 0.5]
        between = sum((x in one and y in other) or (y in one and x in other) for x, y in refusals)
        assert found["non_duplicates_between_clusters"] == between

        component = nx.node_connected_component(oracle_of(pairs), a)
        if b in component and (inside := [w for _, _, w in rest.subgraph(component).edges(data="weight")]):
            assert found["component_duplicate_share"] == pytest.approx(np.mean(inside), abs=0.0101)


def test_the_likely_graph_has_only_the_likely_edges():
    graph = graph_of([(1, 2), (1, 3), (2, 3), (3, 4)])
    found = likely_graph.compute(graph, np.array([0.9, 0.9, 0.1, 0.9]), np.arange(4))
    assert found["shortest_path"].tolist() == [7, 7, 2, 7]
    assert found["core_max"].tolist() == [1, 1, 1, 1]


def test_neighbours_texts_are_compared_with_the_other_question():
    texts = Texts(prepare(pa.array(["", "red cat", "blue dog", "Blue dog?", "green fish"])))
    found = neighbour_texts.compute(graph_of([(1, 2), (1, 3), (1, 4)], 5), Corpus(texts, 0, {}))
    assert found["across_best_max"] == pytest.approx([1, 1, 0])


def test_doc2vec_puts_texts_of_one_subject_together():
    chance = np.random.default_rng(0)
    texts = [" ".join(f"{letter}{n}" for n in chance.integers(300, size=40)) for letter in "xy" for _ in range(200)]
    corpus = Corpus(Texts(prepare(pa.array(texts))), 0, {})
    same, other = doc2vec.compute(graph_of([(1, 2), (1, 300)], 400), corpus, dimensions=8, epochs=20)["cosine"]
    assert same > other + 0.4


def test_a_hub_and_a_clique_stay_within_their_caps():
    clique = list(combinations(range(1, 151), 2))
    graph = graph_of(clique + [(151, leaf) for leaf in range(152, 50_152)], 50_152)
    reach = neighbourhood.compute(graph)
    assert reach["order_2_max"].max() <= neighbourhood.MOST_STEPS
    assert degrees.compute(graph)["common"][[0, -1]].tolist() == [148, 0]
    assert structure.compute(graph)["clique_size"][[0, -1]].tolist() == [150, 2]


@given(rows)
def test_cores_are_the_same_when_hubs_are_peeled_first(pairs):
    with patch("qastack.features.core.cores._LARGEST_DEGREE", 3):
        assert dict(enumerate(core_numbers(graph_of(pairs)))) == nx.core_number(oracle_of(pairs))
