"""The word vectors that a run trains, or takes from the user's file."""

from typing import Literal

from pydantic import PositiveInt

from .pretrained import PretrainedModels
from .strict import Strict


class Vectors(Strict):
    dimensions: PositiveInt = 300
    epochs: PositiveInt | None = None


class PretrainedWords(Strict):
    file: str
    format: Literal["text", "binary", "glove", "fasttext"] = "text"


class Pretrained(PretrainedModels):
    words: PretrainedWords | None = None
