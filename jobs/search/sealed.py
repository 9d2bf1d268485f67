"""Files that can be rebuilt: arrays and a description, sealed with a digest so that any damage is noticed."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from ...errors import RunError
from ...steps.files import replacing

Arrays = dict[str, np.ndarray]
# Raised when these files' meaning changes, so that older ones are rebuilt.
_FORMAT = 1


def save_sealed(path: Path, arrays: Mapping[str, np.ndarray], description: Mapping[str, Any]) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    described = json.dumps(description)
    try:
        with replacing(path) as temporary:
            save_file(arrays, temporary, {"description": described, "seal": _seal(arrays, described)})
            temporary.chmod(path.parent.stat().st_mode & 0o666)
    except (SafetensorError, OSError) as error:
        raise RunError(f"cannot write {path}: {error}. No question is lost. Make room, and run this again.") from error


def load_sealed(path: Path) -> tuple[Arrays, dict[str, Any]] | None:
    """None if the file is missing or damaged. safetensors checks every size against the file's before it allocates."""
    try:
        with safe_open(path, "numpy") as file:
            notes = file.metadata() or {}
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, OSError, TypeError):
        return None
    if notes.get("seal") != _seal(arrays, notes.get("description", "")):
        return None
    return arrays, json.loads(notes["description"])


def _seal(arrays: Arrays, described: str) -> str:
    digest = xxhash.xxh3_128(f"{_FORMAT} {described}".encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
