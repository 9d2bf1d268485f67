"""The networks' settings. None means that the value follows from the data."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from .strict import Strict


class _NetworkSettings(Strict):
    epochs: PositiveFloat | None = None
    max_tokens: int | None = Field(default=None, ge=8)
    """For the cross-encoder, of a pair; for the others, of one text."""
    precision: Literal["auto", "bfloat16", "float32"] = "auto"


class _WordNetworkSettings(_NetworkSettings):
    units: int = Field(default=128, ge=2, multiple_of=2)
    """The width of every layer. A BiLSTM has half of it in each direction."""
    tuned_words: int = Field(default=10_000, ge=0)
    """How many of the most frequent words learn a correction to their vector."""
    batch_size: PositiveInt = 128
    learning_rate: PositiveFloat = 2e-3
    mark_shared_words: bool = True


class SiameseSettings(_WordNetworkSettings):
    mark_shared_words: bool = False
    """Off, so that each text is encoded without a look at the other."""


class DecomposableAttentionSettings(_WordNetworkSettings):
    pass


class ESIMSettings(_WordNetworkSettings):
    pass


class CrossEncoderSettings(_NetworkSettings):
    layers: PositiveInt | None = None
    """Keep only the model's first layers. None keeps them all."""
    batch_size: PositiveInt | None = None
    learning_rate: PositiveFloat | None = None
    swap: bool = True
    """Train on both orders of a pair. Turn it off where the two texts have different roles."""
