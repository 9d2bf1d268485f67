"""The index's main file: the questions as they were at some moment, described for searching."""

from dataclasses import dataclass, replace
from pathlib import Path
from uuid import uuid4

import numpy as np

from .encoding import Encoding
from .profile import Profile
from .sealed import load_sealed, save_sealed
from .segment import Rows, Segment
from .spelling import Vocabulary
from .store import Position


@dataclass(frozen=True)
class Snapshot:
    profile: Profile
    segment: Segment
    vocabulary: Vocabulary
    position: Position
    fit_id: str
    """New each time that the profile is fitted."""
    changes: int
    """How many questions were added or removed since then."""

    @classmethod
    def fit(cls, rows: Rows, position: Position, encoding: Encoding) -> "Snapshot":
        profile, segment = Profile.fit(rows, encoding)
        return cls(profile, segment, Vocabulary.of(rows.wordings), position, uuid4().hex, 0)

    def extended(self, added: Segment, removed: np.ndarray, position: Position) -> "Snapshot":
        segment = Segment.joined([self.segment, added])
        if len(removed):
            segment = segment.take(np.flatnonzero(~np.isin(segment.keys, removed)))
        return replace(self, segment=segment, position=position, changes=self.changes + len(added) + len(removed))

    def save(self, path: Path, encoding: Encoding) -> None:
        self.profile.vectors.keep_copy()
        arrays, of_profile = self.profile.saved()
        own = {"origin": encoding.origin, "position": self.position, "fit_id": self.fit_id, "changes": self.changes}
        save_sealed(path, arrays | self.segment.arrays() | self.vocabulary.arrays(), of_profile | own)

    @classmethod
    def load(cls, path: Path, encoding: Encoding) -> "Snapshot | None":
        """None if the file is missing, damaged, or made for other encoders."""
        saved = load_sealed(path)
        if not saved or saved[1]["origin"] != encoding.origin:
            return None
        arrays, description = saved
        profile = Profile.restored(arrays, description, encoding)
        moment = Position(*description["position"]), description["fit_id"], description["changes"]
        return cls(profile, Segment.from_arrays(arrays), Vocabulary.from_arrays(arrays), *moment)
