"""`POST /answers/rank`."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from ...data.limits import MAX_CANDIDATES
from ...steps.progress import Progress
from ...steps.shelf import Shelf
from ...steps.work import Work
from ..service import Body, Service, Text
from .ranking import Ranker


class Row(Body):
    """A row of the table that `answers rank` reads. Other keys come back as they are."""

    model_config = ConfigDict(extra="allow")

    question: Text
    answer: Text


class Rows(Body):
    rows: list[Row] = Field(min_length=1, max_length=MAX_CANDIDATES)
    explain: bool = False


def is_trained(work: Work) -> bool:
    return Shelf.exists(work.answers)


@contextmanager
def served(work: Work, progress: Progress) -> Iterator[Service]:
    ranker, routes = Ranker(work.folder), APIRouter()
    ranker.score("how", ["now"])
    yield Service(routes, "the answer ranker")
