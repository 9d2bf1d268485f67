"""What is left of each text once the shared words are gone: misspellings, moved words, additions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz

from ..core.columns import Numbers, lows_and_highs, ratio
from ..core.ragged import Ragged
from ..core.strings import scores_of
from ..core.terms import compare, shared_terms
from ..core.texts import State, TextPairs, Texts


def apply(state: State, pairs: TextPairs) -> Numbers:
    words = [side.tokens("stem") for side in pairs]
    shared = shared_terms(*words)
    rests = [_spelling(side, ~both & ~side.stop_words("stem")) for side, both in zip(pairs, shared, strict=True)]
    neither_empty = np.where(list(map(all, zip(*rests, strict=True))), 1, np.nan)
    # The same words in another order break the runs that the shared words form.
    order = compare(*(side.where(both).ngrams(2) for side, both in zip(words, shared, strict=True))).counts
    first, second = (_placement(side, ~both) for side, both in zip(words, shared, strict=True))
    columns = {
        "spelling_ratio": neither_empty * scores_of(rests[0], rests[1], fuzz.ratio),
        "spelling_partial_ratio": neither_empty * scores_of(rests[0], rests[1], fuzz.partial_ratio),
        "order_kept": order.jaccard(),
    }
    return columns | lows_and_highs(first, second)


def _spelling(texts: Texts, kept: np.ndarray) -> list[str]:
    """The kept words run together, so that "i phone" meets "iphone"."""
    words = texts.words("stem").filter(kept).cast(pa.large_string())
    lists = pa.LargeListArray.from_arrays(texts.tokens("stem").where(kept).offsets, words)
    return pc.binary_join(lists, pa.scalar("", pa.large_string())).to_pylist()


def _placement(words: Ragged, differing: np.ndarray) -> Numbers:
    starts = differing & ((words.positions == 0) | ~np.roll(differing, 1))
    places = words.holding(words.positions).where(differing)
    return {
        "stretches": words.sum(starts),
        "position": ratio(places.sum(places.values + 0.5), places.lengths * words.lengths),
    }
