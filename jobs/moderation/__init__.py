"""Catching spam and abuse before readers see them."""

from ..job import Command, Job

JOB = Job(
    "moderation",
    "Learn which posts or accounts break the rules, and allow, review or block new ones.",
    {
        "moderation train": Command("jobs.moderation.training:train", "jobs.moderation.printing:train"),
        "moderation score": Command("jobs.moderation.scoring:score", "jobs.moderation.printing:score", ("out",)),
        "moderation evaluate": Command("jobs.moderation.evaluating:evaluate", "jobs.moderation.printing:evaluate"),
    },
    routes="jobs.moderation.routes",
    task="jobs.moderation.task:TASK",
)
