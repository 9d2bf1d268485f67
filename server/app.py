"""The HTTP application: every served job's routes and pages, behind one guard."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from ..errors import InputError, RunError
from ..jobs.service import Service
from .guard import Guard
from .pages import page_endpoints

_LONGEST_CAUSE = 300


def build_app(services: Sequence[Service], token: str | None) -> FastAPI:
    # The interactive documentation would fetch its scripts from another site.
    app = FastAPI(title="qastack", version=version("qastack"), docs_url=None, redoc_url=None)
    pages = page_endpoints([page for service in services for page in service.pages])
    app.add_middleware(Guard, token=token, pages=pages)
    checks = [Depends(_refuse_stray_parameters)]
    for service in services:
        app.include_router(service.routes, dependencies=checks)
    for address, endpoint in pages.items():
        app.add_api_route(address, endpoint, include_in_schema=False)

    @app.get("/health", dependencies=checks)
    def health() -> dict[str, Any]:
        return {"status": "ok"} | {name: value for service in services for name, value in service.health().items()}

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return _refusal(f"{'.'.join(map(str, first['loc']))}: {first['msg']}"[:_LONGEST_CAUSE], 422)

    @app.exception_handler(InputError)
    @app.exception_handler(RunError)
    @app.exception_handler(OSError)
    def refused(_: Request, error: Exception) -> JSONResponse:
        return _refusal(str(error), 422 if isinstance(error, InputError) else 503)

    return app


async def _refuse_stray_parameters(request: Request) -> None:
    """A caller who sends `project=X` takes the answer to be filtered, so it must not be ignored."""
    known = {field.alias: field for field in request.scope["route"].dependant.query_params}
    for name in request.query_params:
        if name not in known:
            raise InputError(
                f"unknown query parameter {name[:40]!r}. This request takes: {', '.join(known) or 'none'}."
            )
        is_list = "list[" in str(known[name].field_info.annotation)
        if len(request.query_params.getlist(name)) > 1 and not is_list:
            raise InputError(f"the query parameter {name!r} is given more than once.")


def _refusal(cause: str, status: int) -> JSONResponse:
    # A cause may quote half of a surrogate pair, which JSON in UTF-8 cannot hold.
    return JSONResponse({"detail": cause.encode(errors="replace").decode()}, status)
