"""`POST /tags/suggest`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter
from fastapi import Body as RequestBody
from pydantic import ConfigDict, Discriminator, Field, FiniteFloat, StrictBool, StrictInt, Tag

from ...data.limits import MAX_TOP
from ...errors import InputError
from ...steps.progress import Progress
from ...steps.shelf import Shelf
from ...steps.work import Work
from ..service import Body, Service, Text
from .plan import SHELF
from .tagger import Tagger

_MOST_ROWS, _MOST_TAGS = 1000, 1000


class Row(Body):
    """As in a table, any other columns come back unchanged."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[Text, Text | StrictBool | StrictInt | FiniteFloat | None]  # pyright: ignore

    title: Text | None = None
    body: Text | None = None
    tags: Text | Annotated[list[Text | StrictInt], Field(max_length=_MOST_TAGS)] | None = None
    """Those that the question already has."""
    top: Annotated[StrictInt, Field(ge=1, le=MAX_TOP)] = 5


RowList = Annotated[list[Row], Field(min_length=1, max_length=_MOST_ROWS)]


class Rows(Body):
    rows: RowList


def _form(body: Any) -> str:
    return "list" if isinstance(body, list) else "rows" if isinstance(body, dict) and "rows" in body else "row"


# The form is told first, so that a fault is reported for the form that was meant.
Asked = Annotated[
    Annotated[Row, Tag("row")] | Annotated[RowList, Tag("list")] | Annotated[Rows, Tag("rows")], Discriminator(_form)
]


def is_trained(work: Work) -> bool:
    return Shelf.exists(work.folder / SHELF)


@contextmanager
def served(work: Work, progress: Progress) -> Iterator[Service]:
    manifest = work.folder / SHELF / "manifest.json"
    load = lru_cache(maxsize=1)(lambda version: _warmed_up(work))

    def tagger() -> Tagger:
        """Loaded again whenever training or new tags have replaced it."""
        return load(manifest.stat().st_mtime_ns)

    yield Service(_routes(tagger), f"{len(tagger().names):,} tags")


def _warmed_up(work: Work) -> Tagger:
    tagger = Tagger(work.folder)
    if tagger.reads_texts:
        tagger.suggest("Warm up", tags=tagger.names.names[:1].to_pylist())
    return tagger


def _routes(tagger: Callable[[], Tagger]) -> APIRouter:
    routes = APIRouter(prefix="/tags")

    @routes.post("/suggest")
    def suggest(body: Annotated[Asked, RequestBody()]) -> Any:
        """One row, or a list of them, with `suggested_tags` added. `suggestions` has the same tags' probabilities."""
        rows = body.rows if isinstance(body, Rows) else body if isinstance(body, list) else [body]
        if not all(row.model_fields_set & {"title", "body", "tags"} for row in rows):
            raise InputError("Each row needs a `title`, a `body` or `tags`.")
        model = tagger()
        titles, bodies = [row.title or "" for row in rows], [row.body or "" for row in rows]
        found = model.suggest_many(titles, bodies, [row.tags or "" for row in rows], max(row.top for row in rows))
        answers = [
            row.model_dump(exclude_unset=True)
            | {
                "suggested_tags": model.names.style.join([one.tag for one in own[: row.top]]),
                "suggestions": [one._asdict() for one in own[: row.top]],
            }
            for row, own in zip(rows, found, strict=True)
        ]
        return answers[0] if isinstance(body, Row) else answers

    return routes
