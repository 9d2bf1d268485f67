"""`POST /predict`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, BeforeValidator, Field

from ...stacking.stored_stack import has_stored_model
from ...steps.progress import Progress
from ...steps.work import Work
from ..service import Body, Service, Text
from .model import Model
from .task import TASK

_MOST_PAIRS = 1000
_SIDES = ("question1", "question2")


def _as_list(pair: Any) -> Any:
    """A pair may also be an object with the two texts under their names in Kaggle's files."""
    if isinstance(pair, dict) and pair.keys() == set(_SIDES):
        return [pair[side] for side in _SIDES]
    if not isinstance(pair, list) or len(pair) != len(_SIDES):
        raise ValueError("a pair is a list of two texts")
    return pair


class Pairs(Body):
    pairs: list[Annotated[tuple[Text, Text], BeforeValidator(_as_list)]] = Field(max_length=_MOST_PAIRS)


class Probabilities(BaseModel):
    probabilities: list[float]


def is_trained(work: Work) -> bool:
    return has_stored_model(TASK, work)


@contextmanager
def served(work: Work, progress: Progress) -> Iterator[Service]:
    model, routes = Model(work.folder), APIRouter()
    # Loads and compiles what the first request would wait for.
    model.predict(["how"], ["now"])

    @routes.post("/predict")
    def predict(body: Pairs) -> Probabilities:
        """Each pair's probability under the stored text-only stack."""
        found = model.predict([first for first, _ in body.pairs], [second for _, second in body.pairs])
        return Probabilities(probabilities=found.tolist())

    yield Service(routes, "the pair model")
