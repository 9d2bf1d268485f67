"""`qastack tags add`."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pyarrow.parquet as pq

from ...steps.files import digest
from ...steps.shelf import shelve
from ...steps.work import Work
from . import arrays
from .plan import SHELF
from .tagger import Tagger, stored_model

if TYPE_CHECKING:
    from pandas import DataFrame


def add(file: "str | Path | DataFrame | Mapping[str, str]", *, work: str | Path = "work") -> int:
    """Add tags to the stored model, without training again.

    They are suggested by their names and descriptions. Gives the number of new tags.

    Args:
        file: a table with the column tag, and perhaps description
    """
    place = Work(Path(work))
    # Before the folder is held, which would create it.
    stored_model(work)
    with place.held(), TemporaryDirectory() as scratch:
        tagger = Tagger(work, file)
        shelf, new = tagger.shelf, {"tags": Path(scratch, "tags")}
        before = pq.read_metadata(shelf.path("tags")).num_rows
        pq.write_table(tagger.tags, new["tags"])
        if tagger.tag_vectors is not None:
            new["tag_vectors:0"] = Path(scratch, "vectors")
            arrays.save(new["tag_vectors:0"], {"vectors": tagger.tag_vectors})
        files = {name: shelf.entry(name) for name in shelf.names("") if not name.startswith("tag")}
        shelve(
            place.folder / SHELF, shelf.sets()[0], files | {name: (path, digest(path)) for name, path in new.items()}
        )
    return len(tagger.tags) - before
