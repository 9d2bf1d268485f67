"""A question as users give it and get it back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

LIKELY = 0.5
"""From this probability up, a question is a likely duplicate."""
RELATED = 0.02
"""Below this probability, a question is unrelated."""

Wording = tuple[str, str]
"""A title and a body, either of which may be empty."""


def whole_text(wording: Wording) -> str:
    return "\n".join(wording).strip()


class Label(NamedTuple):
    """What the user says of two questions."""

    keys: tuple[int, int]
    wordings: tuple[Wording, Wording]
    duplicate: bool
    is_verdict: bool
    """False for a mark in `duplicate_of`."""


@dataclass(frozen=True)
class Question:
    id: str
    question: str
    """The title, or the whole of a question that has no body."""
    body: str = field(default="", kw_only=True)
    created: float | None = field(default=None, kw_only=True)
    """In seconds since 1970, UTC."""
    url: str = field(default="", kw_only=True)
    duplicate_of: str = field(default="", kw_only=True)
    fields: Mapping[str, str] = field(default_factory=dict, kw_only=True, hash=False)

    @property
    def wording(self) -> Wording:
        return self.question, self.body

    def as_json(self) -> dict[str, Any]:
        """Without the parts that it lacks."""
        parts = {"id": self.id, "question": self.question}
        if self.created is not None:
            parts["created"] = datetime.fromtimestamp(self.created, UTC).isoformat().replace("+00:00", "Z")
        others = {"body": self.body, "url": self.url, "duplicate_of": self.duplicate_of, "fields": self.fields}
        return parts | {name: value for name, value in others.items() if value}


@dataclass(frozen=True)
class Match(Question):
    probability: float
    """That this is a duplicate of the query."""

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, "question": self.question, "probability": self.probability} | super().as_json()
