"""`POST /answers/rank`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import APIRouter
from pydantic import Field, FiniteFloat, model_validator

from ...data.limits import MAX_CANDIDATES
from ...stacking.stored_stack import has_stored_model
from ...steps.progress import Progress
from ...steps.work import Work
from ..service import Body, Service, Text, table_of
from .answer_table import answers_in
from .ranking import Ranker
from .task import TASK

Name = Text | int | None


class Row(Body):
    """A row of the table that `answers rank` reads. The answer holds it again, with `score` and `rank`."""

    question: Text
    answer: Text
    id: Name = None
    question_id: Name = None
    position: FiniteFloat | None = None
    asker: Name = None
    author: Name = None


class Rows(Body):
    rows: list[Row] = Field(min_length=1, max_length=MAX_CANDIDATES)
    explain: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_list(cls, given: Any) -> Any:
        return {"rows": given} if isinstance(given, list) else given


def is_trained(work: Work) -> bool:
    return has_stored_model(TASK, work)


@contextmanager
def served(work: Work, progress: Progress) -> Iterator[Service]:
    ranker, routes = Ranker(work.folder), APIRouter()
    ranker.score("how", ["now"])

    @routes.post("/answers/rank")
    def rank(body: Rows) -> list[dict[str, Any]]:
        """The same rows in the same order, with each one's score and its rank among its question's candidates."""
        rows = [row.model_dump(exclude_unset=True) for row in body.rows]
        given = answers_in(table_of(rows), "question,answer", with_labels=False)
        added = ranker.added_columns(given.rows, body.explain)
        columns = {name: values.tolist() for name, values in added.items()}
        return [row | {name: values[number] for name, values in columns.items()} for number, row in enumerate(rows)]

    yield Service(routes, "the answer ranker")
