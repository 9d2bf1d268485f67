"""Scoring pairs of texts as duplicates: the competition's four layers, and a stored model for new pairs."""

from ..job import Command, Job

JOB = Job(
    "duplicates",
    "score pairs of texts",
    {
        "run": Command("jobs.duplicates.running:run", "jobs.duplicates.printing:run"),
        "score": Command("jobs.duplicates.scoring:score", "jobs.duplicates.printing:score"),
        "export": Command("jobs.duplicates.exporting:export", "jobs.printing:written"),
        "predict": Command("jobs.duplicates.predicting:predict", "jobs.duplicates.printing:predict", ("out",)),
    },
    routes="jobs.duplicates.routes",
    task="jobs.duplicates.task:TASK",
)
