"""The pretrained cross-encoder's own score, with no training here."""

from collections.abc import Mapping
from pathlib import Path

from ....features.core.columns import Numbers
from ....features.core.texts import State
from ....features.neural.loading import loaded
from ....features.pair_scores import PairScorer
from ..candidates import Candidates


def apply(state: State, candidates: Candidates, files: Mapping[str, Path]) -> Numbers:
    texts = (candidates.texts.array("raw").take(side) for side in (candidates.question, candidates.answer))
    scorer = loaded(PairScorer, files["pretrained"])
    return candidates.with_leads({"score": scorer.score(*texts)}, "score")
