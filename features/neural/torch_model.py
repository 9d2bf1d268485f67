"""Any pretrained encoder, through PyTorch's AutoModel. Needs `qastack[transformers]`. No model's own code is run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from .batching import EMPTY, Sequences
from .device import has_bfloat16
from .environment import environment

with environment():
    import torch  # pyright: ignore[reportMissingImports]
    import transformers  # pyright: ignore[reportMissingImports]

_LOCAL = {"local_files_only": True, "trust_remote_code": False}
# A GPU needs tens of thousands of tokens in a call to be busy. A processor does best with what fits its cache.
_BATCH_TOKENS = {"cuda": 32_768, "cpu": 1024}


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    """Without the library's progress bars and reports, and with its refusals as one message."""
    logging = transformers.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"transformers cannot load the model in {folder} without remote code: {cause}") from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _read_module(folder: Path, layers: int | None = None, with_head: bool = False) -> Any:
    config = transformers.AutoConfig.from_pretrained(folder, **_LOCAL)
    config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
    kind = transformers.AutoModelForSequenceClassification if with_head else transformers.AutoModel
    module, found = kind.from_pretrained(folder, config=config, dtype=torch.float32, output_loading_info=True, **_LOCAL)
    # The library would go on with random weights in their place.
    if missing := sorted(name for name in found["missing_keys"] if with_head or "pooler" not in name):
        raise ValueError(f"it has no weights for {missing[0]}")
    return module


def convert(source: Path, target: Path) -> None:
    """Write a model that has older kinds of files as safetensors and tokenizer.json."""
    with _loading(source):
        _read_module(source).save_pretrained(target)
        transformers.AutoTokenizer.from_pretrained(source, **_LOCAL).save_pretrained(target)


class TorchModel:
    def __init__(
        self, folder: Path, threads: int, precision: str, layers: int | None = None, with_head: bool = False
    ) -> None:
        torch.set_num_threads(threads)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.batch_tokens = _BATCH_TOKENS[self.device]
        is_fast = torch.cuda.is_bf16_supported(including_emulation=False) if self.device == "cuda" else has_bfloat16()
        self._bfloat16 = precision == "bfloat16" or (precision == "auto" and is_fast)
        with _loading(folder):
            self.module = _read_module(folder, layers, with_head).to(self.device).eval()
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_LOCAL)
        self._padding = tokenizer.pad_token_id or 0
        # Models differ in the special tokens around their texts. Texts of one token each show the pattern.
        self._patterns = {sides: tokenizer(*["a"] * sides) for sides in (1, 2)}

    def special_tokens(self, sides: int) -> int:
        return self._patterns[sides].sequence_ids().count(None)

    def lay_out(self, *sides: Sequences) -> dict[str, np.ndarray]:
        """One row to a line, padded to the longest. `sides` tells which text a token is of, or EMPTY."""
        pattern, rows = self._patterns[len(sides)], np.arange(len(sides[0].lengths))
        width = int(np.max(sum(side.lengths for side in sides))) + self.special_tokens(len(sides))
        ids, owners, types = np.full((3, len(rows), width), EMPTY, np.int64)
        ends, placed = np.zeros(len(rows), np.int64), set()
        for place, side in enumerate(pattern.sequence_ids()):
            if side in placed:
                continue
            kind = pattern["token_type_ids"][place] if "token_type_ids" in pattern else 0
            if side is None:
                ids[rows, ends], types[rows, ends] = pattern["input_ids"][place], kind
                ends += 1
            else:
                text = sides[side].padded(width, ends)
                inside = text != EMPTY
                ids[inside], types[inside], owners[inside] = text[inside], kind, side
                ends += sides[side].lengths
                placed.add(side)
        inputs = {"input_ids": np.where(ids == EMPTY, self._padding, ids), "attention_mask": 1 * (ids != EMPTY)}
        if "token_type_ids" in pattern:
            inputs["token_type_ids"] = np.maximum(types, 0)
        return inputs | {"sides": owners}

    def on_device(self, array: np.ndarray) -> Any:
        return torch.as_tensor(array, device=self.device)

    def run(self, inputs: Mapping[str, np.ndarray]) -> Any:
        """The last layer's tokens, or with a head its logits, in float32."""
        given = {name: self.on_device(array) for name, array in inputs.items() if name != "sides"}
        with torch.autocast(self.device, torch.bfloat16, enabled=self._bfloat16):
            return self.module(**given)[0].float()

    def __call__(self, *sides: Sequences) -> np.ndarray:
        """As `run`, on the frozen model."""
        with torch.inference_mode():
            return self.run(self.lay_out(*sides)).cpu().numpy()
