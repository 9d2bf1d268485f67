"""The one training loop and the one prediction loop."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from ...features.neural.batching import EMPTY, Sequences, Tile
from ..learner import Batch, Context, State, nested, under
from ..scaling import Scaler
from . import plan
from .rows import probabilities, side_by_side, sides_of

Inputs = Mapping[str, Any]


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


class Network(Protocol):
    """A network in one library. It reads what its learner lays out, and each slot's `dense` features."""

    def learn(self, inputs: Inputs, offsets: np.ndarray, targets: np.ndarray, shares: np.ndarray, rate: float) -> None:
        """One step of AdamW on the sum of each slot's log loss times its share. `offsets` are added to the logits."""

    def finish(self) -> None:
        """From here on it only predicts."""

    def logits(self, inputs: Inputs) -> np.ndarray:
        """A row for each slot. Unused slots at the end may be left out."""
        ...

    def state(self) -> State: ...

    def restore(self, state: State) -> None: ...


class NetworkLearner(ABC):
    """Turns rows into tiles for its network, and the logits into probabilities."""

    handles_classes = True
    form: str
    """Which of a batch's texts it reads: `text` or `clean`."""
    sides: int
    """How many texts a row has."""
    epochs: float
    learning_rate: float

    def __init__(self, context: Context, swap: bool) -> None:
        self.context, self.swap = context, swap

    @abstractmethod
    def encode(self, texts: pa.Array) -> Sequences: ...

    @abstractmethod
    def token_limit(self, lengths: np.ndarray) -> int: ...

    @abstractmethod
    def build(self, rows: int, limit: int, dense_columns: int, rng: np.random.Generator) -> Network:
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

    def _offsets(self, batch: Batch) -> np.ndarray:
        return np.zeros((len(batch), self.context.width), np.float32) if batch.offsets is None else batch.offsets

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
        self._network = self.build(*self._shape, self._scaler.width, rng)
        tokens = self.cut(texts)
        steps = self._schedule(tokens.widths, rng)
        # Every row weighs the same, however full its tile.
        share = np.float32(1 / np.mean([(tile.rows != EMPTY).sum() for tile, _ in steps]))
        offsets, targets = self._offsets(batch), labels.astype(np.float32)
        for number, (tile, swapped) in enumerate(steps):
            done = (number + 0.5) / len(steps)
            rate = self.learning_rate * plan.rate_share(done)
            rows = tile.rows.ravel()
            inputs = self._inputs(tile, tokens, batch.dense, swapped)
            self._network.learn(inputs, offsets[rows], targets[rows], (rows != EMPTY) * share, rate)
            if number % 4 == 0:
                self.context.progress(done)
        self._network.finish()

    def state(self) -> State:
        """What training leaves alone, such as the word vectors, is read from the same files again."""
        sizes = {"shape": np.array(self._shape), "sides": np.array([self.sides])}
        return nested("scale", self._scaler._asdict()) | self._network.state() | sizes

    def restore(self, state: State) -> None:
        self._scaler = Scaler(**under("scale", state))
        self.sides = int(state["sides"][0]) if "sides" in state else 2
        rows, limit = state["shape"].tolist()
        self._network = self.build(rows, limit, self._scaler.width, np.random.default_rng(0))
        self._network.restore(state)
        self._network.finish()

    def predict(self, batch: Batch) -> np.ndarray:
        tokens = self.cut(self._encoded(batch))
        logits = np.empty((len(batch), self.context.width))
        unswapped = np.zeros(len(batch), bool)
        for tile in self.prediction_tiles(tokens.widths):
            rows = tile.rows.ravel()
            used = np.flatnonzero(rows != EMPTY)
            logits[rows[used]] = self._network.logits(self._inputs(tile, tokens, batch.dense, unswapped))[used]
        return probabilities(logits + self._offsets(batch))
