"""The `qastack` command: arguments in, exit status out."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import closing
from inspect import signature
from typing import Any

from ..errors import InputError, RunError
from ..jobs.job import Command
from ..steps.code import load
from .console import ConsoleProgress
from .parser import build_parser

_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        parser = build_parser()
        options = vars(parser.parse_args(arguments))
        if "command" not in options:
            parser.print_help()
            return 2
        status = _perform(options.pop("command"), options)
        sys.stdout.flush()
        return status
    except InputError as error:
        return _fail(str(error), 2)
    except BrokenPipeError:
        # As after `| head`. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (RunError, OSError) as error:
        return _fail(str(error), 1)
    except KeyboardInterrupt:
        return _fail("interrupted. Finished steps are kept, and the same command resumes.", _INTERRUPTED)


def _perform(command: Command, options: dict[str, Any]) -> int:
    function = load(command.function)
    with closing(ConsoleProgress()) as progress:
        result = function(**_taken_by(function, options | {"progress": progress}))
    if not command.show:
        return 0
    show = load(command.show)
    return show(result, **_taken_by(show, options)) or 0


def _taken_by(function: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in signature(function).parameters}


def _fail(message: str, status: int) -> int:
    print(f"qastack: {message}", file=sys.stderr)
    return status
