"""`qastack serve`."""

import gc
import os
import socket
from contextlib import ExitStack, suppress
from pathlib import Path

import uvicorn
from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..jobs import JOBS, search
from ..steps.code import load
from ..steps.progress import Progress
from ..steps.work import Work
from .app import build_app
from .guard import MOST_BODY_BYTES, is_loopback

TOKEN_VARIABLE = "QASTACK_TOKEN"


def serve(
    work: str | Path = "work",
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Answer requests over HTTP, for every job that the work folder holds.

    /openapi.json describes the requests, and / is a page that searches as you type. Ctrl-C ends the server.

    Args:
        host (ADDRESS): any but loopback needs a token, in QASTACK_TOKEN
        port (N): 0 takes a free one
    """
    token, progress = token or os.environ.get(TOKEN_VARIABLE), progress or Progress()
    if not token and not is_loopback(host):
        raise InputError(
            f"--host {host} can be reached from other machines, so it needs a token. Set {TOKEN_VARIABLE}."
        )
    place = Work(Path(work))
    offered = [load(job.routes) for job in JOBS if job.routes]
    trained = [routes for routes in offered if routes.is_trained(place)]
    if not trained:
        progress.say(f"{place.folder} holds nothing yet. The index starts empty: fill it by `qastack index` or by PUT")
        trained = [load(str(search.JOB.routes))]
    with _listener(host, port) as listener, ExitStack() as stack:
        services = [stack.enter_context(routes.served(place, progress)) for routes in trained]
        app = build_app(services, token)
        # A full collection over the libraries' objects takes longer than several searches.
        gc.freeze()
        address = f"[{host}]" if ":" in host else host
        served = ", ".join(service.summary for service in services)
        progress.say(f"Serving {served} at http://{address}:{listener.getsockname()[1]}")
        settings = uvicorn.Config(app, log_level="error", h11_max_incomplete_event_size=MOST_BODY_BYTES)
        with threadpool_limits(1), suppress(KeyboardInterrupt):
            uvicorn.Server(settings).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    # Otherwise a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
