"""Everything that speaks to TensorFlow itself. The networks are written in `keras.ops`."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...steps.memory import keep_freed_memory
from .backend import tf
from .device import has_bfloat16, has_int8
from .environment import environment

Tensor = Any
_TUNING = {
    # Otherwise every step maps its working memory afresh, and loses much of its time to page faults.
    "TF_CPU_ALLOCATOR_USE_BFC": "true",
    # XLA keeps to 256-bit vectors unless told, even where the processor has AVX-512.
    "XLA_FLAGS": "--xla_cpu_prefer_vector_width=512",
}


@dataclass(frozen=True)
class Precision:
    """The types of a matrix product's operands. Weights and all else stay in float32."""

    floats: str = "float32"
    int8: bool = False


def start(threads: int, precision: str = "auto") -> Precision:
    """Prepare this process, and resolve `auto` to the fastest types that its device has."""
    keep_freed_memory()
    # It warns of every further shape that it compiles, which is intended here.
    tf.get_logger().setLevel("ERROR")
    # Thread pools cannot be resized once TensorFlow has run; a reused worker keeps its first setting.
    with suppress(RuntimeError):
        tf.config.threading.set_intra_op_parallelism_threads(threads)
        tf.config.threading.set_inter_op_parallelism_threads(threads)
    # Its rewrites gain nothing here, and differ from one trace to the next, so a fit would not repeat.
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    gpus = _started_gpus()
    if precision != "auto":
        return Precision(precision)
    if gpus:
        generation = tf.config.experimental.get_device_details(gpus[0]).get("compute_capability", (0, 0))
        return Precision("bfloat16" if generation >= (8, 0) else "float32")
    return Precision("bfloat16" if has_bfloat16() else "float32", has_int8())


@cache
def _started_gpus() -> list[Any]:
    with environment(**{name: os.environ.get(name, value) for name, value in _TUNING.items()}):
        gpus = tf.config.list_physical_devices("GPU")
        for gpu in gpus:
            # Folds run side by side, so none may reserve the whole card.
            with suppress(RuntimeError):
                tf.config.experimental.set_memory_growth(gpu, True)
            tf.config.experimental.enable_op_determinism()
        # TensorFlow reads those settings once, when it first allocates and first compiles.
        compiled(tf.negative)(tf.ones(1))
    return gpus


def compiled(function: Callable[..., Tensor], xla: bool = True) -> Callable[..., Tensor]:
    """`function` as a graph, built once for each shape of its inputs."""
    return tf.function(function, jit_compile=xla, autograph=False)


def compiled_for_calls(function: Callable[[Mapping[str, Tensor]], Tensor]) -> Callable[[Mapping[str, Any]], Tensor]:
    """As `compiled`, for many short calls: TensorFlow's own search for a shape's graph takes a millisecond."""
    traced: Any = compiled(function)
    graphs: dict[tuple[Any, ...], Any] = {}

    def call(inputs: Mapping[str, Any]) -> Tensor:
        shapes = tuple(array.shape for array in inputs.values())
        if shapes not in graphs:
            graphs[shapes] = traced.get_concrete_function(inputs)
        return graphs[shapes](inputs)

    return call


def gradients(loss: Callable[[], Tensor], variables: Sequence[Any]) -> list[Tensor]:
    with tf.GradientTape() as tape:
        value = loss()
    found = tape.gradient(value, [variable.value for variable in variables])
    return [tf.convert_to_tensor(gradient) for gradient in found]
