"""Finding and reading a pretrained BERT."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import InputError

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
_VOCABULARIES = ("tokenizer.json", "vocab.txt")
_FILES = [_CONFIG, _WEIGHTS, *_VOCABULARIES, "tokenizer_config.json"]
_REMEDY = (
    f"Name a folder that holds a BERT's {_CONFIG}, {_WEIGHTS} and {_VOCABULARIES[0]}, "
    "or go on without a pretrained model with --config fast."
)


@dataclass(frozen=True)
class Architecture:
    layers: int
    heads: int
    hidden: int
    intermediate: int
    positions: int
    epsilon: float


def read_architecture(folder: Path) -> Architecture:
    try:
        config = json.loads((folder / _CONFIG).read_text(encoding="utf-8"))
        for key, needed in (
            ("model_type", "bert"),
            ("hidden_act", "gelu"),
            ("position_embedding_type", "absolute"),
        ):
            if config.get(key, needed) != needed:
                raise InputError(f"the model in {folder} is not a plain BERT: its {key} is '{config[key]}'. {_REMEDY}")
        return Architecture(
            layers=config["num_hidden_layers"],
            heads=config["num_attention_heads"],
            hidden=config["hidden_size"],
            intermediate=config["intermediate_size"],
            positions=config["max_position_embeddings"],
            epsilon=config.get("layer_norm_eps", 1e-12),
        )
    except (OSError, ValueError, KeyError, AttributeError) as error:
        raise InputError(f"{folder / _CONFIG} does not describe a BERT ({error!r}). {_REMEDY}") from error


def read_weights(folder: Path) -> dict[str, np.ndarray]:
    """The arrays under the names of a bare BertModel, whatever head the file was saved with."""
    import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which some models are saved)
    from safetensors.numpy import load_file

    return {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): array
        for name, array in load_file(folder / _WEIGHTS).items()
    }


def _missing(folder: Path) -> list[str]:
    choices = [(_CONFIG,), (_WEIGHTS,), _VOCABULARIES]
    return [names[0] for names in choices if not any((folder / name).is_file() for name in names)]


def _from_hub(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils import disable_progress_bars, logging

    disable_progress_bars()
    logging.set_verbosity_error()
    try:
        cached = try_to_load_from_cache(name, _CONFIG)
        if isinstance(cached, str) and not _missing(Path(cached).parent):
            return Path(cached).parent
        # The small file first, so that a model of another kind is refused before its weights are fetched.
        read_architecture(Path(snapshot_download(name, allow_patterns=[_CONFIG])))
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except InputError:
        raise
    except Exception as error:  # The hub passes on its HTTP library's errors, which share no base class.
        raise InputError(
            f"the pretrained model '{name}' is not a folder, has no local copy, and could not be downloaded "
            f"from Hugging Face ({type(error).__name__}). {_REMEDY}"
        ) from error


def locate(name_or_folder: str | Path) -> Path:
    """The folder of a usable BERT. A name on the Hugging Face hub is downloaded only the first time."""
    from safetensors import SafetensorError, safe_open

    folder = Path(name_or_folder).expanduser()
    if not folder.is_dir():
        folder = _from_hub(str(name_or_folder))
    if missing := _missing(folder):
        raise InputError(f"the pretrained model '{name_or_folder}' lacks {', '.join(missing)}. {_REMEDY}")
    read_architecture(folder)
    try:
        safe_open(folder / _WEIGHTS, "numpy")
    except SafetensorError as error:
        raise InputError(f"{folder / _WEIGHTS} is damaged ({error}). {_REMEDY}") from error
    return folder
