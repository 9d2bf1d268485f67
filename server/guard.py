"""Who may talk to the server, decided before a request's body is read."""

from collections.abc import Collection
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

MOST_BODY_BYTES = 2_000_000


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, pages: Collection[str]) -> None:
        """The pages need no token: they hold no data, and are where a person types it."""
        self._app, self._token, self._pages = app, token, pages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = (
            self._refusal(scope["method"], scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        )
        if refusal is None:
            return await self._app(scope, receive, send)
        status, cause = refusal
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
        await JSONResponse({"detail": cause}, status, headers)(scope, receive, send)

    def _refusal(self, method: str, path: str, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        if self._token:
            given = headers.get("authorization", "").encode("latin-1")
            if path not in self._pages and not compare_digest(given, f"Bearer {self._token}".encode()):
                return 401, "this server needs its token, as in the header 'Authorization: Bearer TOKEN'"
        # Another site can point its own name at loopback, but its requests then carry that name.
        elif not is_loopback(_hostname(host)):
            return 403, "without a token, this server answers only to localhost"
        if "origin" in headers and headers["origin"].partition("://")[2] != host:
            return 403, "another site's page may not use this server"
        if method not in ("POST", "PUT"):
            return None
        if not headers.get("content-length", "").isdecimal() or "transfer-encoding" in headers:
            return 411, "a body needs a Content-Length"
        if int(headers["content-length"]) > MOST_BODY_BYTES:
            return 413, f"the body is larger than the limit of {MOST_BODY_BYTES:,} bytes"
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return 415, "the body must be JSON, with the header 'Content-Type: application/json'"
        return None


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
