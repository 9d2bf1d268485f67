"""Which posts are bad, from a binary label, from the name of a policy, or from a column for each policy."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.labels import is_label, read_labels
from ...data.table import Table, plain_name, quoted

_FINE = re.compile(
    r"ok(ay)?|fine|good|ham|clean|safe|normal|neutral|neither|none|sincere|legit(imate)?|genuine|benign|"
    r"allow(ed)?|approved?|accept(ed|able)?|keep|kept|published|no|"
    r"no[nt]?[\W_]?(spam|toxic|abus\w+|offensive|hate\w*|insult\w*|harm\w*|bad|fake|flagged|violation)",
    re.IGNORECASE,
)
_UNJUDGED = r"^(|n/?a|nan|null|#n/a|[-?]|pending|unknown|unlabell?ed|not[ _-](yet[ _-])?(reviewed|judged|labell?ed))$"
_MOST_POLICIES = 50


@dataclass(frozen=True)
class Labels:
    bad: np.ndarray
    """1 for a post that breaks any policy, 0 for a fine one, and NaN for one that nobody has judged."""
    policies: dict[str, np.ndarray]
    """Which posts break each policy. Empty unless there are several."""


def says_fine(cell: str) -> bool:
    return bool(_FINE.fullmatch(cell))


def labels_in(table: Table, columns: Sequence[int], fine: str | None) -> Labels:
    """`fine` is the user's label for a fine post, or several of them joined by +."""
    if not columns:
        return Labels(np.full(len(table), np.nan), {})
    if len(columns) > 1:
        flags = {table.name(column): _flags(table, column) for column in columns}
        # A post that breaks none of the policies is fine, unless all of its cells are empty.
        return Labels(np.fmax.reduce(list(flags.values())), {name: flag == 1 for name, flag in flags.items()})
    cells = _cells(table, columns[0])
    distinct = pc.unique(cells).drop_null().to_pylist()
    if fine is None and (all(map(is_label, distinct)) or any(map(_says_yes, distinct))):
        flags = _flags(table, columns[0])
        # Under a heading such as `approved`, yes marks a fine post.
        is_reversed = says_fine(re.sub(r"^is[ _]", "", _plain(table.name(columns[0]))))
        return Labels(1 - flags if is_reversed else flags, {})
    return _named_policies(table, columns[0], distinct, fine)


def _cells(table: Table, column: int) -> pa.Array:
    """Null where the post is not judged."""
    written = table.filled_out([column]).cells(column).combine_chunks().dictionary_encode()
    cells = pa.array(map(_plain, written.dictionary.to_pylist()), pa.large_string()).take(written.indices)
    return pc.if_else(pc.match_substring_regex(cells, _UNJUDGED), None, cells)


def _plain(label: str) -> str:
    return unicodedata.normalize("NFKC", label).strip().rstrip(".").lower()


def _says_yes(cell: str) -> bool:
    return cell in ("1", "1.0", "true", "yes")


def _flags(table: Table, column: int) -> np.ndarray:
    cells, columns = _cells(table, column), list(table.columns)
    columns[column] = pa.chunked_array([cells.fill_null("0")])
    flags = read_labels(replace(table, columns=columns), column)
    return np.where(cells.is_null().to_numpy(zero_copy_only=False), np.nan, flags)


def _named_policies(table: Table, column: int, distinct: list[str], fine: str | None) -> Labels:
    if fine is None:
        fine_cells = {cell for cell in distinct if says_fine(cell) or cell in ("0", "false")}
    else:
        fine_cells = set(map(_plain, fine.split("+"))) & set(distinct)
    # A cell may name several policies, as in "spam; abuse".
    broken = {cell: set(map(str.strip, re.split("[,;|\n]", cell))) - {""} for cell in set(distinct) - fine_cells}
    names = sorted(set().union(*broken.values()))
    are_scores = fine is None and any(plain_name(name).isdecimal() for name in names)
    if not fine_cells or are_scores or len(names) > _MOST_POLICIES:
        raise table.error(
            f"cannot tell which label in column {table.name(column)} marks a fine post: it holds "
            f"{', '.join(map(quoted, sorted(distinct)[:6]))}. Labels are 0 and 1, or the names of up to "
            f"{_MOST_POLICIES} policies and one for a fine post, as in --columns fine=LABEL. "
            "An empty label means that nobody has judged the post."
        )
    cells = _cells(table, column)

    def among(wanted: list[str]) -> np.ndarray:
        return pc.is_in(cells, pa.array(wanted, cells.type)).to_numpy(zero_copy_only=False)

    bad = np.where(among(distinct), among(list(broken)), np.nan)
    policies = {name: among([cell for cell in broken if name in broken[cell]]) for name in names}
    return Labels(bad, policies if len(policies) > 1 else {})
