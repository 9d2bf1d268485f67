"""Writing the report: one HTML file with no scripts and nothing to fetch."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...steps.destination import check_destination
from ...steps.files import replacing
from ...steps.progress import duration
from ...steps.work import Work
from ..objectives import SCORE_NAMES
from ..status import last_plan
from ..task import Task
from .analysis import Analysis


def write_report(task: Task, work: Work, out: Path) -> Path:
    plan = last_plan(task, work)
    check_destination(out, (".html", ".htm"), plan.request.sources().files, work)
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    templates.filters["duration"] = duration
    templates.globals["score_names"] = SCORE_NAMES
    page = templates.get_template("report.html").render(run=Analysis(plan), title=work.folder.name)
    with replacing(out.resolve()) as temporary:
        temporary.write_text(page, encoding="utf-8")
    return out
