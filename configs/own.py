"""Users' own parts: code of theirs, and columns of their table."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from ..steps.code import source_files
from ..steps.given_objects import is_given
from .strict import Strict

NAME = r"[a-z0-9_]{1,80}"
OWN_COLUMNS = "columns"


def _checked(reference: str) -> str:
    if is_given(reference):
        return reference
    module, _, name = reference.rpartition(":")
    if not name.isidentifier() or not all(map(str.isidentifier, Path(module).name.split("."))):
        raise ValueError(f"code is named as in 'mine.py:function' or 'package.module:Class', unlike '{reference}'")
    return reference


Plugin = Annotated[str, AfterValidator(_checked)]
"""`FOLDER/module:name`, where the folder is the place to look for the module before the installed ones."""


def anchored_plugin(reference: Any, folder: Path) -> Any:
    if not isinstance(reference, str) or ":" not in reference or is_given(reference):
        return reference
    module, _, name = reference.rpartition(":")
    return f"{folder / Path(module.removesuffix('.py')).expanduser()}:{name}"


def split_plugin(plugin: str) -> tuple[str, dict[str, Path]]:
    """Its `module:name`, and its source files."""
    if is_given(plugin):
        return plugin, {}
    module, _, name = plugin.rpartition(":")
    return f"{Path(module).name}:{name}", source_files(Path(module).name, Path(module).parent)


class Own(Strict):
    features: dict[str, Plugin] = Field(default_factory=dict)
    columns: list[str] = Field(default_factory=list)
    folds: str | None = None
    groups: str | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.folds and self.groups:
            raise ValueError("give `folds` or `groups`, not both")
        for name in self.features:
            if not re.fullmatch(NAME, name):
                raise ValueError(f"a feature's name has only a-z, 0-9 and _, unlike '{name}'")
        return self
