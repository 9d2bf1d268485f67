"""Functions and estimators that a Python session gives as objects.

Each is known by a digest of its code and state. It is held in memory and sent to the workers, but never written to
the work folder, which must stay safe to open.
"""

import dis
import pickle
import sys
import sysconfig
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle
import xxhash

from ..errors import InputError
from .code import source_files

_MODULE = "given-object"
_PACKAGE = __name__.partition(".")[0]
_pickles: dict[str, bytes] = {}


class _Pickler(cloudpickle.Pickler):
    """Notes the modules that the pickled functions import when they are called."""

    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.imported: set[str] = set()

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CodeType):
            self.imported |= {step.argval for step in dis.get_instructions(obj) if step.opname == "IMPORT_NAME"}
        # A cached function is pickled by its name, which a worker cannot find in a notebook.
        elif hasattr(obj, "cache_parameters") and _is_own_module(obj.__module__):
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        return super().reducer_override(obj)


def _is_own_module(name: str) -> bool:
    return name == "__main__" or _is_the_users(sys.modules.get(name))


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _sources_of(modules: set[str]) -> bytes:
    """The user's own files that importing these modules would run."""
    folders = [folder for folder in dict.fromkeys(sys.path) if not _is_installed(str(Path(folder).absolute()))]
    own = sorted(module for module in modules if module and module.partition(".")[0] != _PACKAGE)
    files = [file for module in own for folder in folders for file in source_files(module, Path(folder)).values()]
    return b"".join(file.read_bytes() for file in files)


def reference_to(given: Any) -> str:
    """A name in the form of any plug-in's, `module:name`."""
    # By value, an edit to the user's own module changes the digest, and a worker needs no copy of the module.
    modules = [module for module in list(sys.modules.values()) if _is_the_users(module)]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    pickler = _Pickler(file := BytesIO())
    try:
        pickler.dump(given)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(f"{given!r} cannot be sent to the worker processes: {error}") from None
    finally:
        for module in set(modules):
            cloudpickle.unregister_pickle_by_value(module)
    content = file.getvalue()
    reference = f"{_MODULE}:x{xxhash.xxh3_128_hexdigest(content + _sources_of(pickler.imported))}"
    _pickles[reference] = content
    return reference


def is_given(reference: object) -> bool:
    return isinstance(reference, str) and reference.startswith(f"{_MODULE}:")


def pickles_for(references: Iterable[object]) -> dict[str, bytes]:
    return {name: _pickles[name] for name in references if isinstance(name, str) and name in _pickles}


def receive(pickles: Mapping[str, bytes]) -> None:
    _pickles.update(pickles)


def fresh_copy(reference: str) -> Any:
    if reference not in _pickles:
        raise InputError("The configuration held a Python object. Pass the same config to qastack.run again.")
    return pickle.loads(_pickles[reference])


def _is_the_users(module: Any) -> bool:
    """Whether it is a source file that no installed package, nor Python, nor qastack brings."""
    names = vars(module) if type(module) is type(sys) else {}
    name, file = names.get("__name__", ""), names.get("__file__")
    if not isinstance(file, str) or not file.endswith(".py") or sys.modules.get(name) is not module:
        return False
    return not _is_installed(file) and name.partition(".")[0] != _PACKAGE


def _is_installed(path: str) -> bool:
    return "-packages" in path or Path(path).is_relative_to(sysconfig.get_path("stdlib"))
