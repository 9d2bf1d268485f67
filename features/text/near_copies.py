"""Finding near copies among many texts, by MinHash over runs of letters.

The share of places in which two texts' sketches agree estimates the share of runs that the texts have in common.
Texts are compared only if they agree in a whole band of places, so the time does not grow with the square of the texts.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..core.jit import jit
from ..core.ragged import mix
from ..core.texts import State
from .letter_grams import letters_of

_PLACES, _BAND = 64, 4
_MOST_COMPARED = 8
"""In each band. They are the earliest, since a copy is judged by whether any earlier text is like it."""
_MULTIPLIERS = (mix(np.arange(_PLACES, dtype=np.uint64), 1) >> np.uint64(32)).astype(np.uint32) | np.uint32(1)
_NEAR = 0.7


def sketches_of(texts: pa.Array, run: int = 5) -> np.ndarray:
    """All zeros for a text that is shorter than a run."""
    runs = letters_of(pc.utf8_lower(texts)).ngrams(run)
    return _sketches((mix(runs.values, 0) >> np.uint64(32)).astype(np.uint32), runs.offsets, _MULTIPLIERS)


def indexed(sketches: np.ndarray, times: np.ndarray) -> State:
    by_time = np.argsort(times, kind="stable")
    bands = np.ascontiguousarray(_bands(sketches[by_time]).T)
    order = np.argsort(bands, axis=1, kind="stable")
    rows = by_time[order].astype(np.int32)
    return {"bands": np.take_along_axis(bands, order, axis=1), "rows": rows, "sketches": sketches, "times": times}


def likeness(
    index: State, known_owners: np.ndarray, sketches: np.ndarray, owners: np.ndarray, times: np.ndarray
) -> np.ndarray:
    """From 0 to 1, to the most alike indexed text of another owner. That text must be earlier, where both are dated."""
    known = index["bands"], index["rows"], index["sketches"], index["times"]
    return _likeness(*known, known_owners, _bands(sketches), sketches, owners, times)


def copy_groups(texts: pa.Array) -> np.ndarray:
    """A number for each text, which its copies and near copies share."""
    distinct = pc.utf8_lower(texts).dictionary_encode()
    sketches, links = sketches_of(distinct.dictionary), []
    for band in _bands(sketches).T:
        order = np.argsort(band, kind="stable")
        pairs = np.array([order[:-1], order[1:]])[:, (np.diff(band[order]) == 0) & (band[order[1:]] != 0)]
        links.append(pairs[:, np.mean(sketches[pairs[0]] == sketches[pairs[1]], axis=1) >= _NEAR])
    first, second = np.concatenate(links, axis=1)
    graph = sparse.coo_array((np.ones(len(first)), (first, second)), shape=(len(sketches), len(sketches)))
    return connected_components(graph, directed=False)[1][distinct.indices.to_numpy()]


def _bands(sketches: np.ndarray) -> np.ndarray:
    return sketches.view(f"u{sketches.itemsize * _BAND}")


@jit()
def _sketches(runs: np.ndarray, offsets: np.ndarray, multipliers: np.ndarray) -> np.ndarray:
    sketches, least = np.zeros((len(offsets) - 1, _PLACES), np.uint16), np.empty(_PLACES, np.uint32)
    for row in range(len(sketches)):
        if offsets[row] == offsets[row + 1]:
            continue
        least[:] = 0xFFFFFFFF
        for run in runs[offsets[row] : offsets[row + 1]]:
            for place in range(_PLACES):
                least[place] = min(least[place], np.uint32(run * multipliers[place]))
        for place in range(_PLACES):
            sketches[row, place] = least[place] & 0xFFFF
    return sketches


@jit()
def _likeness(
    known_bands: np.ndarray,
    known_rows: np.ndarray,
    known_sketches: np.ndarray,
    known_times: np.ndarray,
    known_owners: np.ndarray,
    bands: np.ndarray,
    sketches: np.ndarray,
    owners: np.ndarray,
    times: np.ndarray,
) -> np.ndarray:
    best = np.zeros(len(sketches))
    for band in range(bands.shape[1]):
        for row in np.flatnonzero(bands[:, band]):
            start = np.searchsorted(known_bands[band], bands[row, band])
            for place in range(start, min(start + _MOST_COMPARED, known_bands.shape[1])):
                other = known_rows[band, place]
                if known_bands[band, place] != bands[row, band] or known_times[other] >= times[row]:
                    break
                if known_owners[other] != owners[row]:
                    best[row] = max(best[row], np.sum(known_sketches[other] == sketches[row]) / _PLACES)
    return best
