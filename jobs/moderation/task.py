"""The task: one text at a time, bad or fine."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from ...configs.loading import presets_in
from ...features.catalog import TEXT_FAMILIES, by_name
from ...features.family import Family
from ...stacking.config import Config
from ...stacking.plan import Plan
from ...stacking.task import RARE, Blender, Reader, Task
from ...steps.step import Source, Step


class ModerationConfig(Config):
    # A row's label features hide two folds, so a third must be left.
    folds: int = Field(default=5, ge=3, le=10)
    precision: float = Field(default=0.95, gt=0, lt=1)
    review_share: float = Field(default=0.05, ge=0, le=1)
    held_out: float = Field(default=0, ge=0, lt=1)
    """The share of the table that training leaves alone, for `evaluate`."""

    def reading_settings(self) -> dict[str, Any]:
        return {"held_out": self.held_out}


class ModerationPlan(Plan[ModerationConfig]):
    def __post_init__(self) -> None:
        super().__post_init__()
        inputs = {part: self.data.parts[part] for part in ("labels", "units", "weights")}
        inputs["predictions"] = self.models[-1].step.output()
        settings = {"precision": self.config.precision, "review_share": self.config.review_share}
        self.thresholds = Step("moderation/top/actions", "jobs.moderation.actions:choose", inputs, settings, outputs=())
        self._own_steps = {}
        if names := self.data.facts.get("policies"):
            inputs, code = {"breaches": self.data.parts["breaches"]}, "jobs.moderation.policies:fit"
            self._own_steps["policies"] = Step(
                "moderation/top/policies", code, inputs, {"names": names}, ("safetensors",)
            )

    def closing_steps(self) -> list[Step]:
        return [self.thresholds, *self._own_steps.values()]

    def shelf_extras(self) -> tuple[dict[str, Any], dict[str, Source]]:
        entries = {name: self.data.facts[name] for name in ("headings", "policies", "always_known", "longest_blocked")}
        entries |= {**self.cache.facts(self.thresholds), **self.thresholds.settings}
        return entries, {name: step.output() for name, step in self._own_steps.items()}


def _family(name: str, cost: float, columns: int, **more: Any) -> Family:
    return Family(f"jobs.moderation.features.{name}", cost=cost, columns=columns, **more)


TASK = Task(
    "moderation",
    Reader(
        "jobs.moderation.reading:read",
        "jobs.moderation.posts:PostSource",
        ("units", "weights", "history", "breaches"),
        stored={"rows": "rows", "labels": "labels"},
        files=("verdicts",),
    ),
    # `Posts` prepares the texts itself, to read past disguises and to the end of a long post.
    {name: replace(family, views=()) for name, family in TEXT_FAMILIES.items()}
    | by_name(
        _family("disguise", 3, 1),
        _family("nearness", 20, 2, parts=("history",)),
        _family("impersonation", 15, 3, parts=("history",), needs=("name",)),
        _family("author_record", 10, 2, reads="labels", needs=("author", "created")),
        _family("numbers", 3, 3, needs=("numbers",)),
    ),
    RARE,
    top=((Blender("blend", "models.lasso:Lasso", lambda config: {"penalty": 0.0}),),),
    presets=presets_in(Path(__file__).parent),
    config=ModerationConfig,
    plan=ModerationPlan,
)
