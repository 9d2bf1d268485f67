"""Each field against the same field of the other side: names with names, and prices with prices."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.fields import Field
from ..core.columns import Numbers, low_high, lows_and_highs, prefixed, ratio
from ..core.terms import compare, fit_idf
from ..core.texts import Corpus, State, TextPairs, Texts
from . import codes, fuzzy, fuzzy_tokens, tfidf
from .rows import text_pairs

_LETTERS = 3


def fit(corpus: Corpus) -> State:
    letters = fit_idf(part.characters("clean").ngrams(_LETTERS) for part in corpus.texts.chunks())
    return tfidf.fit(corpus) | codes.fit(corpus) | {"letters": letters}


def apply(state: State, pairs: TextPairs) -> Numbers:
    columns: Numbers = {}
    for field in pairs.fields:
        columns |= prefixed(field.name, _of_numbers(field) if field.numeric else _of_texts(state, field))
    worded = [field for field in pairs.fields if not field.numeric]
    if len(worded) > 1:
        columns |= _across(state, worded)
    return columns


def _of_numbers(field: Field) -> Numbers:
    left, right = np.asarray(field.left), np.asarray(field.right)
    difference = np.abs(left - right)
    return low_high("value", left, right) | {
        "difference": difference,
        "relative_difference": np.where(difference == 0, 0, ratio(difference, np.abs(left) + np.abs(right))),
        "missing": np.isnan(left).astype(int) + np.isnan(right),
    }


def _of_texts(state: State, field: Field) -> Numbers:
    pairs = text_pairs(field.left, field.right, {})
    words = compare(*(side.tokens("stem") for side in pairs)).distinct
    letters = compare(*(side.characters("clean").ngrams(_LETTERS) for side in pairs), idf=state["letters"]).tfidf
    columns = tfidf.apply(state, pairs) | fuzzy.apply({}, pairs) | fuzzy_tokens.apply({}, pairs)
    columns |= prefixed("code", codes.apply(state, pairs)) | prefixed("letters", letters.similarities())
    columns |= low_high("letters_share", ratio(letters.shared, letters.first), ratio(letters.shared, letters.second))
    columns |= low_high("words_share", ratio(words.shared, words.first), ratio(words.shared, words.second))
    columns["first_word_same"] = pairs.first.tokens("stem").first() == pairs.second.tokens("stem").first()
    # An empty field says nothing, where a score of 0 would say that the sides differ.
    empty = (words.first == 0).astype(int) + (words.second == 0)
    return {name: np.where(empty, np.nan, values) for name, values in columns.items()} | {"missing": empty}


def _across(state: State, fields: list[Field]) -> Numbers:
    """How much of each side's first field, such as its name, is anywhere on the other side."""
    lefts, rights = ([pa.chunked_array(getattr(field, side)) for field in fields] for side in ("left", "right"))
    space = pa.scalar(" ", pa.large_string())
    sides = []
    for own, others in ((lefts, rights), (rights, lefts)):
        name = Texts.of(own[0].combine_chunks())
        whole = Texts.of(pc.binary_join_element_wise(*others, space).combine_chunks())
        words = compare(name.tokens("stem"), whole.tokens("stem"), idf=state["words"]).tfidf
        grams = (texts.characters("clean").ngrams(_LETTERS) for texts in (name, whole))
        letters = compare(*grams, idf=state["letters"]).tfidf
        found = {"words": ratio(words.shared, words.first), "letters": ratio(letters.shared, letters.first)}
        sides.append(found | {"words_missing": words.first - words.shared} | codes.found_in(state, name, whole))
    return prefixed("anywhere", lows_and_highs(*sides))
