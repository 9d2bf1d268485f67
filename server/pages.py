"""Putting each job's pages into the shared frame, and serving the files that they need."""

from collections.abc import Callable, Sequence
from pathlib import Path

from fastapi import Response
from fastapi.responses import RedirectResponse
from jinja2 import Environment, StrictUndefined

from ..jobs.service import Page

_FRAME = Path(__file__).with_name("frame")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    # The last rule makes the browser refuse any text that a script would insert as markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}

Endpoint = Callable[[], Response]


def page_endpoints(pages: Sequence[Page]) -> dict[str, Endpoint]:
    """By address. A page's links are relative, so that a proxy may serve it under a path of its own."""
    if not pages:
        return {}
    endpoints: dict[str, Endpoint] = {"/": lambda: RedirectResponse(pages[0].address)}
    for file in (*_FRAME.glob("*.css"), *_FRAME.glob("*.js")):
        endpoints[f"/frame/{file.name}"] = _constant(file.read_bytes(), file.suffix)
    for page in pages:
        script = f"scripts/{page.address or 'index'}.js"
        content = _rendered(page.markup, **page.values) if page.markup else ""
        framed = _rendered(_FRAME / "frame.html", page=page, pages=pages, script=script, content=content)
        endpoints[f"/{page.address}"] = _constant(framed.encode(), ".html")
        endpoints[f"/{script}"] = _constant(page.script.read_bytes(), ".js")
    return endpoints


def _rendered(template: Path, /, **values: object) -> str:
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return templates.from_string(template.read_text("utf-8")).render(values)


def _constant(content: bytes, suffix: str) -> Endpoint:
    return lambda: Response(content, headers=_HEADERS, media_type=_MEDIA_TYPES[suffix])
