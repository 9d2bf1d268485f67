"""The `qastack` command: arguments in, exit status out."""

import io
import os
import sys

from ..errors import InputError, RunError
from .parser import build_parser

_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        parser = build_parser()
        options = vars(parser.parse_args(arguments))
        if (name := options.pop("command")) is None:
            parser.print_help()
            return 2
        from . import commands

        status = getattr(commands, name)(**options)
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


def _fail(message: str, status: int) -> int:
    print(f"qastack: {message}", file=sys.stderr)
    return status
