"""Ranking a question's answers."""

from ..job import Command, Job

JOB = Job(
    "answers",
    "Learn which of a question's answers are best, and put them first.",
    {
        "answers train": Command("jobs.answers.training:train", "jobs.printing:model_scores"),
        "answers rank": Command("jobs.answers.ranking:rank", "jobs.answers.printing:rank", ("out",)),
        "answers ask": Command("jobs.answers.ranking:ask", "jobs.answers.printing:ask"),
        "answers evaluate": Command("jobs.answers.evaluating:evaluate", "jobs.answers.printing:evaluate"),
    },
    routes="jobs.answers.routes",
    task="jobs.answers.task:TASK",
)
