"""A frozen BERT on ONNX Runtime, which starts at once and takes inputs of any shape without compiling."""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from .batching import Sequences
from .checkpoint import Architecture, read_architecture, read_weights
from .environment import environment
from .wordpieces import WordPieces

# By default the runtime reports on its use to Microsoft.
with environment(ORT_DISABLE_TELEMETRY="1"):
    import onnxruntime

_OPERATORS = {"": 17, "com.microsoft": 1}
_FUSED = ("BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention")
_ZERO_POINT = np.uint8(128)
Value = str
"""The name of a node's output."""


class _Graph:
    """The encoder's nodes, from a text's embedded tokens to the last layer's."""

    def __init__(self, weights: dict[str, np.ndarray], shape: Architecture, int8: bool) -> None:
        self._weights, self._shape, self._int8 = weights, shape, int8
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def serialized(self) -> bytes:
        tokens = self._normalized("embedded", "embeddings")
        for number in range(self._shape.layers):
            tokens = self._block(tokens, f"encoder.layer.{number}")
        inputs, outputs = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", "tokens", self._shape.hidden])]
            for name in ("embedded", tokens)
        )
        graph = helper.make_graph(self._nodes, "bert", inputs, outputs, self._constants)
        operators = [helper.make_opsetid(*versioned) for versioned in _OPERATORS.items()]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def _block(self, tokens: Value, name: str) -> Value:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        projected = map(self._biased, self._products(tokens, *parts), parts)
        attended = self._node("MultiHeadAttention", *projected, num_heads=self._shape.heads)
        tokens = self._added(tokens, attended, f"{name}.attention.output")
        (expanded,) = self._products(tokens, f"{name}.intermediate.dense")
        expanded = self._node("BiasGelu", expanded, self._weight(f"{name}.intermediate.dense.bias"))
        return self._added(tokens, expanded, f"{name}.output")

    def _added(self, tokens: Value, update: Value, name: str) -> Value:
        (projected,) = self._products(update, f"{name}.dense")
        return self._normalized(self._node("Add", tokens, self._biased(projected, f"{name}.dense")), name)

    def _normalized(self, tokens: Value, name: str) -> Value:
        scale, shift = self._weight(f"{name}.LayerNorm.weight"), self._weight(f"{name}.LayerNorm.bias")
        return self._node("LayerNormalization", tokens, scale, shift, epsilon=self._shape.epsilon)

    def _biased(self, tokens: Value, name: str) -> Value:
        return self._node("Add", tokens, self._weight(f"{name}.bias"))

    def _products(self, tokens: Value, *names: str) -> list[Value]:
        """`tokens` times each of these layers' kernels."""
        kernels = [self._weight(f"{name}.weight").T for name in names]
        if not self._int8:
            return [self._node("MatMul", tokens, kernel) for kernel in kernels]
        # Each token has its own scale. The runtime's own quantisation has one for the batch, so texts would interact.
        largest = self._node("ReduceMax", self._node("Abs", tokens), axes=[-1])
        scale = self._node("Add", self._node("Mul", largest, np.float32(1 / 127)), np.float32(1e-30))
        scaled = self._node("Mul", tokens, self._node("Reciprocal", scale))
        rounded = self._node("QuantizeLinear", scaled, np.float32(1), _ZERO_POINT)
        products = []
        for kernel in kernels:
            kernel_scale = np.abs(kernel).max(axis=0) / 127 + 1e-30
            whole = np.round(kernel / kernel_scale).astype(np.int8)
            product = self._node("MatMulIntegerToFloat", rounded, whole, np.float32(1), kernel_scale, _ZERO_POINT)
            products.append(self._node("Mul", product, scale))
        return products

    def _weight(self, name: str) -> np.ndarray:
        return np.asarray(self._weights[name], np.float32)

    def _node(self, kind: str, *inputs: Value | np.ndarray | np.generic, **attributes: Any) -> Value:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output, domain = f"node{len(self._nodes)}", "com.microsoft" if kind in _FUSED else ""
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, array: np.ndarray | np.generic) -> Value:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(array), name))
        return name


class OnnxBert:
    """A call runs on one thread, and several threads may call at once."""

    def __init__(self, folder: Path, pieces: WordPieces, int8: bool) -> None:
        self._pieces = pieces
        shape, weights = read_architecture(folder), read_weights(folder)
        self._words = weights["embeddings.word_embeddings.weight"]
        first_type = weights["embeddings.token_type_embeddings.weight"][0].astype(np.float32)
        self._positions = weights["embeddings.position_embeddings.weight"].astype(np.float32) + first_type
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # It would fuse the sums with the normalisation, into a kernel that is ten times slower than the two.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        model = _Graph(weights, shape, int8).serialized()
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def __call__(self, texts: Sequences) -> np.ndarray:
        """The last layer's tokens, for texts of one length: there is no padding, and so no mask."""
        ids = self._pieces.framed(texts)
        embedded = self._words[ids].astype(np.float32) + self._positions[: ids.shape[1]]
        return np.asarray(self._session.run(None, {"embedded": embedded})[0])
