"""What a job hands the server, and the parts that its requests share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from ..data.grid import cell_text
from ..data.limits import MAX_QUERY_CHARACTERS
from ..data.table import Table
from ..data.texts import as_texts

Text = Annotated[str, Field(max_length=MAX_QUERY_CHARACTERS)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


def header_of(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def table_of(rows: Sequence[Mapping[str, Any]]) -> Table:
    """A request's rows, so that they go through the same checks as a file's."""
    header = header_of(rows)
    columns = [pa.chunked_array([as_texts(cell_text(row.get(name)) for row in rows)]) for name in header]
    return Table(Path("rows"), header, columns, np.arange(len(rows)), "item")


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
