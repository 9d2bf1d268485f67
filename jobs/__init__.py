"""One folder for each job. A job's `__init__` only declares it, and imports nothing heavy."""

from . import answers, duplicates, moderation, search, tags

JOBS = (
    duplicates.JOB,
    search.JOB,
    answers.JOB,
    moderation.JOB,
    tags.JOB,
)
