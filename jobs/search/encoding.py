"""Which encoders a work folder's questions get, and loading them."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from ...errors import InputError
from ...features.core.texts import State
from ...features.neural.languages import suitable_model
from ...stacking.stored_stack import has_stored_model
from ...steps.shelf import Shelf
from ..duplicates.model import model_shelf
from ..duplicates.task import TASK
from .folder import SearchFolder
from .pair_model import PairModel
from .pretrained import DEFAULT_ENCODER, Pretrained, encoder_folder
from .question import Wording, whole_text
from .training import trained_bag, training_origin
from .vectors import Vectors

AUTO, NONE = "auto", "none"
_SAMPLE = 2000


def checked_encoder(name: str, folder: SearchFolder) -> str:
    """As it is stored: a folder's path is made absolute."""
    if name.lower() in (AUTO, NONE):
        return name.lower()
    encoder_folder(name, folder.progress)
    return str(Path(name).expanduser().resolve()) if Path(name).expanduser().is_dir() else name


def stored_pairs(folder: SearchFolder) -> Shelf | None:
    """The model that `qastack run` stored, with its training pairs."""
    return model_shelf(folder.work) if has_stored_model(TASK, folder.work) else None


def origin_of(setting: str | None, shelf: Shelf | None) -> list[Any]:
    """All that the choice of encoders depends on, beside the questions."""
    return [setting, *([*training_origin(shelf), shelf.description.get("search_encoder")] if shelf else [])]


class Encoding:
    def __init__(self, folder: SearchFolder, setting: str | None, *, with_stored_model: bool = True) -> None:
        """An index from format 1 has no `setting`. It gets a pretrained encoder only if its run named one."""
        self._folder, self.setting = folder, setting
        self._shelf = stored_pairs(folder) if with_stored_model else None
        self.origin = origin_of(setting, self._shelf)
        self._loaded: dict[str, Pretrained] = {}

    def is_outdated(self) -> bool:
        """Whether a run has stored another model since this was made."""
        return self.origin != origin_of(self.setting, stored_pairs(self._folder))

    @cached_property
    def pair_model(self) -> PairModel | None:
        return PairModel(self._folder.work.folder, self._shelf) if self._shelf else None

    def choose(self, wordings: list[Wording]) -> tuple[str, bool]:
        """The pretrained encoder's name or NONE, and whether an encoder trained on the run's pairs joins it."""
        sample = wordings[:: 1 + len(wordings) // _SAMPLE]
        # Pairs of short texts teach little about tickets.
        uses_bag = bool(self._shelf) and sum(bool(body) for _, body in sample) <= len(sample) / 2
        if self.setting not in (AUTO, None):
            return str(self.setting), uses_bag
        name = self._shelf.description.get("search_encoder") if self._shelf else None
        if not name and self.setting is None:
            return NONE, uses_bag
        texts = pa.array(map(whole_text, sample), pa.large_string())
        name = suitable_model(name or DEFAULT_ENCODER, texts, self._folder.progress)
        try:
            if self._pretrained(name).can_read(texts):
                return name, uses_bag
            cause = f"the vocabulary of {name} lacks much of these texts."
        except InputError as error:
            if not self._shelf:
                raise
            cause = str(error)
        self._folder.progress.say(f"The search goes on with what the stored pairs teach, because {cause}")
        return NONE, uses_bag

    def vectors(self, name: str, uses_bag: bool) -> Vectors:
        return Vectors(None if name == NONE else self._pretrained(name), self._bag if uses_bag else None)

    def _pretrained(self, name: str) -> Pretrained:
        if name not in self._loaded:
            self._loaded[name] = Pretrained(name, self._folder)
        return self._loaded[name]

    @cached_property
    def _bag(self) -> State:
        assert self._shelf
        return trained_bag(self._shelf, self._folder)
