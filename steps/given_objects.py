"""Functions and estimators that a Python session gives as objects.

Each is known by a digest of its code and state. It is held in memory and sent to the workers, but never written to
the work folder, which must stay safe to open.
"""

import pickle
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import xxhash

from ..errors import InputError

_MODULE = "given-object"
_pickles: dict[str, bytes] = {}


def reference_to(given: Any) -> str:
    """A name in the form of any plug-in's, `module:name`."""
    import cloudpickle

    # By value, an edit to the user's own module changes the digest, and a worker needs no copy of the module.
    modules = [module for module in list(sys.modules.values()) if _is_the_users(module)]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        content = cloudpickle.dumps(given)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(f"{given!r} cannot be sent to the worker processes: {error}") from None
    finally:
        for module in set(modules):
            cloudpickle.unregister_pickle_by_value(module)
    reference = f"{_MODULE}:x{xxhash.xxh3_128_hexdigest(content)}"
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
    is_installed = "-packages" in file or Path(file).is_relative_to(sysconfig.get_path("stdlib"))
    return not is_installed and name.partition(".")[0] != __name__.partition(".")[0]
