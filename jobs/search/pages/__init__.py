"""The search page and the queue of suggested duplicates."""

from pathlib import Path

from ....data.limits import MAX_TOP
from ...service import Page
from ..question import LIKELY, RELATED

_HERE = Path(__file__).parent

PAGES = (
    Page(
        address="",
        name="Search",
        heading="Has it been asked before?",
        script=_HERE / "search.js",
        markup=_HERE / "search.html",
        values={"likely": LIKELY, "related": RELATED, "most": MAX_TOP},
    ),
    Page(
        address="review-duplicates",
        name="Review duplicates",
        heading="Are these duplicates?",
        script=_HERE / "review.js",
    ),
)
