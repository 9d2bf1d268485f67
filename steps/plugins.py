"""Users' own code, named `module:name` or `file.py:name`. It is found without running it, and run only in a step."""

import sys
from collections.abc import Mapping
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any

from ..errors import InputError
from .given_objects import fresh_copy, is_given


def load_plugin(reference: str, files: Mapping[str, Path]) -> Any:
    """`files` are the module's `source_files`."""
    if is_given(reference):
        return fresh_copy(reference)
    module, _, name = reference.partition(":")
    folders = []
    if top := files.get(module.partition(".")[0]):
        folders.append(str(top.parents[top.name == "__init__.py"]))
    # A cluster's worker outlives an edit, and bytecode is trusted by a file's size and date.
    for stale in files:
        sys.modules.pop(stale, None)
    before = sys.path, sys.dont_write_bytecode
    sys.path, sys.dont_write_bytecode = folders + sys.path, True
    try:
        invalidate_caches()
        return getattr(import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise InputError(f"cannot load {reference}, which the configuration names: {error}") from None
    finally:
        sys.path, sys.dont_write_bytecode = before
