"""Finding and reading a pretrained encoder."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...steps.progress import Progress
from .device import has_transformers, torch_has_gpu
from .download import DownloadError, download
from .flat_folder import flat_folder
from .recipe import DECLARING_FILES, declared_recipe, is_prepared

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
_VOCABULARIES = ("tokenizer.json", "vocab.txt")
_SMALL_FILES = (_CONFIG, *_VOCABULARIES, "tokenizer_config.json")
# What `transformers` can turn into the files above, for a model that lacks those.
_OLDER_FILES = {
    _WEIGHTS: ("pytorch_model.bin",),
    _VOCABULARIES[0]: ("spm.model", "sentencepiece.bpe.model", "spiece.model", "vocab.json", "merges.txt"),
}
_PLAIN_BERT = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
# RoBERTa's kin keep two positions for padding, and put one more special token in a pair than BERT does.
_RESERVED_POSITIONS = 3
_RECIPE_SECONDS = 5
_REMEDY = (
    f"Name a folder that holds an encoder's {_CONFIG}, {_WEIGHTS} and {_VOCABULARIES[0]}, "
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
    oddity: str | None
    """What makes it other than a plain BERT, if anything does."""
    is_bare: bool
    """Whether it was published without a head."""


def read_architecture(folder: Path) -> Architecture:
    try:
        config = json.loads((folder / _CONFIG).read_text(encoding="utf-8"))
        oddities = [
            f"its {key} is '{config[key]}'" for key, plain in _PLAIN_BERT.items() if config.get(key, plain) != plain
        ]
        # The second names are DistilBERT's.
        return Architecture(
            layers=config.get("n_layers") or config["num_hidden_layers"],
            heads=config.get("n_heads") or config["num_attention_heads"],
            hidden=config.get("dim") or config["hidden_size"],
            intermediate=config.get("hidden_dim") or config["intermediate_size"],
            positions=config["max_position_embeddings"] - (_RESERVED_POSITIONS if oddities else 0),
            epsilon=config.get("layer_norm_eps", 1e-12),
            oddity=oddities[0] if oddities else None,
            is_bare=any(name.endswith("Model") for name in config.get("architectures") or []),
        )
    except (OSError, ValueError, KeyError, AttributeError, TypeError) as error:
        raise InputError(f"{folder / _CONFIG} does not describe an encoder ({error!r}). {_REMEDY}") from error


def require_transformers(reason: str) -> None:
    if not has_transformers():
        raise InputError(f'{reason}, so it needs PyTorch and transformers: pip install "qastack[transformers]".')


def runs_on_torch(folder: Path) -> bool:
    """Any model does where PyTorch has a GPU. Elsewhere only one that is not a plain BERT does."""
    if oddity := read_architecture(folder).oddity:
        require_transformers(f"the model in {folder} is not a plain BERT ({oddity})")
        return True
    return torch_has_gpu()


def read_weights(folder: Path) -> dict[str, np.ndarray]:
    """The arrays under the names of a bare BertModel, whatever head the file was saved with.

    They are mapped, not read: most of a model's bytes are the vectors of words that the texts never use. The file
    holds the length of a JSON header, the header, and the arrays.
    """
    from ml_dtypes import bfloat16

    floats = {"F64": np.float64, "F32": np.float32, "F16": np.float16, "BF16": bfloat16}
    content = np.asarray(np.memmap(folder / _WEIGHTS, mode="r"))
    header_end = 8 + int.from_bytes(content[:8].tobytes(), "little")
    weights = {}
    for name, entry in json.loads(content[8:header_end].tobytes()).items():
        if entry.get("dtype") in floats:
            array = content[header_end:][slice(*entry["data_offsets"])].view(floats[entry["dtype"]])
            name = name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")
            weights[name] = array.reshape(entry["shape"])
    return weights


def locate(name_or_folder: str | Path, progress: Progress | None = None, deadline: float | None = None) -> Path:
    """A folder with a usable model and its recipe, and no folders inside, so that it can be stored as it is.

    A name on the Hugging Face hub is downloaded only the first time, and not past `deadline`, which is a reading of
    `time.monotonic`.
    """
    folder, name = Path(name_or_folder).expanduser(), str(name_or_folder)
    if folder.is_dir():
        folder = folder.resolve()
        name = folder.name
    else:
        folder = _from_hub(name, progress or Progress(), deadline)
    if missing := _missing(folder):
        raise InputError(f"the pretrained model '{name_or_folder}' lacks {', '.join(missing)}. {_REMEDY}")
    runs_on_torch(folder)
    if (folder / _WEIGHTS).is_file():
        _check_weights(folder / _WEIGHTS)
    if is_prepared(folder):
        return folder
    recipe = declared_recipe(folder, name)
    files = _present(folder, [*_SMALL_FILES, _WEIGHTS])
    if older := _present(folder, _older_files(folder)):
        require_transformers(f"the pretrained model '{name_or_folder}' has only {older[0].name}")
        from .torch_model import convert

        return flat_folder(files + older, recipe, lambda target: convert(folder, target))
    return flat_folder(files, recipe)


def _check_weights(path: Path) -> None:
    from safetensors import SafetensorError, safe_open

    try:
        safe_open(path, "numpy")
    except SafetensorError as error:
        raise InputError(f"{path} is damaged ({error}). {_REMEDY}") from error


def _present(folder: Path, names: Iterable[str]) -> list[Path]:
    return [folder / name for name in names if (folder / name).is_file()]


def _absent(folder: Path) -> list[str]:
    return [names[0] for names in ((_CONFIG,), (_WEIGHTS,), _VOCABULARIES) if not _present(folder, names)]


def _older_files(folder: Path) -> list[str]:
    """The names of those that could stand in for this model's absent files."""
    return [older for name in _absent(folder) for older in _OLDER_FILES.get(name, ())]


def _missing(folder: Path) -> list[str]:
    return [name for name in _absent(folder) if not _present(folder, _OLDER_FILES.get(name, ()))]


def _local_copy(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        cached = try_to_load_from_cache(name, _CONFIG)
    except HFValidationError:
        raise InputError(
            f"the pretrained model '{name}' is not a folder, nor a name on Hugging Face. {_REMEDY}"
        ) from None
    return Path(cached).parent if isinstance(cached, str) else None


def _from_hub(name: str, progress: Progress, deadline: float | None) -> Path:
    from huggingface_hub import try_to_load_from_cache

    folder = _local_copy(name)
    if folder and not _missing(folder):
        # The cache also records which files a model does not have. None means that nobody has asked for the file.
        if not any(try_to_load_from_cache(name, file) for file in DECLARING_FILES):
            _try_to_add_recipe_files(name, progress, deadline)
        return folder
    progress.say(f"Downloading {name} from Hugging Face. This is needed only once")
    try:
        # The small files first, so that a model that cannot run here is refused before its weights are fetched.
        download(name, [*_SMALL_FILES, *DECLARING_FILES], progress, deadline)
        if not (folder := _local_copy(name)):
            raise DownloadError(f"it has no {_CONFIG}")
        runs_on_torch(folder)
        download(name, [_WEIGHTS], progress, deadline)
        if older := _older_files(folder):
            download(name, older, progress, deadline)
    except DownloadError as error:
        raise InputError(
            f"the pretrained model '{name}' is not a folder, has no local copy, and could not be downloaded "
            f"from Hugging Face ({error}). {_REMEDY}"
        ) from error
    return folder


def _try_to_add_recipe_files(name: str, progress: Progress, deadline: float | None) -> None:
    """Only briefly, since a local copy must serve without a network."""
    soon = time.monotonic() + _RECIPE_SECONDS
    try:
        download(name, list(DECLARING_FILES), progress, min(deadline or soon, soon))
    except DownloadError:
        progress.say(f"Could not ask Hugging Face how {name} pools its tokens. Using the local copy as it is")
