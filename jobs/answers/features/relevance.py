"""The pretrained cross-encoder's own score, with no training here."""

from ....features.core.columns import Numbers
from ....features.core.texts import State
from ....features.neural.loading import loaded
from ....features.pair_scores import PairScorer
from ..candidates import Candidates


def apply(state: State, candidates: Candidates) -> Numbers:
    texts = (candidates.texts.array("raw").take(side) for side in (candidates.question, candidates.answer))
    scorer = loaded(PairScorer, candidates.files["pretrained"])
    return candidates.with_leads({"score": scorer.score(*texts)}, "score")
