"""The text's vector under a frozen, pretrained encoder."""

from pathlib import Path

from joblib import cpu_count

from ..core.columns import Numbers
from ..core.texts import State
from ..neural.loading import loaded
from ..sentence_embeddings import Encoder
from .rows import SingleTexts


def apply(state: State, rows: SingleTexts) -> Numbers:
    vectors = loaded(_encoder, rows.files["sentence_encoder"]).embed(rows.texts.array("raw"))
    return {f"dimension{number}": values for number, values in enumerate(vectors.T)}


def _encoder(folder: Path) -> Encoder:
    return Encoder(folder, cpu_count())
