"""How a pretrained model turns a text into one vector: its pooling, its prompts and its token limit."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ...errors import InputError

RECIPE_FILE = "qastack_recipe.json"
_POOLING, _PROMPTS, _LIMIT = "1_Pooling/config.json", "config_sentence_transformers.json", "sentence_bert_config.json"
DECLARING_FILES = (_POOLING, _PROMPTS, _LIMIT)

E5_PROMPTS = {"query": "query: ", "passage": "passage: "}
# E5 was trained with prompts, but only its model card says so. Its name is all there is to go by.
_E5_NAME = re.compile(r"(^|[-_/\\])e5-(small|base|large)(?![^/\\]*instruct)[^/\\]*$", re.IGNORECASE)
_PROMPT_NAMES = {"query": ("query",), "passage": ("document", "passage", "corpus")}
_POOLING_FLAGS = {"mean_tokens": "mean", "mean_sqrt_len_tokens": "mean", "cls_token": "cls", "max_tokens": "max"}
_SHELVED_NAME = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True)
class Recipe:
    pooling: str = "mean"
    prompts: dict[str, str] = field(default_factory=dict)
    """What goes before a text, by the text's role: `query` or `passage`."""
    pools_prompt: bool = True
    """Whether the prompt's own tokens count in the pooling."""
    max_tokens: int | None = None
    lowercase: bool = False

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=1)


def is_prepared(folder: Path) -> bool:
    """Whether it is one of qastack's own folders, in which a model's own files on pooling and prompts do not count."""
    return (folder / RECIPE_FILE).is_file() or bool(_SHELVED_NAME.fullmatch(folder.name))


def read_recipe(folder: Path) -> Recipe | None:
    """None for a model that was stored without its recipe. Its files were then ignored, so they must be now."""
    if (folder / RECIPE_FILE).is_file():
        return Recipe(**_settings(folder / RECIPE_FILE))
    return None if is_prepared(folder) else declared_recipe(folder, folder.name)


def declared_recipe(folder: Path, name: str) -> Recipe:
    """From the files that sentence-transformers writes. `name` is the model's name on the hub, or its folder's."""
    pooling, prompts, limit = (_settings(folder / file) for file in DECLARING_FILES)
    return Recipe(
        pooling=_pooling_mode(pooling),
        prompts=_prompts(prompts) or (E5_PROMPTS if _E5_NAME.search(name) else {}),
        pools_prompt=pooling.get("include_prompt", True),
        max_tokens=limit.get("max_seq_length") or _settings(folder / "tokenizer_config.json").get("model_max_length"),
        lowercase=limit.get("do_lower_case", False),
    )


def _settings(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}).") from error


def _pooling_mode(settings: dict[str, Any]) -> str:
    """Newer files name the mode. Older ones have a flag for each mode."""
    modes = settings.get("pooling_mode") or [
        key.removeprefix("pooling_mode_") for key, is_on in settings.items() if "pooling_mode_" in key and is_on
    ]
    modes = [modes] if isinstance(modes, str) else modes
    return "+".join(_POOLING_FLAGS.get(mode, mode) for mode in modes) or "mean"


def _prompts(settings: dict[str, Any]) -> dict[str, str]:
    declared = settings.get("prompts") or {}
    prompts = {}
    for role, names in _PROMPT_NAMES.items():
        if found := [declared[name] for name in (*names, settings.get("default_prompt_name")) if declared.get(name)]:
            prompts[role] = found[0]
    return prompts
