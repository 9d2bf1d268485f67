"""fuzzywuzzy's two ratios that ignore word order, on stemmed text."""

from ..core.columns import Numbers
from ..core.strings import TOKEN_RATIOS, string_scores
from ..core.texts import State, TextPairs


def apply(state: State, pairs: TextPairs) -> Numbers:
    return string_scores(pairs, "stem", TOKEN_RATIOS)
