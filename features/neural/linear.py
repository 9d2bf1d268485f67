"""The dense layer, where nearly all of a network's time goes."""

from collections.abc import Callable
from math import gcd
from typing import Any

import numpy as np

from .backend import keras, ops
from .runtime import Precision, Tensor


def weight(layer: keras.Layer, value: np.ndarray, trainable: bool = True) -> Any:
    value = np.ascontiguousarray(value, np.float32)
    return layer.add_weight(shape=value.shape, initializer=lambda *_, **__: value, trainable=trainable)


def product(left: Tensor, right: Tensor, floats: str) -> Tensor:
    return ops.cast(ops.matmul(ops.cast(left, floats), ops.cast(right, floats)), "float32")


def _quantized(matrix: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """Int8 values and their scales. A token has its own scale, so its batch cannot change it."""
    scale = ops.max(ops.abs(matrix), axis=axis, keepdims=True) / 127 + 1e-30
    return ops.cast(ops.round(matrix * (1 / scale)), "int8"), scale


def _int8_product(rows: Tensor, kernel: Tensor, kernel_scale: Tensor) -> Tensor:
    rows, row_scale = _quantized(rows, axis=1)
    return ops.cast(ops.matmul(rows, kernel), "float32") * row_scale * kernel_scale


def _transposed(matrix: Tensor) -> Tensor:
    # XLA folds a plain transpose into the product, which then leaves the bfloat16 kernel and runs at half
    # the speed. It does not see through this one.
    rows, columns = matrix.shape
    blocks = ops.reshape(matrix, (-1, gcd(rows, 32), columns))
    return ops.reshape(ops.transpose(blocks, (2, 0, 1)), (columns, rows))


def _transposed_product(left: Tensor, right: Tensor, floats: str) -> Tensor:
    if left.shape[1] > right.shape[1]:
        return _transposed(_transposed_product(right, left, floats))
    return product(_transposed(ops.cast(left, floats)), right, floats)


def _trainable_product(rows: Tensor, kernel: Tensor, precision: Precision) -> Tensor:
    """The kernel's gradient sums over tokens of very different scales, so it alone is never in int8."""

    def fastest(left: Tensor, right: Tensor) -> Tensor:
        if precision.int8:
            return _int8_product(left, *_quantized(right, axis=0))
        return product(left, right, precision.floats)

    @ops.custom_gradient
    def multiply(rows: Tensor, kernel: Tensor) -> tuple[Tensor, Any]:
        def backward(upstream: Tensor) -> tuple[Tensor, Tensor]:
            return fastest(upstream, _transposed(kernel)), _transposed_product(rows, upstream, precision.floats)

        return fastest(rows, kernel), backward

    return multiply(rows, ops.convert_to_tensor(kernel))


class Linear(keras.Layer):
    def __init__(self, kernel: np.ndarray, bias: np.ndarray, precision: Precision) -> None:
        super().__init__()
        self.kernel, self.bias = weight(self, kernel), weight(self, bias)
        self.precision = precision
        self.frozen: tuple[Tensor, ...] = ()

    @classmethod
    def fresh(cls, inputs: int, outputs: int, rng: np.random.Generator, precision: Precision) -> "Linear":
        return cls(rng.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs), precision)

    def freeze(self) -> None:
        """Convert the kernel once, for prediction only."""
        kernel = ops.convert_to_tensor(self.kernel)
        self.frozen = _quantized(kernel, 0) if self.precision.int8 else (ops.cast(kernel, self.precision.floats),)

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = ops.reshape(inputs, (-1, inputs.shape[-1]))
        if self.frozen and self.precision.int8:
            outputs = _int8_product(rows, *self.frozen)
        elif self.frozen:
            outputs = product(rows, self.frozen[0], self.precision.floats)
        elif self.precision == Precision():
            outputs = ops.matmul(rows, self.kernel)
        else:
            outputs = _trainable_product(rows, self.kernel, self.precision)
        return ops.reshape(outputs + self.bias, (*inputs.shape[:-1], -1))


NewLinear = Callable[[int, int], Linear]


def freeze(network: keras.Layer) -> None:
    for layer in network._flatten_layers():
        if isinstance(layer, Linear):
            layer.freeze()
