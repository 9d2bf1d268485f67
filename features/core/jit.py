"""Compiling with numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from numba import njit  # noqa: TID251

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(**options: Any) -> Callable[[Function], Function]:
    """The function releases Python's lock, and its machine code is kept on disk wherever that can be written."""

    def compiled(function: Function) -> Function:
        dispatcher: Any = njit(nogil=True, **options)(function)
        # numba raises this if neither the install nor the home folder can be written, as in many containers.
        with suppress(RuntimeError):
            dispatcher.enable_caching()
        return dispatcher

    return compiled
