"""What a job hands the server, and the parts that its requests share."""

from collections.abc import Callable, Mapping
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
class Service:
    routes: APIRouter
    summary: str
    """What is served, as in "537 questions"."""
    health: Callable[[], dict[str, Any]] = dict
    """The job's part of the answer to `/health`."""
    pages: Mapping[str, Path] = field(default_factory=dict)
    """Files by their address. They need no token, so they must hold none of the user's data."""
