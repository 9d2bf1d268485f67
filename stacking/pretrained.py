"""The pretrained models that a configuration needs, downloaded if they are not here yet."""

from pathlib import Path

from ..steps.cache import Cache
from ..steps.progress import Progress
from .config import Config
from .training_data import TrainingData


def pretrained_folders(config: Config, data: TrainingData, cache: Cache, progress: Progress) -> dict[str, Path]:
    """By the name under which families and learners ask for them. One that cannot read the texts is left out."""
    names = config.pretrained.named_for({file for model in config.models for file in config.files_of(model)})
    if not names:
        return {}
    import pyarrow.parquet as pq

    from ..features.neural.checkpoint import locate
    from ..features.neural.readable import readable_model

    if not all(map(cache.is_finished, data.steps)):
        return {file: locate(name) for file, name in names.items()}
    texts = pq.read_table(cache.path(data.parts["sample"])).column(0).combine_chunks()
    folders = {name: readable_model(name, texts, progress) for name in dict.fromkeys(names.values())}
    return {file: folder for file, name in names.items() if (folder := folders[name])}
