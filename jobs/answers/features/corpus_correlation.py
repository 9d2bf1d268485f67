"""The family `correlation`, learnt from the user's corpus: terms go together if one text or query has both."""

from ....data.lists import QUESTION_NAMES, read_list
from ....features.core.texts import State, Texts
from ..candidates import LONGEST_ANSWER, VIEWS, Candidates, terms_of
from . import correlation
from .term_tables import within_limit

apply = correlation.apply


def fit(candidates: Candidates) -> State:
    texts = Texts.of(read_list(candidates.files["corpus"], QUESTION_NAMES).texts, LONGEST_ANSWER)
    terms = {view: terms_of(texts, view) for view in VIEWS}
    return correlation.state_of({view: within_limit(own, own) for view, own in terms.items()})
