"""Named arrays and sparse matrices in one safetensors file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy import sparse

ENDING = "safetensors"
_PARTS = ("data", "indices", "indptr")


def save(path: Path, content: Mapping[str, Any]) -> None:
    flat = {}
    for name, value in content.items():
        if isinstance(value, sparse.csr_array):
            flat |= {f"{name}.{part}": getattr(value, part) for part in _PARTS}
            flat[f"{name}.shape"] = np.array(value.shape)
        else:
            flat[name] = value
    save_file({name: np.ascontiguousarray(array) for name, array in flat.items()}, path)
    # safetensors makes the file private, but a cluster's workers may run as another user.
    path.chmod(path.parent.stat().st_mode & 0o666)


def load(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = load_file(path)
    for name in [key.removesuffix(".shape") for key in content if key.endswith(".shape")]:
        parts = tuple(content.pop(f"{name}.{part}") for part in _PARTS)
        content[name] = sparse.csr_array(parts, shape=tuple(content.pop(f"{name}.shape")))
    return content
