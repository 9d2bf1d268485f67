"""The probability that two questions are duplicates. Search and `dedupe` both ask here, so they agree."""

import re
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np
import pyarrow as pa
from scipy.optimize import brentq
from scipy.special import expit, logit

from ...features.pair.contrasts import guarded, tolerated_kinds
from ...features.pair.plain_cases import with_plain_cases
from .pair_model import PairModel
from .profile import Profile
from .question import LIKELY, RELATED, Label, Wording, whole_text
from .segment import Closeness, Rows
from .spelling import are_retyped

Pair = tuple[Wording, Wording]

SURE = 0.999
# Keeps a rounded probability off 0.5.
_MARGIN = 1e-3
_RETYPED, _COPY_CLOSENESS = 0.95, 0.95
_RELATED_MEANING, _RELATED_WORDS = 0.4, 0.4
# A stored model has seen few pairs that are further apart than this, and its yes to one is nearly always wrong.
_LEAST_MEANING = 0.5
# A pair's lead is how far its cosine goes from the crowding towards 1. It is likely from _LEAST_LEAD on.
_USUAL_CROWDING, _MOST_CROWDING = 0.3, 0.65
_LEAST_LEAD, _SLOPE, _WORDS_WEIGHT = 0.6, 14.0, 0.1
# Among more questions, more come close by chance. This is added to _LEAST_LEAD for each tenfold beyond _SMALL.
_LEAD_PER_TENFOLD, _SMALL = 0.1, 1000
_SHIFT_SPREAD, _MOST_VERDICTS = 1.0, 1000
_LONG_OPENING, _SHORTEST_REST = 200, 20
_ENVIRONMENT = re.compile(
    r"(?im)^[-*#_ ]{0,8}(?:\w{1,20} )?(?:version|os|operating system|browser|platform|device|environment)"
    r"[*_ ]{0,4}(?::|\s{0,4}\n)[^\n]{0,80}$"
)


class Judge:
    def __init__(self, profile: Profile, model: PairModel | None, labels: Sequence[Label]) -> None:
        self._profile, self._model = profile, model
        # A verdict on two records with the very same text says nothing about that text.
        self._known = {frozenset(label.wordings): label.duplicate for label in labels if len(set(label.wordings)) > 1}
        is_duplicate = np.array([label.duplicate for label in labels], bool)
        titles = _sides([(first[0], second[0]) for first, second in (label.wordings for label in labels)])
        wholes = _sides([_contrasted(label.wordings) for label in labels])
        self._tolerated = tolerated_kinds(*titles, is_duplicate) + tolerated_kinds(*wholes, is_duplicate)
        if model and model.tolerated:
            self._tolerated += model.tolerated
        self._shift = 0.0
        # Marks name only duplicates, and only some of them, so they cannot say where likely begins.
        if verdicts := [label for label in labels if label.is_verdict][-_MOST_VERDICTS:]:
            logits = self._logits(self._closeness([label.wordings for label in verdicts]))
            self._shift = _fitted_shift(logits, np.array([label.duplicate for label in verdicts]))

    def warm_up(self) -> None:
        pairs = [(("How do I lern it?", ""), ("How do I learn it?", ""))]
        self.probabilities(pairs, Closeness(*np.ones((3, 1))))

    def knows(self, pair: Pair) -> bool:
        return frozenset(pair) in self._known

    def are_related(self, closeness: Closeness) -> np.ndarray:
        return (closeness.meaning >= _RELATED_MEANING) | (closeness.words >= _RELATED_WORDS)

    def probabilities(self, pairs: Sequence[Pair], closeness: Closeness) -> np.ndarray:
        found = np.minimum(expit(self._logits(closeness)), RELATED / 2)
        related = np.flatnonzero(self.are_related(closeness))
        is_for_model = np.array([self._is_for_model(pairs[place]) for place in related.tolist()], bool)
        for places, estimate in ((related[is_for_model], self._predicted), (related[~is_for_model], self._estimated)):
            if own := [pairs[place] for place in places.tolist()]:
                found[places] = np.clip(self._guarded(estimate(own, closeness.take(places)), own), RELATED, SURE)
        close = np.flatnonzero((closeness.words >= _COPY_CLOSENESS) | (closeness.meaning >= _COPY_CLOSENESS))
        found[close[_are_copies([pairs[place] for place in close.tolist()])]] = SURE
        for place, pair in enumerate(pairs if self._known else ()):
            if (duplicate := self._known.get(frozenset(pair))) is not None:
                found[place] = SURE if duplicate else min(found[place], RELATED)
        return found

    def _is_for_model(self, pair: Pair) -> bool:
        (_, body), (_, other_body) = pair
        return self._model is not None and (self._model.knows_bodies or not (body and other_body))

    def _predicted(self, pairs: Sequence[Pair], closeness: Closeness) -> np.ndarray:
        """The stored model chooses the side of 0.5. How far from it a pair lies depends on its closeness too.

        Labelled pairs teach that some topics are all duplicates, which says little of which candidate is nearest.
        """
        assert self._model
        own = [(self._profile.own_part(first), self._profile.own_part(second)) for first, second in pairs]
        predicted = self._model.predict(*_sides([_compared(pair) for pair in own])).astype(float)
        side = np.where((predicted >= LIKELY) & (closeness.meaning >= _LEAST_MEANING), 1, -1)
        both = logit(np.clip(predicted, 1 - SURE, SURE)) + _SLOPE * (_lead(closeness) - _LEAST_LEAD)
        # Softplus: their mean where the two agree, and else a logit that is just on the model's side.
        return expit(side * (np.logaddexp(0, side * both) / 2 + _MARGIN))

    def _estimated(self, pairs: Sequence[Pair], closeness: Closeness) -> np.ndarray:
        found = expit(self._logits(closeness))
        found = np.maximum(found, _RETYPED * are_retyped(pairs))
        # A vector is made from a text's opening, so what follows a long shared one is judged by itself too.
        rests = {place: rest for place in np.flatnonzero(found > 0.25).tolist() if (rest := self._rests(pairs[place]))}
        if rests:
            of_rests = expit(self._logits(self._closeness([((one, ""), (other, "")) for one, other in rests.values()])))
            found[list(rests)] = np.minimum(found[list(rests)], of_rests)
        return found

    def _closeness(self, pairs: Sequence[Pair]) -> Closeness:
        described = self._profile.describe(Rows.numbered([wording for pair in pairs for wording in pair]))
        return described.closeness(np.arange(len(described)).reshape(-1, 2))

    def _rests(self, pair: Pair) -> tuple[str, str] | None:
        """What follows the sentences with which both questions open, if that opening is long and both go on."""
        if min(len(title) + len(body) for title, body in pair) < _LONG_OPENING:
            return None
        first, second = (whole_text(self._profile.own_part(wording)) for wording in pair)
        if first == second:
            first, second = map(whole_text, pair)
        opening = commonprefix([first, second])
        start = max(opening.rfind(". "), opening.rfind("\n"), len(opening) - _LONG_OPENING // 2) + 1
        is_long = len(opening) >= _LONG_OPENING and min(len(first), len(second)) - len(opening) >= _SHORTEST_REST
        return (first[start:].strip(), second[start:].strip()) if is_long else None

    def _guarded(self, probabilities: np.ndarray, pairs: Sequence[Pair]) -> np.ndarray:
        """Near copies that contrast, as in a negation or a number, stay under 0.5."""
        probabilities = guarded(probabilities, *_sides([_contrasted(pair) for pair in pairs]), self._tolerated)
        # Titles may contrast though the bodies are no near copies, as those of sibling tasks for two platforms do.
        titles = [(title, other) if body and other_body else ("", "") for (title, body), (other, other_body) in pairs]
        return guarded(probabilities, *_sides(titles), self._tolerated)

    def _logits(self, closeness: Closeness) -> np.ndarray:
        least = _LEAST_LEAD + _LEAD_PER_TENFOLD * np.log10(max(self._profile.size / _SMALL, 1))
        return _SLOPE * (_lead(closeness) - least) + self._shift


def _lead(closeness: Closeness) -> np.ndarray:
    crowding = np.clip(closeness.crowding, _USUAL_CROWDING, _MOST_CROWDING).astype(float)
    return (closeness.meaning - crowding) / (1 - crowding) + _WORDS_WEIGHT * (closeness.words - 0.5)


def _are_copies(pairs: Sequence[Pair]) -> np.ndarray:
    """By the same rule as `predict`."""
    texts = _sides([(whole_text(first), whole_text(second)) for first, second in pairs])
    return with_plain_cases(np.zeros(len(pairs)), *texts) >= LIKELY if pairs else np.zeros(0, bool)


def _compared(pair: Pair) -> tuple[str, str]:
    """The whole texts. But a title without a body is compared with the other question's title."""
    (title, body), (other_title, other_body) = pair
    if title and other_title and not (body and other_body):
        return title, other_title
    return whole_text(pair[0]), whole_text(pair[1])


def _contrasted(pair: Pair) -> tuple[str, str]:
    """Two reporters of one fault seldom have the same version or system, so those lines of a body are left out."""
    first, second = ((title, body and (_ENVIRONMENT.sub("", body) or " ")) for title, body in pair)
    return _compared((first, second))


def _sides(pairs: Sequence[Sequence[str]]) -> tuple[pa.Array, pa.Array]:
    first, second = (pa.array([pair[side] for pair in pairs], pa.large_string()) for side in (0, 1))
    return first, second


def _fitted_shift(logits: np.ndarray, is_duplicate: np.ndarray) -> float:
    """What to add to every logit so that the verdicts are best explained. Few verdicts leave it near 0."""

    def slope(shift: float) -> float:
        return np.sum(expit(logits + shift) - is_duplicate) + shift / _SHIFT_SPREAD**2

    reach = _SHIFT_SPREAD**2 * len(logits) + 1
    return float(brentq(slope, -reach, reach))
