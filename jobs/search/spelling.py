"""Misspelt and half-typed questions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...features.core.texts import STOP_WORDS
from ...features.pair.contrasts.dictionary import dictionary, stem
from .question import Wording
from .sealed import Arrays

_WORD = re.compile(r"\b[^\W\d_]{2,24}\b")
_STOP_WORDS = frozenset(STOP_WORDS.split())
_LONGEST_TITLE = 300
# Users misspell indexed questions too, so a word is mended even if it occurs, provided that it is this much rarer.
_RARER = 20
_LETTERS_FOR_ONE_EDIT, _LETTERS_FOR_TWO_EDITS = 3, 7
_LEAST_LIKENESS = 0.75


class Vocabulary:
    """The words of the indexed titles, with how often each occurs."""

    def __init__(self, counts: Counter[str]) -> None:
        self._counts = counts
        self._by_first_letter: dict[str, list[str]] = defaultdict(list)
        for word in counts:
            self._by_first_letter[word[0]].append(word)

    @classmethod
    def of(cls, wordings: Iterable[Wording]) -> "Vocabulary":
        return cls(_counted(wordings))

    def add(self, wordings: Iterable[Wording]) -> None:
        for word, count in _counted(wordings).items():
            if word not in self._counts:
                self._by_first_letter[word[0]].append(word)
            self._counts[word] += count

    def arrays(self) -> Arrays:
        spellings = np.frombuffer(" ".join(self._counts).encode(), np.uint8)
        return {"spellings": spellings, "spelling_counts": np.array(list(self._counts.values()), np.int64)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Vocabulary":
        words = arrays["spellings"].tobytes().decode().split()
        return cls(Counter(dict(zip(words, arrays["spelling_counts"].tolist(), strict=True))))

    def mended(self, title: str) -> str:
        """With misspelt words put right, and the last word finished if it seems half typed."""
        if len(title) > _LONGEST_TITLE:
            return title
        return _WORD.sub(lambda found: self._meant(found[0].lower(), found.end() == len(title)) or found[0], title)

    def _meant(self, word: str, is_last: bool) -> str | None:
        own, others = self._counts[word], self._by_first_letter.get(word[0], [])
        if own > _RARER:
            return None
        choices = [(0, other) for other in others if other.startswith(word)] if is_last else []
        if _most_edits(word) and not _exists(word):
            near = process.extract(word, others, scorer=OSA.distance, score_cutoff=_most_edits(word), limit=None)
            choices += [(edits, other) for other, edits, _ in near]
        usual = [(edits, -self._counts[other], other) for edits, other in choices if self._counts[other] > _RARER * own]
        return min(usual)[2] if usual else None


def _counted(wordings: Iterable[Wording]) -> Counter[str]:
    return Counter(_WORD.findall("\n".join(title[:_LONGEST_TITLE] for title, _ in wordings).lower()))


def are_retyped(pairs: Sequence[tuple[Wording, Wording]]) -> np.ndarray:
    """Whether two questions differ in nothing but the spelling of their titles. An encoder cannot see that."""
    first, second = ([pair[side][0][:_LONGEST_TITLE].lower() for pair in pairs] for side in (0, 1))
    likeness = process.cpdist(first, second, scorer=OSA.normalized_similarity, score_cutoff=_LEAST_LIKENESS)
    found = np.zeros(len(pairs), bool)
    for place in np.flatnonzero(likeness).tolist():
        (title, body), (other_title, other_body) = pairs[place]
        found[place] = body == other_body and len(title) <= _LONGEST_TITLE and _differ_in_spelling(title, other_title)
    return found


def _differ_in_spelling(title: str, other_title: str) -> bool:
    words, others = (text.lower().rstrip("?. ").split() for text in (title, other_title))
    return len(words) == len(others) and all(map(_is_same_word, words, others))


def _is_same_word(word: str, other: str) -> bool:
    if word == other:
        return True
    is_near = OSA.distance(word, other) <= _most_edits(max(word, other, key=len))
    return is_near and (word + other).isalpha() and not (_exists(word) and _exists(other))


def _most_edits(word: str) -> int:
    return (len(word) >= _LETTERS_FOR_ONE_EDIT) + (len(word) >= _LETTERS_FOR_TWO_EDITS)


def _exists(word: str) -> bool:
    """In English."""
    return word in _STOP_WORDS or stem(word) in dictionary().known
