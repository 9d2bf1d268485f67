"""The search's pretrained encoder, where the configuration named one."""

from pathlib import Path

from ...features.core.texts import Texts
from ...features.neural.readable import readable_model
from ...steps.progress import Progress
from .frozen_vectors import FrozenVectors


def readable_encoder(name: str | None, texts: Texts, progress: Progress) -> tuple[Path, str] | None:
    """Its folder, and the prefix that it was trained with."""
    if name and (folder := readable_model(name, texts.array("raw"), progress)):
        return folder, "query: " if "e5-" in Path(name).name else ""
    return None


def frozen_vectors(encoder: Path, content: str, prefix: str, search: Path, progress: Progress) -> FrozenVectors:
    return FrozenVectors(encoder, prefix, search / f"vectors-{content[:16]}.sqlite", progress)
