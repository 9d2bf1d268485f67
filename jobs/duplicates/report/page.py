"""Writing the report: one HTML file with no scripts and nothing to fetch."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ....steps.destination import check_destination
from ....steps.files import replacing
from ....steps.progress import duration
from ....steps.work import Work
from ..request import Request
from .analysis import Analysis


def report(work: str | Path = "work", out: str | Path = "report.html") -> Path:
    """Describe the last run in one HTML file.

    Args:
        out (FILE): the page to write
    """
    place, out = Work(Path(work)), Path(out).absolute()
    check_destination(out, (".html", ".htm"), Request.last_in(place).sources().files, place)
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    templates.filters["duration"] = duration
    page = templates.get_template("report.html").render(run=Analysis(place.folder), title=place.folder.name)
    with replacing(out.resolve()) as temporary:
        temporary.write_text(page, encoding="utf-8")
    return out
