"""A pretrained model that can read the given texts."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...steps.progress import Progress

if TYPE_CHECKING:
    import pyarrow as pa


def readable_model(name: str, texts: "pa.Array", progress: Progress, deadline: float | None = None) -> Path | None:
    """Its folder, or None with a line that says why. For other languages an English default is swapped.

    `deadline` bounds the download, as in `locate`.
    """
    from .checkpoint import locate
    from .languages import can_read, suitable_model
    from .wordpieces import WordPieces

    name = suitable_model(name, texts, progress)
    folder = locate(name, progress, deadline)
    if can_read(WordPieces(folder), texts):
        return folder
    progress.say(f"Left out what needs {name}: its vocabulary lacks much of these texts. Name a multilingual model")
    return None
