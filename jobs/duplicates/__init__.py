"""Scoring pairs of texts as duplicates: the competition's four layers, and a stored model for new pairs."""

from ..job import Command, Job

JOB = Job(
    "duplicates",
    "score pairs of texts",
    {
        "run": Command("jobs.duplicates.running:run", "jobs.duplicates.printing:run"),
        "score": Command("jobs.duplicates.scoring:score", "jobs.duplicates.printing:score"),
        "export": Command("jobs.duplicates.exporting:export", "jobs.duplicates.printing:export"),
        "predict": Command("jobs.duplicates.predicting:predict", "jobs.duplicates.printing:predict", ("out",)),
        "status": Command("jobs.duplicates.status:status", "jobs.duplicates.printing:status"),
        "audit": Command("jobs.duplicates.auditing:audit", "jobs.duplicates.printing:audit"),
        "report": Command("jobs.duplicates.report.page:report", "jobs.duplicates.printing:report"),
        "prune": Command("jobs.duplicates.status:prune", "jobs.duplicates.printing:prune"),
    },
    routes="jobs.duplicates.routes",
)
