"""A model as one flat folder with its recipe, which is what a shelf can store and the cache can tell by its digest."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import xxhash

from .recipe import RECIPE_FILE, Recipe


def flat_folder(files: list[Path], recipe: Recipe, fill: Callable[[Path], None] | None = None) -> Path:
    """A folder of links to `files`, or with what `fill` makes of them. It is made once, in Hugging Face's cache."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    versions = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    folder = Path(HF_ASSETS_CACHE, "qastack", xxhash.xxh3_64_hexdigest(f"{versions}{recipe.as_json()}".encode()))
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        draft.chmod(0o755)
    except OSError:  # A read-only home.
        draft = folder = Path(tempfile.mkdtemp(prefix="qastack-model-"))
    if fill:
        fill(draft)
    else:
        _link(files, draft)
    (draft / RECIPE_FILE).write_text(recipe.as_json(), encoding="utf-8")
    try:
        draft.rename(folder)
    except OSError:  # Another process was quicker.
        shutil.rmtree(draft)
    return folder


def _link(files: list[Path], folder: Path) -> None:
    for file in files:
        try:
            (folder / file.name).symlink_to(file)
        except OSError:  # Windows allows links only in its developer mode.
            shutil.copyfile(file, folder / file.name)
