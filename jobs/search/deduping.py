"""`qastack dedupe`: a backlog of questions in, clusters of duplicates out."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ...data.frames import as_file
from ...data.records import Records
from ...data.writing import ENDINGS, give_back
from ...errors import InputError
from ...steps.destination import check_destination
from ...steps.progress import Progress
from .checks import read_export
from .clusters import cluster
from .encoding import Encoding
from .export import Export, from_the_index
from .folder import SearchFolder
from .judge import SURE, Judge
from .neighbours import neighbour_pairs
from .pairs import components
from .profile import Profile
from .question import LIKELY, Label
from .segment import Rows

if TYPE_CHECKING:
    from pandas import DataFrame

_NEIGHBOURS = 10
_OWN_HEADERS = ("cluster,cluster_size", "canonical,probability")


def dedupe(
    questions: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    out: str | Path | None = None,
    columns: str | Sequence[str | int] | None = None,
    threshold: float = LIKELY,
    encoder: str | None = None,
    progress: Progress | None = None,
) -> "DataFrame":
    """Group a backlog into clusters of duplicates. No training is needed.

    Args:
        questions: an export or a table with id and question, or a .txt file with one on each line
        columns (TEXT[,ID]): where they are not obvious; also ROLE=COLUMN, as in body=Details,created=Opened
        out (FILE): the table to write, as .csv or .parquet
        threshold (P): the probability from which two questions may join (default: 0.5)
        encoder (NAME): a model on Hugging Face or in a folder, or none for no download (default: the index's)
    """
    folder = SearchFolder(work, progress or Progress())
    if not 0 < threshold < 1:
        raise InputError(f"--threshold is a probability between 0 and 1, not {threshold}.")
    with as_file(questions, "questions") as path:
        if out:
            check_destination(Path(out).absolute(), ENDINGS, [path], folder.work, replaces=_OWN_HEADERS)
        records = read_export(path, columns, folder.progress)
    setting, labels = from_the_index(folder, encoder)
    export = Export.of(records)

    # A row with no text is its own canonical row.
    canonical, probabilities = np.arange(len(records)), np.full(len(records), np.nan)
    found = _canonical_rows(export, labels, Encoding(folder, setting), threshold)
    canonical[export.rows.keys], probabilities[export.rows.keys] = found
    probabilities[canonical == np.arange(len(records))] = 1
    return _written(questions, records, canonical, probabilities, out)


def _canonical_rows(
    export: Export, labels: list[Label], encoding: Encoding, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    """For each record with a text: the earliest row of its cluster, and the probability that it repeats that row."""
    rows = export.rows
    # Each wording is judged once. They are numbered from the earliest, so a cluster's lowest number is its canonical.
    by_age = np.argsort(rows.created, kind="stable")
    firsts: dict[tuple[str, str], int] = {}
    for place in by_age.tolist():
        firsts.setdefault(rows.wordings[place], place)
    wordings = list(firsts)
    numbers = {wording: number for number, wording in enumerate(wordings)}
    profile, segment = Profile.fit(Rows.numbered(wordings), encoding)

    labels = export.marks + labels
    judge = Judge(profile, encoding.pair_model, labels)

    def score(pairs: np.ndarray) -> np.ndarray:
        worded = [(wordings[first], wordings[second]) for first, second in pairs.tolist()]
        return judge.probabilities(worded, segment.closeness(pairs))

    near = neighbour_pairs(segment, _NEIGHBOURS)
    near = near[judge.are_related(segment.closeness(near))]
    # A later verdict overrules a mark.
    latest = {frozenset(label.wordings): label for label in labels}.values()
    links = [[numbers.get(wording, -1) for wording in label.wordings] for label in latest if label.duplicate]
    known = np.array([link for link in links if min(link) >= 0], np.int64).reshape(-1, 2)
    homes, of_home = cluster(len(wordings), near, score, threshold, components(len(wordings), known))
    own = np.array([numbers[wording] for wording in rows.wordings])
    first_rows = rows.keys[list(firsts.values())]
    return first_rows[homes[own]], np.where(homes[own] == own, SURE, of_home[own])


def _written(
    given: "str | Path | DataFrame",
    records: Records,
    canonical: np.ndarray,
    probabilities: np.ndarray,
    out: str | Path | None,
) -> "DataFrame":
    _, firsts, home_of_row, sizes = np.unique(canonical, return_index=True, return_inverse=True, return_counts=True)
    numbers = np.argsort(np.argsort(firsts)) + 1
    ids = pa.array(np.arange(len(records)) + 1).cast(pa.large_string()) if records.ids is None else records.ids
    first = {
        "id": ids,
        "question": records.titles,
        "cluster": numbers[home_of_row],
        "cluster_size": sizes[home_of_row],
    }
    last = {"canonical": ids.take(canonical), "probability": probabilities.round(6)}
    # A column that `id` or `question` repeats under the same name is not written twice.
    repeated = [
        column
        for role, name in (("id", "id"), ("title", "question"))
        for column in records.table.named(name)
        if records.roles[role] == (column,)
    ]
    return give_back(given, records.table, first | last, out, first=list(first), without=repeated)
