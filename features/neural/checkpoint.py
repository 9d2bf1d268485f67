"""Finding and reading a pretrained BERT."""

import json
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xxhash

from ...errors import InputError
from ...steps.progress import Progress
from .download import DownloadError, download
from .recipe import DECLARING_FILES, RECIPE_FILE, declared_recipe

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
_VOCABULARIES = ("tokenizer.json", "vocab.txt")
_SMALL_FILES = (_CONFIG, *_VOCABULARIES, "tokenizer_config.json")
_RECIPE_SECONDS = 5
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


def locate(name_or_folder: str | Path, progress: Progress | None = None, deadline: float | None = None) -> Path:
    """A folder with a usable model and its recipe, and no folders inside, so that it can be stored as it is.

    A name on the Hugging Face hub is downloaded only the first time, and not past `deadline`, which is a reading of
    `time.monotonic`.
    """
    from safetensors import SafetensorError, safe_open

    folder, name = Path(name_or_folder).expanduser(), str(name_or_folder)
    if folder.is_dir():
        name = folder.resolve().name
    else:
        folder = _from_hub(name, progress or Progress(), deadline)
    if missing := _missing(folder):
        raise InputError(f"the pretrained model '{name_or_folder}' lacks {', '.join(missing)}. {_REMEDY}")
    read_architecture(folder)
    try:
        safe_open(folder / _WEIGHTS, "numpy")
    except SafetensorError as error:
        raise InputError(f"{folder / _WEIGHTS} is damaged ({error}). {_REMEDY}") from error
    return folder if (folder / RECIPE_FILE).is_file() else _with_recipe(folder.resolve(), name)


def _missing(folder: Path) -> list[str]:
    choices = [(_CONFIG,), (_WEIGHTS,), _VOCABULARIES]
    return [names[0] for names in choices if not any((folder / name).is_file() for name in names)]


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
        # The small files first, so that a model of another kind is refused before its weights are fetched.
        download(name, [*_SMALL_FILES, *DECLARING_FILES], progress, deadline)
        if not (folder := _local_copy(name)):
            raise DownloadError(f"it has no {_CONFIG}")
        read_architecture(folder)
        download(name, [_WEIGHTS], progress, deadline)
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


def _with_recipe(source: Path, name: str) -> Path:
    """A folder of links to the model's files, beside its recipe. The source may be read-only, and is not ours."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    recipe = declared_recipe(source, name).as_json()
    files = [source / file for file in (*_SMALL_FILES, _WEIGHTS) if (source / file).is_file()]
    versions = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    folder = Path(HF_ASSETS_CACHE, "qastack", xxhash.xxh3_64_hexdigest(f"{versions}{recipe}".encode()))
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
    except OSError:  # A read-only home.
        draft = folder = Path(tempfile.mkdtemp(prefix="qastack-model-"))
    for file in files:
        try:
            (draft / file.name).symlink_to(file)
        except OSError:  # Windows allows links only in its developer mode.
            shutil.copyfile(file, draft / file.name)
    (draft / RECIPE_FILE).write_text(recipe, encoding="utf-8")
    draft.chmod(0o755)
    try:
        draft.rename(folder)
    except OSError:  # Another process was quicker.
        shutil.rmtree(draft)
    return folder
