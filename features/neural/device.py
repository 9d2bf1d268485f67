"""What this machine offers a network, found without loading TensorFlow or PyTorch into this process."""

import os
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_COUNT_GPUS = {
    "tensorflow": "import tensorflow as tf; print(len(tf.config.list_physical_devices('GPU')))",
    "torch": "import torch; print(torch.cuda.device_count() * torch.cuda.is_available())",
}


@cache
def _processor_flags() -> frozenset[str]:
    try:
        return frozenset(Path("/proc/cpuinfo").read_text().split())
    except OSError:
        return frozenset()


def has_bfloat16() -> bool:
    """Elsewhere bfloat16 is emulated, and slower than float32."""
    return "avx512_bf16" in _processor_flags()


def has_int8() -> bool:
    return not _processor_flags().isdisjoint({"avx512_vnni", "avx_vnni"})


def _output_lines(*command: str) -> list[str]:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    except (OSError, subprocess.SubprocessError):
        return []
    return done.stdout.strip().splitlines()


@cache
def seen_gpu() -> str | None:
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1") or not shutil.which("nvidia-smi"):
        return None
    return next(iter(_output_lines("nvidia-smi", "--query-gpu=name", "--format=csv,noheader")), None)


@cache
def _can_use_gpu(library: str) -> bool:
    return bool(seen_gpu()) and _output_lines(sys.executable, "-c", _COUNT_GPUS[library])[-1:] not in ([], ["0"])


def has_transformers() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def torch_has_gpu() -> bool:
    return has_transformers() and _can_use_gpu("torch")


def has_usable_gpu() -> bool:
    return torch_has_gpu() or _can_use_gpu("tensorflow")


def describe_device() -> str:
    if has_usable_gpu():
        return f"GPU ({seen_gpu()})"
    formats = ["bfloat16" if has_bfloat16() else "float32"] + ["int8"] * has_int8()
    processor = f"CPU ({', '.join(formats)})"
    if seen_gpu():
        return f"{processor}; TensorFlow cannot use the {seen_gpu()}: install qastack[gpu]"
    return processor
