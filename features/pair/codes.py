"""Codes, such as model numbers and error codes: whether one text's occur in the other, however they are punctuated."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein, Prefix

from ..core.columns import Numbers, lows_and_highs, ratio
from ..core.ragged import Ragged, hash_tokens
from ..core.strings import scores_of
from ..core.terms import fit_idf, idf_of
from ..core.texts import Corpus, State, TextPairs, Texts

_MOST_CODES = 12
_SHORTEST, _LONGEST = 4, 40
_NO_LETTER_OR_DIGIT = r"[^\pL\pN]+"
# A digit beside a letter, or a run of digits too long for a year.
_CODE = r"[a-z]\d|\d[a-z]|\d{5}"


def fit(corpus: Corpus) -> State:
    parts = (codes_in(part.array("raw")) for part in corpus.texts.chunks())
    return {"idf": fit_idf(places.holding(hash_tokens(codes).first()) for codes, places in parts)}


def apply(state: State, pairs: TextPairs) -> Numbers:
    return lows_and_highs(found_in(state, pairs.first, pairs.second), found_in(state, pairs.second, pairs.first))


def codes_in(texts: pa.Array) -> tuple[pa.Array, Ragged]:
    """The codes, in lower case and without punctuation, and each text's places among them."""
    pieces = pc.utf8_split_whitespace(pc.utf8_lower(texts))
    bare = pc.replace_substring_regex(pieces.flatten(), _NO_LETTER_OR_DIGIT, "")
    lengths = pc.utf8_length(bare).to_numpy()
    is_code = pc.match_substring_regex(bare, _CODE).to_numpy(False) & (lengths >= _SHORTEST) & (lengths <= _LONGEST)
    kept = Ragged(np.arange(len(bare)), pieces.offsets.to_numpy().astype(np.int64)).where(is_code).head(_MOST_CODES)
    return bare.take(kept.values), kept.holding(np.arange(len(kept.values)))


def found_in(state: State, own: Texts, other: Texts) -> Numbers:
    codes, places = codes_in(own.array("raw"))
    other_codes, other_places = codes_in(other.array("raw"))
    run_together = pc.replace_substring_regex(pc.utf8_lower(other.array("raw")), _NO_LETTER_OR_DIGIT, "")
    lengths = pc.utf8_length(codes).to_numpy()
    rarity = idf_of(hash_tokens(codes), state["idf"])
    within = scores_of(codes.to_pylist(), run_together.take(places.rows).to_pylist(), fuzz.partial_ratio) / 100
    is_found = (within == 1) & (pc.utf8_length(run_together).to_numpy()[places.rows] >= lengths)

    # Each code against each of the other text's.
    rivals = other_places.take(places.rows)
    meetings = codes.take(rivals.rows).to_pylist(), other_codes.take(rivals.values).to_pylist()
    prefix = rivals.holding(scores_of(*meetings, Prefix.similarity)).reduce(np.maximum, np.nan)
    edits = rivals.holding(scores_of(*meetings, Levenshtein.distance)).reduce(np.minimum, np.nan)

    def best(values: np.ndarray) -> np.ndarray:
        return places.holding(values.astype(np.float64)).reduce(np.fmax, np.nan)

    # Long and rare, as a model number is and "1080p" is not.
    weight = rarity * np.minimum(lengths, 10)
    is_telling = weight == best(weight)[places.rows]
    return {
        "count": places.lengths,
        "found": places.sum(is_found),
        "found_share": ratio(places.sum(is_found * weight), places.sum(weight)),
        "heaviest_found": best(is_found * weight),
        "heaviest_missing": best(~is_found * weight),
        "best_within": best(within * weight) / best(weight),
        "longest_prefix": best(prefix),
        "telling_within": best(np.where(is_telling, within, np.nan)),
        "telling_prefix_share": best(np.where(is_telling, prefix / lengths, np.nan)),
        "telling_edits": best(np.where(is_telling, edits, np.nan)),
    }
