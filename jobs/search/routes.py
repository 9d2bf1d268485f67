"""Searching, changing and reviewing the index over HTTP."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, Field, StrictBool, StrictFloat, StrictInt

from ...data.limits import MAX_TOP
from ...steps.progress import Progress
from ...steps.work import Work
from ..service import Body, Service, Text
from .encoding import stored_pairs
from .folder import SearchFolder
from .index import Index
from .pages import PAGES

_NO_SUCH_QUESTION: dict[int | str, dict[str, Any]] = {404: {"description": "No such question"}}

Id = Text | StrictInt
Date = Text | StrictInt | StrictFloat
Value = Text | StrictInt | StrictFloat | StrictBool
Top = Annotated[int, Query(ge=1, le=MAX_TOP)]
Conditions = Annotated[list[Text] | None, Query(description="NAME=VALUE; may be repeated")]


class Search(Body):
    q: Text
    body: Text | None = None
    where: dict[str, Value | list[Value]] | None = None
    before: Date | None = None
    top: int = Field(default=10, ge=1, le=MAX_TOP)


class NewQuestion(Body):
    question: Text
    body: Text | None = None
    created: Date | None = None
    url: Text | None = None
    duplicate_of: Id | None = None
    fields: dict[str, Value | list[Value] | None] | None = None


class Verdict(Body):
    first: Id
    second: Id
    duplicate: StrictBool | None
    """null takes an earlier verdict back."""


class Question(BaseModel):
    """A part that a question lacks is left out."""

    id: str
    question: str
    body: str = ""
    created: str = ""
    url: str = ""
    duplicate_of: str = ""
    fields: dict[str, str] = {}


class Match(Question):
    probability: float


class OpenPair(BaseModel):
    question: Question
    match: Match


class Queue(BaseModel):
    pairs: list[OpenPair]
    next: int | None


def is_trained(work: Work) -> bool:
    """Beside a stored model, an empty index is started if that is possible."""
    if work.folder.is_file():
        return False
    folder = SearchFolder(work.folder, Progress())
    return folder.questions.exists() or (folder.is_writable and stored_pairs(folder) is not None)


@contextmanager
def served(work: Work, progress: Progress) -> Iterator[Service]:
    with Index(work.folder, progress=progress) as index:
        index.warm_up()
        yield Service(_routes(index), f"{len(index):,} questions", lambda: {"questions": len(index)}, PAGES)


def _routes(index: Index) -> APIRouter:
    routes = APIRouter()

    @routes.get("/search", response_model=list[Match], response_model_exclude_unset=True)
    def search(q: Text, top: Top = 10, body: Text = "", where: Conditions = None, before: Text = "") -> Any:
        """The likeliest duplicates, best first. One is likely from a probability of 0.5, and related from 0.02."""
        return [match.as_json() for match in index.search(q, top, body=body, where=where, before=before)]

    @routes.post("/search", response_model=list[Match], response_model_exclude_unset=True)
    def search_long_text(asked: Search) -> Any:
        matches = index.search(asked.q, asked.top, body=asked.body or "", where=asked.where, before=asked.before)
        return [match.as_json() for match in matches]

    @routes.get(
        "/questions/{id:path}", response_model=Question, response_model_exclude_unset=True, responses=_NO_SUCH_QUESTION
    )
    def get_question(id: str) -> Any:
        if not (question := index.get(id)):
            raise HTTPException(404, "no question has that id")
        return question.as_json()

    @routes.put("/questions/{id:path}", responses={201: {"description": "Added"}})
    def put_question(id: str, new: NewQuestion, response: Response) -> dict[str, str]:
        """Add or replace a question. It is on disk, and can be found, when this returns."""
        response.status_code = 201 if index.put(id, **new.model_dump(exclude_none=True)) else 200
        return {"id": id}

    @routes.delete("/questions/{id:path}", responses=_NO_SUCH_QUESTION)
    def delete_question(id: str) -> dict[str, str]:
        if not index.delete(id):
            raise HTTPException(404, "no question has that id")
        return {"id": id}

    @routes.get("/fields")
    def fields() -> dict[str, dict[str, int]]:
        """For each field with up to 200 values, how many questions have each value, commonest first."""
        return index.field_values()

    @routes.get("/review", response_model=Queue, response_model_exclude_unset=True)
    def review(
        top: Top = 10, where: Conditions = None, after: Annotated[int | None, Query(ge=0, lt=2**63)] = None
    ) -> Any:
        """Pairs that wait for a verdict. Until `next` is null, there may be more: send it as `after`."""
        queue = index.review(top, where=where, after=after)
        pairs = [{"question": question.as_json(), "match": match.as_json()} for question, match in queue.pairs]
        return {"pairs": pairs, "next": queue.next}

    @routes.post("/verdicts")
    def post_verdict(verdict: Verdict) -> Verdict:
        """Record whether two questions are duplicates. The search learns from it."""
        index.judge(verdict.first, verdict.second, verdict.duplicate)
        return verdict

    @routes.get("/verdicts")
    def get_verdicts() -> list[Verdict]:
        return [Verdict(first=first, second=second, duplicate=same) for first, second, same in index.verdicts()]

    return routes
