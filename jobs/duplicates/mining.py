"""Completing a training table that holds only duplicates."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from ...data.dataset import Dataset
from ...data.pairs import Pairs
from ...errors import InputError
from ...features.pair.negatives import duplicate_sets, mine_negatives

FOLD_UNIT = "set of duplicates"
_FEWEST_SETS = 10


def with_mined_negatives(dataset: Dataset) -> Dataset:
    """The mined rows follow the given training rows. Each belongs to the fold unit of the row that it came from."""
    if dataset.numbers:
        raise InputError(
            "Every training row is a duplicate, so pairs that are not must be mined, and those have no value in "
            f"{', '.join(dataset.numbers)}. Leave out own.columns, or add rows with the label 0."
        )
    pairs, given = dataset.pairs, len(dataset.labels)
    # The test rows' texts take no part.
    used, ends = np.unique([pairs.first[:given], pairs.second[:given]], return_inverse=True)
    texts, (first, second) = pairs.texts.take(used), ends
    sets = duplicate_sets(texts, first, second)
    if (count := len(np.unique(sets[second]))) < _FEWEST_SETS:
        raise InputError(
            f"Every training row is a duplicate, and the rows chain together into {count} set{'s' * (count > 1)} of "
            f"duplicates. Mining pairs that are no duplicates needs {_FEWEST_SETS} sets. Add rows with the label 0."
        )
    mined = mine_negatives(texts, first, second, sets)
    count = len(mined.first)
    units = pa.array(sets[second]).cast(pa.large_string()) if dataset.units is None else dataset.units
    ids = pa.array([f"mined-{number}" for number in range(1, count + 1)], pa.large_string())
    note = (
        f"Mined {count:,} pairs that are taken for no duplicates, from texts that no chain of rows links. "
        "Every score below is against these mined pairs, not against pairs that a person judged. "
        "Graph features, which would show which pairs were mined, are left out"
    )
    if dataset.fields:
        note += ", and so is the comparison of single fields"
    return replace(
        dataset,
        pairs=Pairs(
            pairs.texts,
            np.insert(pairs.first, given, used[mined.first]),
            np.insert(pairs.second, given, used[mined.second]),
        ),
        labels=np.r_[dataset.labels, np.zeros(count, dataset.labels.dtype)],
        train_ids=pa.concat_arrays([dataset.train_ids.cast(pa.large_string()), ids]),
        units=units.take(np.r_[np.arange(given), mined.source_row]),
        understood=[*dataset.understood, note],
        fields=[],
        field_headings=[],
    )
