"""The cross-encoder on PyTorch, for any architecture and for a GPU."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...features.neural.batching import EMPTY, Sequences, Tile
from ...features.neural.torch_model import TorchModel, torch
from ...features.neural.wordpieces import SHARED_GAIN
from ..learner import State
from . import plan
from .training import Inputs


class TorchNetwork:
    def __init__(self, model: TorchModel, dense_columns: int, width: int, rng: np.random.Generator) -> None:
        self._model, self._rng, self._optimizer = model, rng, None
        words = model.module.get_input_embeddings()
        words.requires_grad_(False)
        words.register_forward_hook(self._marked)
        hidden = model.module.config.hidden_size
        with self._seeded():
            head = [torch.nn.Linear(hidden + dense_columns, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, width)]
        self._parts = torch.nn.ModuleDict({"encoder": model.module, "head": torch.nn.Sequential(*head)})
        self._parts.mark = torch.nn.Parameter(torch.zeros(words.embedding_dim))
        self._parts.to(model.device)
        self._trained = {name: weight for name, weight in self._parts.named_parameters() if weight.requires_grad}

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        """PyTorch's generator is shared with the user's own code, so it is put back."""
        with torch.random.fork_rng([torch.cuda.current_device()] if self._model.device == "cuda" else []):
            torch.manual_seed(int(self._rng.integers(2**32)))
            yield

    def _marked(self, _layer: Any, _ids: Any, words: Any) -> Any:
        """Adds the learned mark to the tokens that both texts have."""
        return words + self._shared[..., None] * self._parts.mark * SHARED_GAIN

    def lay_out(self, tile: Tile, *sides: Sequences) -> dict[str, np.ndarray]:
        return self._model.lay_out(*(side[np.flatnonzero(tile.rows != EMPTY)] for side in sides))

    def _logits(self, inputs: Mapping[str, np.ndarray]) -> Any:
        """A tile's unused slots come last and are not laid out, so there may be fewer logits than slots."""
        ids, sides = (self._model.on_device(inputs[name]) for name in ("input_ids", "sides"))
        in_other_texts = sides[:, :, None] + sides[:, None] == 1
        self._shared = ((ids[:, :, None] == ids[:, None]) & in_other_texts).any(dim=2)
        starts = self._model.run({name: array for name, array in inputs.items() if name != "dense"})[:, 0]
        dense = self._model.on_device(inputs["dense"][: len(starts)]).float()
        return self._parts.head(torch.cat([starts, dense], dim=1))

    def learn(self, inputs: Inputs, offsets: np.ndarray, targets: np.ndarray, shares: np.ndarray, rate: float) -> None:
        weights = list(self._trained.values())
        if self._optimizer is None:
            self._optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.99), weight_decay=plan.WEIGHT_DECAY, fused=True)
            self._parts.train()
        with self._seeded():
            logits = self._logits(inputs)
        logits = logits + self._model.on_device(offsets[: len(logits)])
        wanted, row_shares = (self._model.on_device(array[: len(logits)]) for array in (targets, shares))
        if logits.shape[1] == 1:
            losses = torch.nn.functional.binary_cross_entropy_with_logits(logits[:, 0], wanted, reduction="none")
        else:
            losses = torch.nn.functional.cross_entropy(logits, wanted.long(), reduction="none")
        (row_shares * losses).sum().backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        self._optimizer.zero_grad()

    def finish(self) -> None:
        self._optimizer = None
        self._parts.eval()

    def logits(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        with torch.inference_mode():
            return self._logits(inputs).cpu().numpy()

    def state(self) -> State:
        return {f"torch.{name}": weight.detach().cpu().numpy() for name, weight in self._trained.items()}

    def restore(self, state: State) -> None:
        with torch.no_grad():
            for name, weight in self._trained.items():
                weight.copy_(torch.tensor(state[f"torch.{name}"]))
