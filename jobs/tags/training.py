"""`qastack tags train`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...configs.strict import unknown
from ...data.flags import as_flag
from ...data.frames import as_file
from ...data.limits import MIN_TRAINING_ROWS
from ...data.typed import blanks, joined
from ...errors import InputError
from ...features.neural.readable import readable_model
from ...steps.cache import Cache
from ...steps.files import PARTIAL
from ...steps.progress import Progress
from ...steps.row_tables import chunks
from ...steps.shelf import shelve
from ...steps.step import Output, Step, with_ancestors
from ...steps.work import Work
from . import arrays
from .matrices import Matrix, matrix_of
from .plan import SHELF, Plan
from .reading import Tagged, read_tagged, sample_or, text_hashes, with_descriptions
from .sparse_format import feature_weights, weighted
from .tag_lists import Style, TagNames, named_style, split, usual_spellings

if TYPE_CHECKING:
    from pandas import DataFrame

_PRESETS = ("parabel", "fast", "standard")
_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_FOLDS, _HELD_OUT_ROWS = 5, 20_000
_TEXTS_TO_A_STEP = 8192


@dataclass(frozen=True)
class Trained:
    rows: int
    tags: int
    unseen_tags: int
    """Those that no row has. They are suggested by their names and descriptions."""
    methods: list[str]


def train(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    descriptions: "str | Path | DataFrame | Mapping[str, str] | None" = None,
    config: str = "standard",
    columns: str | Sequence[str | int] | None = None,
    separator: str | None = None,
    encoder: str | Path | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Trained:
    """Learn from questions that have tags.

    The word `sample` names a small table that comes with qastack.

    Args:
        file: a table with a title, perhaps a body, and tags; or the Extreme Classification Repository's format
        descriptions (FILE): a table with the columns tag and description; it may name tags that no row has
        config (PRESET): standard; fast, which downloads nothing; or parabel, the trees alone
        columns (TEXT,TAGS): or ROLE=COLUMN for any of title, body, tags and id, where the headings are not obvious
        separator (NAME): space, comma, bar, semicolon or newline, where it is not obvious what parts the tags
        encoder (NAME|DIR): the pretrained model for standard (default: sentence-transformers/all-MiniLM-L6-v2)
    """
    place, progress = Work(Path(work)), progress or Progress()
    if config not in _PRESETS:
        raise InputError(f"--config: {unknown('preset', str(config), list(_PRESETS))}")
    if encoder and config != "standard":
        raise InputError(f"--config {config} uses no --encoder.")
    with as_file(sample_or(file, "train"), "questions") as path:
        given = read_tagged(path, as_flag(columns))
    given.require_tags()
    style = named_style(separator) if separator else given.style()
    tags, labels = tags_and_labels(given, style)
    if descriptions is not None:
        if given.texts is None or config == "parabel":
            raise InputError("--descriptions needs a table of texts, and --config fast or standard.")
        tags = with_descriptions(tags, style, descriptions)
        labels.resize(len(given), len(tags))
    kept = np.flatnonzero(given.has_content() & (np.diff(labels.indptr) > 0))
    labels, texts = labels[kept], None if given.texts is None else given.texts.take(kept)
    hashes = np.arange(len(kept), dtype=np.uint64) if texts is None else text_hashes(texts)
    counts, distinct = labels.sum(axis=0), len(np.unique(hashes))
    if distinct < MIN_TRAINING_ROWS or np.count_nonzero(counts) < 2:
        raise given.table.error(
            f"has {distinct:,} different questions with tags, and {np.count_nonzero(counts):,} different tags. "
            f"Training needs at least {MIN_TRAINING_ROWS} and 2."
        )
    progress.say(given.understood + ("" if texts is None else f", written as {style}"))
    if len(kept) < len(given):
        progress.say(f"Left out {len(given) - len(kept):,} rows that lack tags or text")

    files: dict[str, Path] = {}
    if config == "standard" and texts is not None:
        whole = joined(texts["title"], texts["body"]).combine_chunks()
        if folder := readable_model(str(encoder or _ENCODER), whole, progress):
            files["encoder"] = folder
    folds, held_out = _folds(hashes)
    seen = {"rows": counts}
    contents = {"tags": tags, "labels": {"labels": labels, "folds": folds}, "seen": seen}
    if given.features is None:
        contents["texts"], seen["hashes"] = texts, np.unique(hashes)
    else:
        seen["weights"] = feature_weights(given.features[kept])
        contents["features"] = {"features": weighted(given.features[kept], seen["weights"])}
    with (
        place.runner(progress, scheduler, workers, SHELF) as runner,
        # Inside the work folder, where a cluster's workers can read it.
        TemporaryDirectory(PARTIAL, ".", dir=place.cache.folder) as scratch,
    ):
        Path(scratch).chmod(place.cache.folder.stat().st_mode)
        files |= {name: _written(Path(scratch, name), content) for name, content in contents.items()}
        embedded = {"vectors": texts, "tag_vectors": tags} if "encoder" in files else {}
        parts = {kind: _in_parts(Path(scratch, kind), table) for kind, table in embedded.items()}
        stored = Plan(files, labels.nnz, 0 if config == "parabel" else held_out, parts).stored()
        steps = [source.step for source in stored.values() if isinstance(source, Output)]
        runner.run(steps)
        description = {"rows": len(kept), "style": style, "columns": as_flag(columns)}
        entries = {name: place.cache.entry(source) for name, source in (stored | {"seen": files["seen"]}).items()}
        shelve(place.folder / SHELF, description, entries)
        _drop_other_steps(place.cache, steps, keeps_vectors=not embedded)
    names = {"forest": "Parabel", "warm": "the warm start", "slice": "Slice", "reranker": "a reranker"}
    return Trained(len(kept), len(tags), int(np.sum(counts == 0)), [names[part] for part in names if part in stored])


def tags_and_labels(given: Tagged, style: Style) -> tuple[pa.Table, Matrix]:
    if given.labels is None:
        # Among spaces, a stray comma is no part of a tag.
        lists = given.tags(lambda cells: split(cells, " ,;|" if style.mark == " " else style.mark))
        names = usual_spellings(lists.names)
        labels = matrix_of(lists.rows, TagNames(names, style).numbers(lists.names), None, (len(given), len(names)))
    else:
        names, labels = pa.array(np.arange(given.labels.shape[1])).cast(pa.large_string()), given.labels
    return pa.table({"name": names, "description": blanks(len(names))}), labels


def _folds(hashes: np.ndarray) -> tuple[np.ndarray, int]:
    """Each row's fold, which copies of a question share, and how many folds it takes to hold out enough rows."""
    distinct, copies = np.unique(hashes, return_inverse=True)
    count = max(_FOLDS, len(hashes) // _HELD_OUT_ROWS)
    folds = np.random.default_rng(0).permutation(len(distinct))[copies] % count
    return folds, int(np.clip(round(_HELD_OUT_ROWS * count / len(hashes)), 1, _FOLDS))


def _written(path: Path, content: pa.Table | dict) -> Path:
    if isinstance(content, dict):
        arrays.save(path, content)
    else:
        pq.write_table(content, path)
    return path


def _in_parts(path: Path, table: pa.Table) -> list[Path]:
    """Each part is embedded by a step of its own, so rows that are added at the end cost only their own time."""
    spans = chunks(0, len(table), _TEXTS_TO_A_STEP)
    return [_written(path.with_suffix(f".{span.start}"), table[span]) for span in spans]


def _drop_other_steps(cache: Cache, steps: list[Step], keeps_vectors: bool) -> None:
    """Training every night would otherwise fill the disk. Vectors are dear, so a trial without them keeps them."""
    used = {cache.path(step.output()).with_suffix("") for step in with_ancestors(steps)}
    for file in list((cache.folder / SHELF).rglob("*-*.*")):
        if file.with_suffix("") not in used and not (keeps_vectors and file.parent.name.endswith("vectors")):
            file.unlink()
