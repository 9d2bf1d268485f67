"""Suggesting a question's few tags among very many."""

from ..job import Command, Job

JOB = Job(
    "tags",
    "Learn from tagged questions, and suggest tags for new ones.",
    {
        "tags train": Command("jobs.tags.training:train", "jobs.tags.printing:train"),
        "tags suggest": Command("jobs.tags.suggesting:suggest", "jobs.tags.printing:suggest", ("out",)),
        "tags add": Command("jobs.tags.adding:add", "jobs.tags.printing:add"),
        "tags evaluate": Command("jobs.tags.evaluating:evaluate", "jobs.tags.printing:evaluate"),
    },
    routes="jobs.tags.routes",
)
