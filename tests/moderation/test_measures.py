"""The curve, the thresholds and the text tools, each against an independent oracle."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score

from qastack.data.texts import as_texts
from qastack.features.text.lookalikes import skeletons, undisguised
from qastack.features.text.near_copies import copy_groups, indexed, likeness, sketches_of
from qastack.jobs.moderation.actions import Thresholds, block_threshold, review_threshold
from qastack.jobs.moderation.features import author_record
from qastack.jobs.moderation.posts import Posts, post_table
from qastack.stacking.precision import Curve

SCORED = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 8).map(lambda eighths: eighths / 8)), max_size=40).map(
    lambda rows: np.array([(0, 0.25), (1, 0.5), *rows], float).T
)


@given(SCORED)
def test_the_curve_agrees_with_scikit_learn(scored):
    curve, (precision, recall, _) = Curve.of(*scored), precision_recall_curve(*scored)
    assert curve.average_precision() == pytest.approx(average_precision_score(*scored))
    assert curve.auc() == pytest.approx(roc_auc_score(*scored))
    assert curve.recall_at(0.7) == pytest.approx(recall[precision >= 0.7].max())
    assert curve.best_f1() == pytest.approx(np.max(2 * precision * recall / np.maximum(precision + recall, 1e-9)))


@given(SCORED, st.sampled_from([0.04, 0.2, 0.4]))
def test_blocking_starts_at_the_lowest_score_whose_exact_bound_reaches_the_target(scored, target):
    labels, scores = scored

    def bound(least):
        blocked = labels[scores >= least]
        return beta.ppf(0.05, blocked.sum(), len(blocked) - blocked.sum() + 1)

    expected = min((least for least in set(scores) if least >= 0.5 and bound(least) >= target), default=None)
    assert block_threshold(labels, scores, np.arange(len(labels)), target) == expected


def test_copies_of_one_bad_post_are_one_piece_of_evidence_and_copies_of_a_fine_one_are_many_errors():
    scores, labels = np.linspace(1, 0.5, 200), np.ones(200)
    assert block_threshold(labels, scores, np.arange(200), 0.95) == 0.5
    assert block_threshold(labels, scores, np.arange(200) // 10, 0.95) is None
    labels[150:] = 0
    assert block_threshold(labels, scores, np.minimum(np.arange(200), 150), 0.95) > scores[155]


@given(SCORED, st.floats(0, 1))
def test_review_fills_its_share_and_never_more(scored, share):
    scores = scored[1]
    review = review_threshold(scores, np.ones(len(scores)), 0.8, share)
    actions = Thresholds(review, 0.8).actions(scores)
    held, allowed = np.sum(actions == "review"), scores[actions == "allow"]
    assert held <= share * len(scores) and np.array_equal(actions == "block", scores >= 0.8)
    assert not len(allowed) or held + np.sum(allowed == allowed.max()) > share * len(scores)


@given(st.lists(st.tuples(st.sampled_from(["", "a", "b"]), st.integers(0, 5), st.sampled_from([0, 1, np.nan]))))
def test_an_authors_record_counts_only_their_earlier_judged_posts(rows):
    rows = [("a", 2, 1), *rows]
    authors, times, labels = zip(*rows, strict=True)
    texts = as_texts(authors)
    posts = Posts.of(post_table(texts, texts, texts, np.array(times, float), {}))
    found = author_record.apply(author_record.fit(posts, np.array(labels, float)), posts)
    fine = [
        sum(bool(me) and (who, label) == (me, 0) and when < now for who, when, label in rows) for me, now, _ in rows
    ]
    assert np.expm1(found["fine_posts"]) == pytest.approx(fine)


@pytest.mark.parametrize(
    ("written", "read", "count"),
    [
        ("frее mоnеy", "free money", 4),
        ("vi\u200bagra", "viagra", 1),
        ("𝐟𝐫𝐞𝐞 ｃａｓｈ", "free cash", 8),
        ("Это хорошо, café, 5 μm", "Это хорошо, café, 5 μm", 0),
        ("می\u200cخواهم 你好", "می\u200cخواهم 你好", 0),
    ],
)
def test_disguises_are_seen_through_and_other_languages_left_alone(written, read, count):
    texts, counts = undisguised(as_texts([written, "plain"]))
    assert (texts.to_pylist(), counts.tolist()) == ([read, "plain"], [count, 0])


def test_names_that_look_alike_share_a_skeleton():
    *alike, other = skeletons(as_texts(["Admin", "Аdmin", "ad_m1n", "adrnin", "ÁDMÍN", "Armin"])).to_pylist()
    assert len(set(alike)) == 1 and other not in alike


def test_near_copies_are_grouped_and_only_earlier_ones_by_others_count():
    chance = np.random.default_rng(0)
    words = ["".join(chance.choice(list("abcdefghij"), 6)) for _ in range(2000)]
    originals = [" ".join(words[start : start + 20]) for start in range(0, 2000, 20)]
    texts = pa.array(originals + [f"{text.upper()} ok" for text in originals], pa.large_string())
    groups = copy_groups(texts)
    assert np.array_equal(groups[:100], groups[100:]) and len(set(groups)) == 100

    sketches, rows = sketches_of(texts), np.arange(200)
    index = indexed(sketches, rows.astype(float))
    found = likeness(index, rows, sketches, rows, rows.astype(float))
    assert found[:100].max() < 0.2 and found[100:].min() > 0.8
    assert likeness(index, rows % 100, sketches, rows % 100, rows.astype(float)).max() < 0.2
