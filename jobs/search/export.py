"""An export in memory, for the commands that leave the index alone."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from ...data.records import Records
from .checks import wordings_of
from .database import Database
from .encoding import AUTO, checked_encoder
from .folder import SearchFolder
from .question import Label
from .segment import Rows
from .store import Store


@dataclass(frozen=True)
class Export:
    rows: Rows
    """The records that have a text. A key is a record's row in the table."""
    marks: list[Label]

    @classmethod
    def of(cls, records: Records) -> "Export":
        wordings = wordings_of(records)
        keys = np.array([row for row, wording in enumerate(wordings) if any(wording)], np.int64)
        marks = []
        if records.duplicate_of is not None:
            originals = pc.index_in(records.duplicate_of, records.ids).fill_null(-1).to_numpy()
            for row in keys[np.isin(originals[keys], keys) & (originals[keys] != keys)].tolist():
                original = int(originals[row])
                marks.append(Label((row, original), (wordings[row], wordings[original]), True, False))
        return cls(Rows(keys, [wordings[key] for key in keys], records.created[keys]), marks)


def from_the_index(folder: SearchFolder, encoder: str | None) -> tuple[str | None, list[Label]]:
    """The encoder to use, which is the index's unless one is named, and the labels that the index holds."""
    setting, labels = AUTO, []
    if folder.questions.exists():
        with Database(folder.questions).reading() as connection:
            setting, labels = Store(connection).setting("encoder"), Store(connection).labels()
    return checked_encoder(encoder, folder) if encoder else setting, labels
