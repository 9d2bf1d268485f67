"""What a job hands the server, and the parts that its requests share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from ..data.limits import MAX_QUERY_CHARACTERS

Text = Annotated[str, Field(max_length=MAX_QUERY_CHARACTERS)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Page:
    """One page in the server's frame. It needs no token, so it must hold none of the user's data."""

    address: str
    """What follows the server's `/`: one word with no slash, or nothing for the front page."""
    name: str
    """In the navigation."""
    heading: str
    script: Path
    """A JavaScript module. It imports the shared ones from `../frame/`."""
    markup: Path | None = None
    """A Jinja template of what stands under the heading."""
    values: Mapping[str, object] = field(default_factory=dict)
    """For the template."""


@dataclass(frozen=True)
class Service:
    routes: APIRouter
    summary: str
    """What is served, as in "537 questions"."""
    health: Callable[[], dict[str, Any]] = dict
    """The job's part of the answer to `/health`."""
    pages: Sequence[Page] = ()
