"""Edit distances on raw, cleaned and stemmed text, and the fuzzy ratios on the two that `fuzzy` leaves."""

from rapidfuzz.distance import JaroWinkler, LCSseq, Levenshtein

from ..core.columns import Numbers, prefixed
from ..core.strings import CHARACTER_RATIOS, TOKEN_RATIOS, common_substring, string_scores
from ..core.texts import State, TextPairs

_DISTANCES = {
    "levenshtein": Levenshtein.distance,
    "levenshtein_similarity": Levenshtein.normalized_similarity,
    "jaro_winkler": JaroWinkler.normalized_similarity,
    "subsequence_share": LCSseq.normalized_similarity,
}


def apply(state: State, pairs: TextPairs) -> Numbers:
    columns = prefixed("stem", string_scores(pairs, "stem", _DISTANCES))
    for view in ("raw", "clean"):
        columns |= prefixed(
            view,
            string_scores(pairs, view, _DISTANCES | CHARACTER_RATIOS | TOKEN_RATIOS) | common_substring(pairs, view),
        )
    return columns
