"""The pretrained models that a configuration needs, downloaded if they are not here yet."""

import time
from pathlib import Path

from ..errors import InputError
from ..steps.cache import Cache
from ..steps.progress import Progress
from .config import Config
from .training_data import TrainingData


def pretrained_folders(
    config: Config, data: TrainingData, cache: Cache, progress: Progress, deadline: float | None = None
) -> dict[str, Path]:
    """By the name under which families and learners ask for them.

    A model is left out if it cannot read the texts, or if it has not been downloaded by `deadline`.
    """
    names = config.pretrained.named_for({file for model in config.models for file in config.files_of(model)})
    if not names:
        return {}
    import pyarrow.parquet as pq

    from ..features.neural.checkpoint import locate
    from ..features.neural.readable import readable_model

    if not all(map(cache.is_finished, data.steps)):
        return {file: locate(name) for file, name in names.items()}
    texts = pq.read_table(cache.path(data.parts["sample"])).column(0).combine_chunks()
    folders: dict[str, Path | None] = dict.fromkeys(names.values())
    for name in folders:
        try:
            folders[name] = readable_model(name, texts, progress, deadline)
        except InputError:
            if deadline is None or time.monotonic() < deadline:
                raise
            progress.say(f"Left out what needs {name}: its download did not end in half of the time limit")
    return {file: folder for file, name in names.items() if (folder := folders[name])}
