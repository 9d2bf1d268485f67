"""`POST /moderation/score`, and the queue."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field, FiniteFloat, StrictBool, StrictInt, model_validator
from pydantic.json_schema import SkipJsonSchema

from ...data.limits import MAX_CANDIDATES, MAX_TOP
from ...errors import InputError
from ...stacking.stored_stack import has_stored_model
from ...steps.progress import Progress
from ...steps.work import Work
from ..service import Body, Page, Service, Text, header_of, table_of
from .moderator import Moderator
from .post_table import PostTable, posts_in
from .posts import posts_from_rows
from .review_queue import QueuedPost, ReviewQueue
from .task import TASK

_MOST_COLUMNS, _MOST_EXPLAINED, _MOST_HANDED_OUT = 200, 100, 200
_PAGE = Page("review-posts", "Review posts", "Does this break the rules?", Path(__file__).with_name("queue.js"))

Cursor = Annotated[str, Query(max_length=21 * _MOST_HANDED_OUT)]
"""The keys of the posts that were handed out and have no verdict yet."""
Row = Annotated[dict[Text, Text | StrictBool | StrictInt | FiniteFloat | None], Field(max_length=_MOST_COLUMNS)]
"""A row of the table that `moderation score` reads."""


class Rows(Body):
    """A bare list of rows, or one bare row, is also taken."""

    rows: list[Row] = Field(min_length=1, max_length=MAX_CANDIDATES)
    explain: bool = False
    queue: bool = True
    is_one_row: SkipJsonSchema[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _from_bare_rows(cls, given: Any) -> Any:
        if isinstance(given, dict) and "rows" not in given:
            options = {name: given[name] for name in ("explain", "queue") if name in given}
            row = {name: value for name, value in given.items() if name not in options}
            return {"rows": [row], "is_one_row": True, **options}
        return {"rows": given} if isinstance(given, list) else given


class Verdict(Body):
    key: Text
    bad: StrictBool | None
    """null takes an earlier verdict back."""


def is_trained(work: Work) -> bool:
    return has_stored_model(TASK, work) or ReviewQueue(work.folder).exists()


@contextmanager
def served(work: Work, progress: Progress) -> Iterator[Service]:
    manifest = work.folder / TASK.shelf / "manifest.json"
    load = lru_cache(maxsize=1)(lambda version: Moderator(work.folder))

    def moderator() -> Moderator:
        """Loaded again whenever training has replaced it."""
        return load(manifest.stat().st_mtime_ns if manifest.exists() else 0)

    if has_stored_model(TASK, work):
        moderator().score(["Warm up"])
    yield Service(_routes(work, moderator), "moderation", pages=[_PAGE])


def _routes(work: Work, moderator: Callable[[], Moderator]) -> APIRouter:
    routes, queue = APIRouter(prefix="/moderation"), ReviewQueue(work.folder)

    @routes.post("/score")
    def score(asked: Rows) -> Any:
        """One row, or a list of them, with `probability` and `action` added. The posts to review go to the queue."""
        if asked.explain and len(asked.rows) > _MOST_EXPLAINED:
            raise InputError(f"A request can explain up to {_MOST_EXPLAINED} rows.")
        model = moderator()
        given = _as_posts(asked.rows, model)
        added = model.added_columns(given.posts, asked.explain)
        if asked.queue and work.folder.is_dir():
            queue.store.hold(given.posts, added["probability"], added["action"], given.ids)
        columns = {name: values.tolist() for name, values in added.items()}
        rows = [row | {name: own[number] for name, own in columns.items()} for number, row in enumerate(asked.rows)]
        return rows[0] if asked.is_one_row else rows

    @routes.get("/queue")
    def next_posts(top: Annotated[int, Query(ge=1, le=MAX_TOP)] = 10, after: Cursor = "") -> dict[str, Any]:
        """The posts to judge next, and the recall that spot checks show. For further posts, send `next` as `after`."""
        handed_out = queue.store.unjudged([key for key in after.split(",") if key])
        posts = queue.next(top, handed_out)
        handed_out += [post.key for post in posts]
        cursor = ",".join(handed_out) if posts and len(handed_out) <= _MOST_HANDED_OUT else None
        scored = [post for post in posts if post.probability is not None and has_stored_model(TASK, work)]
        effects = moderator().word_effects(posts_from_rows([post.fields for post in scored])) if scored else []
        words = {post.key: own for post, own in zip(scored, effects, strict=True)}
        shown = [_shown(post) | {"words": words.get(post.key, {})} for post in posts]
        return {"posts": shown, "next": cursor, **queue.store.counts(), "recall": queue.recall()}

    @routes.post("/verdicts")
    def post_verdict(verdict: Verdict) -> Verdict:
        """Record whether a post of the queue is bad. The next training learns from it."""
        queue.judge(verdict.key, verdict.bad)
        return verdict

    @routes.get("/verdicts")
    def get_verdicts() -> list[dict[str, Any]]:
        return list(map(_shown, queue.verdicts()))

    return routes


def _shown(post: QueuedPost) -> dict[str, Any]:
    return {name: value for name, value in vars(post).items() if name != "fields"}


def _as_posts(rows: list[Row], moderator: Moderator) -> PostTable:
    header = header_of(rows)
    if len(header) > _MOST_COLUMNS:
        raise InputError(f"The rows have more than {_MOST_COLUMNS} different keys.")
    table = table_of(rows)
    # A file may have one unnamed column of texts, but a request with no text is a mistake.
    trained = [heading for role in ("name", "title", "text") for heading in moderator.headings[role]]
    keys = {header[column] for column in table.named(*trained, "text", "title", "body", "name")}
    for number, row in enumerate(rows):
        if not any(row.get(key) is not None for key in keys):
            raise table.error("has no `text`.", number)
    given = posts_in(table, None, moderator.headings, with_labels=False)
    read = [heading for role in ("name", "title", "text") for heading in given.headings[role]]
    for number, row in enumerate(rows):
        if not any(row.get(header[column]) is not None for column in table.named(*read)):
            raise table.error(f"has no `{read[-1]}`. All rows must give their text under the same key.", number)
    return given
