"""Hashed terms as a sparse bag column."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from ...steps.row_tables import BAG_COLUMNS
from .ragged import Ragged, mix


def hashed_bags(kinds: list[list[Ragged]]) -> pa.Array:
    """The same term gets another column in each kind."""
    rows = np.concatenate([terms.rows for kind in kinds for terms in kind])
    hashes = np.concatenate([mix(terms.values, salt) for salt, kind in enumerate(kinds) for terms in kind])
    columns = (hashes >> np.uint64(32)).astype(np.int64) % BAG_COLUMNS
    bags = sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(len(kinds[0][0]), BAG_COLUMNS))
    return pa.ListArray.from_arrays(bags.indptr.astype(np.int32), bags.indices.astype(np.int32))
