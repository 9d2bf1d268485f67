"""Performing one step, in whichever process was given it."""

import time
import traceback
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ..errors import InputError
from . import given_objects
from .cache import Record, describe
from .code import ROOT, load
from .files import replacing
from .step import Call


@dataclass(frozen=True)
class Order:
    """A step with its paths resolved: small enough to send to a worker."""

    function: str
    loads: tuple[str, ...]
    settings: Mapping[str, Any]
    inputs: Mapping[str, Path]
    outputs: Mapping[str, Path]
    seed: int
    threads: int
    progress_file: Path
    objects: Mapping[str, bytes]
    """Those that the settings refer to."""


def perform(order: Order) -> Record:
    try:
        return _perform(order)
    except Exception as error:
        if not isinstance(error, InputError | OSError):
            frames = traceback.extract_tb(error.__traceback__)
            error.add_note(_place_of(frames, order))
        raise


def _place_of(frames: traceback.StackSummary, order: Order) -> str:
    """The last line that ran of a user's plug-in, or of this package."""
    for frame in reversed(frames):
        file = Path(frame.filename)
        if file in order.inputs.values():
            return f"{file}, line {frame.lineno}"
        if file.is_relative_to(ROOT) and "site-packages" not in file.relative_to(ROOT).parts:
            return f"{file.relative_to(ROOT)}, line {frame.lineno}"
    return order.function


def _perform(order: Order) -> Record:
    import pyarrow as pa

    given_objects.receive(order.objects)
    # Thread limits reach only the libraries that are already loaded.
    function, *_ = [load(reference) for reference in (order.function, *order.loads)]
    started, used = time.perf_counter(), time.process_time()

    def report(share_done: float) -> None:
        order.progress_file.write_text(f"{share_done:.4f}")

    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(order.threads))
        temporary = {ending: stack.enter_context(replacing(path)) for ending, path in order.outputs.items()}
        facts = function(Call(order.inputs, temporary, order.seed, order.threads, report), **order.settings)
    # Hands freed memory back to the system. loky would otherwise take it for a leak, and restart the worker.
    pa.default_memory_pool().release_unused()
    files = {ending: describe(path) for ending, path in order.outputs.items()}
    return Record(files, facts or {}, time.perf_counter() - started, time.process_time() - used)
