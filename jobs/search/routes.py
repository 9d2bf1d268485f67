"""Searching and changing the index over HTTP."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from ...data.limits import MAX_TOP
from ...steps.progress import Progress
from ...steps.shelf import Shelf
from ...steps.work import Work
from ..service import Body, Service, Text
from .index import Index, Match

_PAGES = {"/": Path(__file__).with_name("page.html"), "/page.js": Path(__file__).with_name("page.js")}


class Search(Body):
    q: Text
    top: int = Field(default=10, ge=1, le=MAX_TOP)


class Question(Body):
    question: Text


def is_trained(work: Work) -> bool:
    return Shelf.exists(work.model)


@contextmanager
def served(work: Work, progress: Progress) -> Iterator[Service]:
    with Index(work.folder, progress=progress) as index:
        # Loads and compiles what the first requests would wait for.
        for words in (4, 20, 40, 100, 200):
            index.search("how now " * (words // 2))
        yield Service(_routes(index), f"{len(index):,} questions", lambda: {"questions": len(index)}, _PAGES)


def _routes(index: Index) -> APIRouter:
    routes = APIRouter()

    @routes.get("/search")
    def search(q: Text, top: Annotated[int, Query(ge=1, le=MAX_TOP)] = 10) -> list[Match]:
        """The likeliest duplicates, best first. One with a probability under 0.5 is probably none."""
        return index.search(q, top)

    @routes.post("/search")
    def search_long_text(body: Search) -> list[Match]:
        return index.search(body.q, body.top)

    @routes.put("/questions/{id:path}", responses={201: {"description": "Added"}})
    def put_question(id: str, body: Question, response: Response) -> dict[str, str]:
        """Add or replace a question. It is on disk, and can be found, when this returns."""
        response.status_code = 201 if index.put(id, body.question) else 200
        return {"id": id}

    @routes.delete("/questions/{id:path}", responses={404: {"description": "No such question"}})
    def delete_question(id: str) -> dict[str, str]:
        if not index.delete(id):
            raise HTTPException(404, "no question has that id")
        return {"id": id}

    return routes
