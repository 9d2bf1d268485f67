"""Finding a text's duplicates among many."""

from ..job import Command, Job

JOB = Job(
    "search",
    "find duplicates among many questions",
    {
        "index": Command("jobs.search.index:index", "jobs.search.printing:index"),
        "search": Command("jobs.search.index:search", "jobs.search.printing:search"),
        "dedupe": Command("jobs.search.deduping:dedupe", "jobs.search.printing:dedupe", ("out",)),
        "backtest": Command("jobs.search.backtesting:backtest", "jobs.search.printing:backtest"),
    },
    routes="jobs.search.routes",
)
