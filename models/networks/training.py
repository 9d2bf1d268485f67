"""The one training loop and the one prediction loop."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

import numpy as np
import pyarrow as pa

from ...features.neural.backend import keras, ops
from ...features.neural.batching import EMPTY, Sequences, Tile
from ...features.neural.linear import freeze
from ...features.neural.runtime import Tensor, compiled, gradients
from ..learner import Batch, Context, State, nested, under
from ..scaling import Scaler
from . import plan
from .rows import probabilities, side_by_side, sides_of

Inputs = Mapping[str, Tensor]


@dataclass(frozen=True)
class TokenRows:
    """The one or two texts of every row, cut to the token limit."""

    texts: Sequences
    """All the first texts, then all the second."""
    widths: np.ndarray
    """The tokens that each row takes up in a line."""

    def sides(self, rows: np.ndarray, swapped: np.ndarray) -> list[Sequences]:
        count = len(self.widths)
        if len(self.texts.lengths) == count:
            return [self.texts[rows]]
        return [self.texts[rows + count * swapped], self.texts[rows + count * ~swapped]]


class _Adam:
    """AdamW with a clipped gradient. Keras's own takes longer to trace than a small fit takes to run."""

    def __init__(self, variables: list[keras.Variable]) -> None:
        self.variables = variables
        self.means, self.squares = (
            [keras.Variable(np.zeros(variable.shape, np.float32)) for variable in variables] for _ in range(2)
        )

    def apply(self, found: list[Tensor], rate: Tensor, step: Tensor) -> None:
        clip = ops.rsqrt(ops.maximum(sum(ops.sum(gradient * gradient) for gradient in found), 1.0))
        unbiased_rate = rate * ops.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        decay = 1 - rate * plan.WEIGHT_DECAY
        for variable, gradient, mean, square in zip(self.variables, found, self.means, self.squares, strict=True):
            gradient = gradient * clip
            new_mean = 0.9 * mean.value + 0.1 * gradient
            new_square = 0.99 * square.value + 0.01 * gradient * gradient
            mean.assign(new_mean)
            square.assign(new_square)
            variable.assign(decay * variable.value - unbiased_rate * new_mean * ops.rsqrt(new_square + 1e-14))


def _log_losses(logits: Tensor, targets: Tensor) -> Tensor:
    """With one logit a target is a probability. With several it is the number of a class."""
    if logits.shape[1] == 1:
        return ops.softplus(logits[:, 0]) - targets * logits[:, 0]
    chosen = ops.one_hot(ops.cast(targets, "int32"), logits.shape[1])
    return ops.logsumexp(logits, axis=1) - ops.sum(chosen * logits, axis=1)


class NetworkLearner(ABC):
    """A learner on `network(inputs)`, which gives the logits of each slot of a tile."""

    handles_classes = True
    form: str
    """Which of a batch's texts it reads: `text` or `clean`."""
    sides: int
    """How many texts a row has."""
    epochs: float
    learning_rate: float
    xla = True

    def __init__(self, context: Context, swap: bool) -> None:
        self.context, self.swap = context, swap

    @abstractmethod
    def encode(self, texts: pa.Array) -> Sequences: ...

    @abstractmethod
    def token_limit(self, lengths: np.ndarray) -> int: ...

    @abstractmethod
    def build(self, rows: int, limit: int, dense_columns: int, rng: np.random.Generator) -> keras.Layer:
        """Settle what follows from the number of training rows, and give the untrained network."""

    @abstractmethod
    def cut(self, texts: Sequences) -> TokenRows: ...

    @abstractmethod
    def training_tiles(self, widths: np.ndarray, rng: np.random.Generator) -> list[Tile]: ...

    @abstractmethod
    def prediction_tiles(self, widths: np.ndarray) -> list[Tile]: ...

    @abstractmethod
    def lay_out(self, tile: Tile, *sides: Sequences) -> dict[str, np.ndarray]: ...

    def _encoded(self, batch: Batch) -> Sequences:
        return self.encode(pa.concat_arrays(side_by_side(batch.texts, self.form, self.sides)))

    def _inputs(self, tile: Tile, tokens: TokenRows, dense: np.ndarray, swapped: np.ndarray) -> Inputs:
        rows = np.maximum(tile.rows.ravel(), 0)
        sides = [side.cut(tile.width) for side in tokens.sides(rows, swapped[rows])]
        return self.lay_out(tile, *sides) | {"dense": self._scaler(dense[rows])}

    def _schedule(self, widths: np.ndarray, rng: np.random.Generator) -> list[tuple[Tile, np.ndarray]]:
        """Each step's tile, with the rows to swap. An epoch shows the order that the one before did not."""
        steps = []
        swapped = rng.random(len(widths)) < 0.5
        for epoch in range(ceil(self.epochs)):
            tiles = self.training_tiles(widths, rng)
            swapped = ~swapped & self.swap
            steps += [(tile, swapped) for tile in tiles[: ceil(len(tiles) * (self.epochs - epoch))]]
        return steps

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        rng = np.random.default_rng(self.context.seed)
        self._scaler = Scaler.of(batch.dense)
        self.sides = sides_of(batch.texts, self.form)
        texts = self._encoded(batch)
        self._shape = len(batch), self.token_limit(texts.lengths)
        network = self.build(*self._shape, self._scaler.width, rng)
        tokens = self.cut(texts)
        optimizer = _Adam(network.trainable_variables)

        def learn(inputs: Inputs, targets: Tensor, shares: Tensor, rate: Tensor, step: Tensor) -> None:
            def loss() -> Tensor:
                return ops.sum(shares * _log_losses(network(inputs), targets))

            optimizer.apply(gradients(loss, optimizer.variables), rate, step)

        learn_compiled = compiled(learn, self.xla)
        steps = self._schedule(tokens.widths, rng)
        # Every row weighs the same, however full its tile.
        share = np.float32(1 / np.mean([(tile.rows != EMPTY).sum() for tile, _ in steps]))
        targets = labels.astype(np.float32)
        for number, (tile, swapped) in enumerate(steps):
            done = (number + 0.5) / len(steps)
            rate = self.learning_rate * plan.rate_share(done)
            rows = tile.rows.ravel()
            inputs = self._inputs(tile, tokens, batch.dense, swapped)
            clock = np.array(rate, np.float32), np.array(number + 1, np.float32)
            learn_compiled(inputs, targets[rows], (rows != EMPTY) * share, *clock)
            if number % 4 == 0:
                self.context.progress(done)
        self._adopt(network)

    def _adopt(self, network: keras.Layer) -> None:
        freeze(network)
        self._variables = network.trainable_variables
        self._logits = compiled(network.__call__, self.xla)

    def state(self) -> State:
        """What training leaves alone, such as the word vectors, is read from the same files again."""
        variables = {str(number): variable.numpy() for number, variable in enumerate(self._variables)}
        sizes = {"shape": np.array(self._shape), "sides": np.array([self.sides])}
        return nested("scale", self._scaler._asdict()) | nested("variable", variables) | sizes

    def restore(self, state: State) -> None:
        self._scaler = Scaler(**under("scale", state))
        self.sides = int(state["sides"][0]) if "sides" in state else 2
        rows, limit = state["shape"].tolist()
        network = self.build(rows, limit, self._scaler.width, np.random.default_rng(0))
        for number, variable in enumerate(network.trainable_variables):
            variable.assign(state[f"variable.{number}"])
        self._adopt(network)

    def predict(self, batch: Batch) -> np.ndarray:
        tokens = self.cut(self._encoded(batch))
        logits = np.empty((len(batch), self.context.width))
        unswapped = np.zeros(len(batch), bool)
        for tile in self.prediction_tiles(tokens.widths):
            rows = tile.rows.ravel()
            found = np.asarray(self._logits(self._inputs(tile, tokens, batch.dense, unswapped)))
            logits[rows[rows != EMPTY]] = found[rows != EMPTY]
        return probabilities(logits)
