"""The metrics and the feature families, against independent oracles."""

from collections import Counter, defaultdict
from itertools import permutations, product

import bm25s
import ir_measures
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq
from scipy import sparse
from scipy.stats import chi2_contingency, kendalltau

from qastack.jobs.answers.candidates import Candidates
from qastack.jobs.answers.features import correlation, density, similarity, term_tables, thread, translation
from qastack.models.learner import Batch
from qastack.models.ranking import comparisons
from qastack.stacking.objectives.ranking import by_question

sentences = st.lists(st.sampled_from(["ant", "bee", "cat", "dog", "elk"]), min_size=1, max_size=8)


def candidates(questions, answers, **columns):
    texts = {"question": questions, "answer": answers} | {k: v for k, v in columns.items() if k != "position"}
    rows = {name: pa.array(values, pa.large_string()) for name, values in texts.items()}
    rows |= {"position": np.array(columns["position"], float)} if "position" in columns else {}
    return Candidates.of(pa.table(rows | {"group": rows["question"].dictionary_encode().indices}))


def trec_eval(labels, order):
    judged = {"q": {str(row): int(label) for row, label in enumerate(labels)}}
    run = {"q": {str(row): float(-place) for place, row in enumerate(order)}}
    best = int(max(labels))
    measures = [ir_measures.P(rel=best) @ 1, ir_measures.RR(rel=best), ir_measures.AP(rel=best), ir_measures.nDCG]
    found = ir_measures.calc_aggregate(measures, judged, run)
    return [found[measure] for measure in measures]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=5))
def test_metrics_are_trec_evals_mean_over_every_order_of_the_ties(rows):
    labels, scores = np.array(rows, float).T
    *found, tau = by_question(np.r_[1, labels], np.r_[0, scores], np.r_[0, np.ones(len(rows), int)])[1]
    orders = [order for order in permutations(range(len(rows))) if np.all(np.diff(scores[list(order)]) <= 0)]
    expected = np.mean([trec_eval(labels, order) for order in orders], axis=0) if labels.any() else np.zeros(4)
    np.testing.assert_allclose(found, expected)
    if np.ptp(labels) and np.ptp(scores):
        assert tau == pytest.approx(kendalltau(labels, scores).statistic)


@given(sentences, st.lists(sentences, min_size=2, max_size=6))
def test_bm25_is_that_of_bm25s(question, answers):
    oracle = bm25s.BM25(k1=1.2, b=0.75, method="lucene")
    oracle.index(answers, show_progress=False)
    asked, answered = candidates([" ".join(question)] * len(answers), list(map(" ".join, answers))).sides("words")
    holding = np.array([sum(word in answer for answer in answers) for word in question])
    weights = np.tile(np.log(1 + (len(answers) - holding + 0.5) / (holding + 0.5)), len(answers))
    found = similarity.bm25(asked, answered, weights, answered.lengths.mean())
    np.testing.assert_allclose(found, oracle.get_scores(question), rtol=1e-5)


@given(sentences, st.lists(sentences, min_size=1, max_size=3))
def test_density_is_what_brute_force_counts(question, answer):
    question, flat = list(dict.fromkeys(question)), sum(answer, [])
    found = density.apply({}, candidates([" ".join(question)], [". ".join(map(" ".join, answer))]))
    matched = [place for place, word in enumerate(flat) if word in question]
    expected = {
        "same_order": LCSseq.similarity(question, flat),
        "span": matched[-1] - matched[0] + 1 if matched else 0,
        "in_one_sentence": max(len(set(question) & set(sentence)) for sentence in answer),
        "in_first_sentence": len(set(question) & set(answer[0])),
        "overall": len(set(question) & set(flat)),
        "informativeness": len(set(flat) - set(question)),
    }
    assert {name: found[f"words_{name}"][0] for name in expected} == expected


@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=5))
def test_model_1_is_the_textbooks(pairs):
    chances = defaultdict(lambda: 1.0)
    for _ in range(translation.ROUNDS):
        counts, totals = Counter(), Counter()
        for question, answer in pairs:
            for asked, word in product(question, answer):
                share = chances[asked, word] / sum(chances[asked, other] for other in answer)
                counts[asked, word] += share
                totals[word] += share
        chances = defaultdict(float, {key: count / totals[key[1]] for key, count in counts.items()})
    rows = candidates(*([" ".join(side) for side in sides] for sides in zip(*pairs, strict=True)))
    vocabulary, *sides = term_tables.counted(*rows.sides("words"))
    state = term_tables.table_state("words", vocabulary, translation.model_1(*sides))
    expected = [sum(chances[asked, word] for word in answer) for question, answer in pairs for asked in question]
    np.testing.assert_allclose(term_tables.read_table(state, "words", rows)[1], expected, rtol=1e-4)


def test_pmi_and_chi_squared_are_those_of_the_contingency_table():
    asked = np.random.default_rng(0).random(200) < 0.3
    answered = asked ^ (np.arange(200) % 5 == 0)
    found = correlation.associations(*(sparse.csr_array(3.0 * side[:, None]) for side in (asked, answered)))
    table = np.histogram2d(asked, answered, 2)[0]
    assert found["chi_squared"][0, 0] * 200 == pytest.approx(chi2_contingency(table, correction=False).statistic)
    assert found["pmi"][0, 0] == pytest.approx(np.log((asked & answered).mean() / asked.mean() / answered.mean()))


def test_a_threads_voices_follow_the_position_and_not_the_rows():
    rows = candidates(["q"] * 4, list("abcd"), position=[4, 1, 2, 3], asker=["A l"] * 4, author=["Bo", "Bo", "A l", ""])
    found = thread.apply({}, rows)
    np.testing.assert_array_equal(found["by_asker"], [0, 0, 1, np.nan])
    np.testing.assert_array_equal(found["has_posted"], [1, 0, 0, np.nan])
    np.testing.assert_array_equal(found["next_by_asker"], [0, 1, np.nan, np.nan])


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=12))
def test_comparisons_are_all_the_unequal_pairs_within_a_list(rows):
    groups, labels = np.array(rows).T
    better, worse, _ = comparisons(Batch(labels, groups=groups), labels, np.random.default_rng(0))
    expected = np.argwhere((groups[:, None] == groups) & (labels[:, None] > labels))
    assert sorted(np.column_stack([better, worse]).tolist()) == expected.tolist()
