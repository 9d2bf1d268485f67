from difflib import SequenceMatcher

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rapidfuzz
from fuzzywuzzy import fuzz
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import paired_cosine_distances

from qastack.data.sources import Sources
from qastack.features.catalog import PAIR_FAMILIES

# Stemming and cleaning leave these words as they are, so an oracle can split on spaces.
sentences = st.lists(st.sampled_from(["cat", "dog", "fish", "bird", "catfish", "the", "of"]), min_size=1, max_size=9)
pair_lists = st.lists(st.tuples(sentences.map(" ".join), sentences.map(" ".join)), min_size=1, max_size=5)
SETTINGS = {"topics": {"lsi": 8, "lda": 4}, "sent2vec": {"dimensions": 8, "epochs": 2}}
SAMPLE = (
    pd.read_csv(Sources.sample().train, keep_default_na=False)[["question1", "question2"]].to_numpy()[:200].tolist()
)


@pytest.fixture
def word_vectors(tmp_path):
    words = ["cat", "dog", "fish", "bird", "best", "how"]
    vectors = np.random.default_rng(0).normal(size=(len(words), 4)).astype(np.float32)
    path = tmp_path / "vectors.parquet"
    pq.write_table(pa.table({"word": words, "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), 4)}), path)
    centred = vectors - vectors.mean(axis=0)
    return {"word_vectors": path}, dict(zip(words, centred / np.linalg.norm(centred, axis=1)[:, None], strict=True))


@pytest.mark.parametrize(
    "name", [n for n, f in PAIR_FAMILIES.items() if f.reads == "text" and n not in ("sentences", "fields")]
)
def test_columns_depend_on_neither_the_order_of_the_texts_nor_the_batch(name, text_family, word_vectors):
    odd = [["", ""], ["", "n/a"], ["?", "怎么学"], ["unseen words", "Unseen worlds"]]
    given = {
        "corpus": [text for pair in SAMPLE for text in pair],
        "files": word_vectors[0],
        **SETTINGS.get(name, {}),
    }
    together = text_family(name, odd + SAMPLE, **given)
    swapped = text_family(name, [pair[::-1] for pair in odd + SAMPLE[:20]], **given)
    alone = text_family(name, odd[:1], **given)
    for column, values in together.items():
        np.testing.assert_equal(swapped[column], values[:24], column)
        np.testing.assert_equal(alone[column], values[:1], column)
        assert isinstance(values, list) or not np.isinf(values).any()


@given(pair_lists)
def test_overlaps_equal_python_sets(text_family, pairs):
    found, ends = text_family("overlap", pairs), text_family("ends", pairs)
    for row, pair in enumerate(pairs):
        a, b = (text.split() for text in pair)
        assert found["words_share_max"][row] == len({*a} & {*b}) / min(len({*a}), len({*b}))
        assert found["content_shared"][row] == len({*a} & {*b} - {"the", "of"})
        assert found["bigrams_shared"][row] == len({*zip(a, a[1:], strict=False)} & {*zip(b, b[1:], strict=False)})
        assert found["last_word_same"][row] == (a[-1] == b[-1])
        for count in range(1, 7):
            for end, x, y in (("first", {*a[:count]}, {*b[:count]}), ("last", {*a[-count:]}, {*b[-count:]})):
                assert ends[f"{end}_{count}_shared"][row] == len(x & y) / max(len(x), len(y))


@given(pair_lists)
def test_fuzzy_ratios_equal_fuzzywuzzys(text_family, pairs):
    found = text_family("fuzzy", pairs) | text_family("fuzzy_tokens", pairs)
    for row, (a, b) in enumerate(pairs):
        for name in ("ratio", "token_sort_ratio", "token_set_ratio"):
            assert found[name][row] == pytest.approx(getattr(fuzz, name)(a, b), abs=0.501)
        # fuzzywuzzy tries only some alignments, and RapidFuzz finds the best.
        assert found["partial_ratio"][row] >= fuzz.partial_ratio(a, b) - 0.501


@given(st.text("abc", min_size=1, max_size=25), st.text("abc", min_size=1, max_size=25))
def test_longest_common_substring_equals_difflibs(text_family, a, b):
    longest = SequenceMatcher(None, a, b, autojunk=False).find_longest_match().size
    assert text_family("edit", [(a, b)])["raw_substring_share"][0] == longest / min(len(a), len(b))


def test_tfidf_and_character_ngrams_equal_scikit_learns(text_family):
    chance = np.random.default_rng(0)
    pairs = [
        [" ".join(chance.choice(["cat", "dog", "fish", "bird", "ant", "owl"], 5)) for _ in "ab"] for _ in range(40)
    ]
    corpus, sides = sorted({text for pair in pairs for text in pair}), list(zip(*pairs, strict=True))

    def vectors(vectorizer):
        vectorizer.fit(corpus)
        return [vectorizer.transform(side).toarray() for side in sides]

    # Weights are stored to a twelfth, hence the tolerance.
    expected = 1 - paired_cosine_distances(*vectors(TfidfVectorizer()))
    np.testing.assert_allclose(text_family("tfidf", pairs)["words_cosine"], expected, atol=0.03)
    found = text_family("char_ngrams", pairs)
    for size in range(1, 9):
        grams = {"analyzer": "char", "ngram_range": (size, size)}
        a, b = vectors(CountVectorizer(**grams))
        np.testing.assert_allclose(found[f"{size}_cosine"], 1 - paired_cosine_distances(a, b), atol=1e-6)
        np.testing.assert_allclose(found[f"{size}_jaccard"], [1 - d for d in map(distance.jaccard, a > 0, b > 0)])
        np.testing.assert_allclose(found[f"{size}_bray_curtis"], list(map(distance.braycurtis, a, b)), atol=1e-6)
        weighted = list(map(distance.braycurtis, *vectors(TfidfVectorizer(norm=None, **grams))))
        np.testing.assert_allclose(found[f"{size}_tfidf_bray_curtis"], weighted, atol=0.02)


def test_surface_counts(text_family):
    found = text_family("surface", [("Can I not pay 1.5 or 20 in [math]x[/math]??", "Can Ann pay 15 or 20?")])
    expected = {
        "numbers_shared": 1, "numbers_unshared_min": 1, "negations_max": 1, "negations_min": 0, "math_tags_max": 1,
        "question_marks_max": 2, "digits_min": 4, "capitals_min": 2, "starting_with_can": 2, "starting_with_why": 0,
    }  # fmt: skip
    assert {name: found[name][0] for name in expected} == expected


def test_differences_tell_a_misspelling_and_a_swap_from_another_word(text_family):
    pairs = [("learn python fast", "learn pyhton fast"), ("learn python fast", "learn java fast")]
    found = text_family("differences", [*pairs, ("cat bite dog", "dog bite cat")])
    assert found["spelling_ratio"][0] > 80 > 20 > found["spelling_ratio"][1]
    assert found["order_kept"].tolist() == [1, 1, 0]


def test_bags_name_a_replacement_alike_wherever_it_occurs(text_family):
    a, b, c = map(set, text_family("bags", [("good", "best"), ("x best y", "x good y"), ("p q", "r s")])["terms"])
    # The two differing words, and the one for the other.
    assert len(a & b) == 3
    assert not a & c


def test_relaxed_word_movers_distance_equals_brute_force(text_family, word_vectors):
    files, vector = word_vectors
    a, b = ["cat", "dog", "fish"], ["bird", "dog"]
    apart = np.minimum(distance.cdist([vector[word] for word in a], [vector[word] for word in b]), 2**0.5)
    found = text_family("word2vec", [(" ".join(a), " ".join(b))], files=files)
    assert found["relaxed_wmd"][0] == pytest.approx(max(apart.min(0).mean(), apart.min(1).mean()), abs=1e-5)


@pytest.mark.parametrize(
    ("name", "column"), [("topics", "lsi_cosine"), ("topics", "lda_cosine"), ("sent2vec", "cosine")]
)
def test_trained_families_put_texts_of_one_subject_together(text_family, name, column):
    chance = np.random.default_rng(0)
    subjects = [[f"{letter}{number}" for number in range(8)] for letter in "xy"]
    corpus = [" ".join(chance.choice(subject, 6)) for subject in subjects for _ in range(300)]
    settings = {"lsi": 2, "lda": 2} if name == "topics" else {"dimensions": 8, "epochs": 20}
    same, other = text_family(name, [("x1 x2 x3", "x4 x5 x6"), ("x1 x2 x3", "y4 y5 y6")], corpus, **settings)[column]
    assert same > other + 0.4


def test_places(text_family):
    cases = {
        ("Flats in Paris 12?", "Flats in Paris 8?"): (2, 1, 1, 0),
        ("Flats in Paris?", "Flats in Lyon?"): (2, 0, 1, 1),
        ("Jobs in india", "Jobs in the USA"): (2, 0, 0, 1),
        ("Living in Bangalore", "Living in Bengaluru"): (2, 1, 1, 0),
        ("Moving to Hyderbad", "Moving to Hyderabad"): (2, 1, 1, 0),
        ("Life in New York", "Life in York"): (2, 0, 0, 1),
        ("Is reading nice for us?", "Which is the Best Mobile to roast a turkey?"): (0, 0, 0, 0),
        ("Is the Gap wide?", "Mind the gap, a gap and this gap"): (0, 0, 0, 0),
    }
    found = text_family("places", list(cases))
    columns = ("naming", "same_place", "same_country", "place_conflict")
    assert list(zip(*(found[name] for name in columns), strict=True)) == list(cases.values())


def test_long_texts_get_a_partial_ratio_close_to_the_exact_one(text_family):
    texts = [" ".join(first for first, _ in SAMPLE[start : start + 6]) for start in (0, 6, 12)]
    pairs = [(texts[0], texts[1] + texts[2]), (texts[0], texts[0] + texts[1]), (texts[0], texts[1] + texts[0])]
    assert min(map(len, texts)) > 200
    exact = [rapidfuzz.fuzz.partial_ratio(*pair) for pair in pairs]
    np.testing.assert_allclose(text_family("edit", pairs)["raw_partial_ratio"], exact, atol=6)
