"""fuzzywuzzy's ratio and partial ratio, and the longest common substring, on stemmed text."""

from ..core.columns import Numbers
from ..core.strings import CHARACTER_RATIOS, common_substring, string_scores
from ..core.texts import State, TextPairs


def apply(state: State, pairs: TextPairs) -> Numbers:
    return string_scores(pairs, "stem", CHARACTER_RATIOS) | common_substring(pairs, "stem")
