"""A bidirectional LSTM whose loops do only what cannot be done for all time steps at once."""

from typing import Any

import numpy as np

from ...features.neural.backend import keras, ops
from ...features.neural.linear import NewLinear, product, weight
from ...features.neural.runtime import Tensor

State = tuple[Tensor, ...]


def _activated(gates: Tensor) -> State:
    admit, forget, emit, update = ops.split(gates, 4, axis=-1)
    return ops.sigmoid(admit), ops.sigmoid(forget + 1), ops.sigmoid(emit), ops.tanh(update)


def _delayed(states: Tensor) -> Tensor:
    return ops.concatenate([ops.zeros_like(states[:1]), states[:-1]])


def recur(driven: Tensor, present: Tensor, kernel: Tensor, floats: str) -> Tensor:
    """Hidden states, by time, direction and text, from the inputs' share of the gates.

    The gradient is written out because the automatic one stores every intermediate value, sums the
    kernel's gradient step by step, and takes seconds to trace.
    """

    @ops.custom_gradient
    def run(driven: Tensor, kernel: Tensor) -> tuple[Tensor, Any]:
        no_gates = ops.zeros(driven.shape[1:])
        no_state = ops.zeros((*driven.shape[1:-1], kernel.shape[1]))
        cast_kernel = ops.cast(kernel, floats)

        def advance(state: State, step: State) -> tuple[State, State]:
            gates = step[0] + product(state[0], cast_kernel, floats)
            admit, forget, emit, update = _activated(gates)
            # Zero on padding, so the backward direction reaches the last word with a fresh state.
            cell = (forget * state[1] + admit * update) * step[1]
            state = emit * ops.tanh(cell), cell, gates
            return state, state

        _, (hidden, cells, gates) = ops.scan(advance, (no_state, no_state, no_gates), (driven, present))

        def backward(upstream: Tensor) -> tuple[Tensor, Tensor]:
            transposed = ops.transpose(cast_kernel, (0, 2, 1))

            def retreat(later: State, step: State) -> tuple[State, State]:
                to_output, gates, cell, earlier_cell, present = step
                admit, forget, emit, update = _activated(gates)
                squashed = ops.tanh(cell)
                to_hidden = to_output + product(later[0], transposed, floats)
                to_cell = (later[1] + to_hidden * emit * (1 - squashed * squashed)) * present
                to_gates = [
                    to_cell * update * admit * (1 - admit),
                    to_cell * earlier_cell * forget * (1 - forget),
                    to_hidden * squashed * emit * (1 - emit),
                    to_cell * admit * (1 - update * update),
                ]
                later = ops.concatenate(to_gates, axis=-1), to_cell * forget
                return later, later

            steps = upstream, gates, cells, _delayed(cells), present
            _, (to_gates, _) = ops.scan(retreat, (no_gates, no_state), steps, reverse=True)
            earlier = ops.reshape(ops.transpose(_delayed(hidden), (1, 3, 0, 2)), (*kernel.shape[:2], -1))
            by_direction = ops.reshape(ops.transpose(to_gates, (1, 0, 2, 3)), (2, -1, kernel.shape[2]))
            return to_gates, product(earlier, by_direction, floats)

        return hidden, backward

    return run(driven, kernel)


class BiLSTM(keras.Layer):
    def __init__(self, inputs: int, outputs: int, linear: NewLinear) -> None:
        super().__init__()
        units = outputs // 2
        self.forward, self.backward = linear(inputs, 4 * units), linear(inputs, 4 * units)
        self.recurrent = weight(self, np.stack([linear(units, 4 * units).kernel.numpy() for _ in range(2)]))

    def __call__(self, words: Tensor, present: Tensor) -> Tensor:
        words, present = ops.transpose(words, (1, 0, 2)), ops.transpose(present, (1, 0, 2))
        hidden = recur(
            ops.stack([self.forward(words), self.backward(ops.flip(words, 0))], axis=1),
            ops.stack([present, ops.flip(present, 0)], axis=1),
            ops.copy(self.recurrent),
            self.forward.precision.floats,
        )
        forward, backward = ops.unstack(hidden, axis=1)
        return ops.transpose(ops.concatenate([forward, ops.flip(backward, 0)], axis=-1), (1, 0, 2))
