"""A function's options, read from its source. Importing the function would make help take a second."""

import ast
from dataclasses import dataclass
from functools import cache
from typing import Any

from docstring_parser import google

from ..steps.code import source_of

_NUMBERS = {"int": int, "float": float}
# The placeholder and the help of options that mean the same in every command.
_SHARED = {
    "work": ("DIR", "the work folder"),
    "job": ("NAME", "the job, such as answers, where the work folder holds several (default: the first)"),
    "cv_only": (None, "only cross-validate: an experiment, which stores no model and writes no submission"),
    "time_limit": ("20m", "fit the models most worth their time, and end within this time"),
    "scheduler": ("URL", "run the steps on this Dask cluster, as in tcp://host:8786"),
    "workers": ("N", "at most this many worker processes (default: as many as cores and memory allow)"),
}


@dataclass(frozen=True)
class Option:
    name: str
    is_positional: bool
    settings: dict[str, Any]
    """The keywords for `add_argument`."""


class Signature:
    def __init__(self, reference: str) -> None:
        module, _, name = reference.partition(":")
        function = _functions_in(module)[name]
        docstring = google.parse(ast.get_docstring(function) or "")
        self.summary = docstring.short_description or ""
        self.description = docstring.description or ""
        self.examples = "\n".join(example.description or "" for example in docstring.examples)
        self._documented = {entry.arg_name: (entry.type_name, entry.description) for entry in docstring.params}

        given = function.args
        no_defaults = [None] * (len(given.args) - len(given.defaults))
        defaults = [*no_defaults, *given.defaults, *given.kw_defaults]
        self._parameters = list(zip([*given.args, *given.kwonlyargs], defaults, strict=True))
        self.names = [parameter.arg for parameter, _ in self._parameters]

    def options(self) -> list[Option]:
        documented = _SHARED | self._documented
        return [
            _option(parameter, default, *documented[parameter.arg])
            for parameter, default in self._parameters
            if parameter.arg in documented
        ]


@cache
def _functions_in(module: str) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(source_of(module).read_bytes())
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


def _option(parameter: ast.arg, default: ast.expr | None, placeholder: str | None, help: str | None) -> Option:
    kind = ast.unparse(parameter.annotation or ast.Name("str")).removesuffix(" | None")
    help = (help or "").replace("%", "%%")
    if kind == "bool":
        return Option(parameter.arg, False, {"action": "store_true", "help": help})
    if isinstance(default, ast.Constant) and default.value:
        help += f" (default: {default.value})"
    settings = {"metavar": placeholder, "help": help, "type": _NUMBERS.get(kind, str)}
    # A mapping is given as a repeated NAME=VALUE, which the function reads.
    if kind.startswith("Mapping"):
        settings["action"] = "append"
    return Option(parameter.arg, default is None, settings)
