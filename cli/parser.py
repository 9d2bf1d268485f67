"""The command line's grammar and help, derived from the commands that the jobs declare."""

from argparse import SUPPRESS, Action, ArgumentParser, RawDescriptionHelpFormatter
from textwrap import indent
from typing import Any, NoReturn

from ..errors import InputError
from ..jobs import JOBS
from ..jobs.job import Command
from .signatures import Signature

_OVERVIEW = """Find duplicate questions, or any other matching text pairs, with a leak-safe stack of models.

start here:
  qastack run --sample                                   all four layers on a bundled sample
  qastack run --train pairs.csv --test new.csv --config fast
  qastack index questions.csv && qastack serve           search for duplicates
  qastack run --help                                     every option, with examples

exit status: 0 done, 2 bad input or usage, 1 anything else"""

_FOR_EVERY_JOB = {
    "serve": Command("server.serving:serve"),
    "status": Command("jobs.upkeep:status", "jobs.printing:status"),
    "audit": Command("jobs.upkeep:audit", "jobs.printing:audit"),
    "report": Command("jobs.upkeep:report", "jobs.printing:written"),
    "restore": Command("jobs.upkeep:restore", "jobs.printing:restore"),
    "export-model": Command("jobs.upkeep:export_model", "jobs.printing:written"),
    "prune": Command("jobs.upkeep:prune", "jobs.printing:prune"),
}


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An option that is not given stays out, so that the function's own default applies.
        super().__init__(formatter_class=RawDescriptionHelpFormatter, argument_default=SUPPRESS, **settings)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"qastack {version('qastack')}")
        parser.exit()


def build_parser() -> ArgumentParser:
    """Parsing gives the options, and under `command` the `Command` that they are for."""
    parser = _Parser(prog="qastack", description=_OVERVIEW)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    top = parser.add_subparsers(title="commands", metavar="COMMAND")
    for job in JOBS:
        group = top
        if any(" " in words for words in job.commands):
            holder = top.add_parser(job.name, help=job.summary, description=job.summary)
            group = holder.add_subparsers(title="commands", metavar="COMMAND", required=True)
        for words, command in job.commands.items():
            _add(group, words.split()[-1], command)
    for name, command in _FOR_EVERY_JOB.items():
        _add(top, name, command)
    return parser


def _add(group: Any, name: str, command: Command) -> None:
    function = Signature(command.function)
    examples = f"examples:\n{indent(function.examples, '  ')}" if function.examples else None
    parser = group.add_parser(name, help=function.summary, description=function.description, epilog=examples)
    parser.set_defaults(command=command)
    options = function.options()
    if command.show:
        options += [option for option in Signature(command.show).options() if option.name not in function.names]
    for option in options:
        if option.is_positional:
            parser.add_argument(option.name, **option.settings)
        else:
            flag = f"--{option.name.replace('_', '-')}"
            parser.add_argument(flag, required=option.name in command.required, **option.settings)
