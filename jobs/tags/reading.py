"""Users' tables of questions with their tags, and of tags with their descriptions."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.columns import joined_columns
from ...data.frames import as_file
from ...data.lists import read_table_or_lines
from ...data.markup import html_texts, is_html
from ...data.records import read_records
from ...data.table import Table, quoted
from ...data.texts import as_texts
from ...data.typed import as_text, blanks, joined
from ...errors import InputError
from ...features.core.ragged import hash_tokens
from .matrices import Matrix
from .sparse_format import is_sparse_format, read_sparse
from .tag_lists import Style, TagLists, found_style, keys_of, tidy, without_placeholders

if TYPE_CHECKING:
    from pandas import DataFrame

SAMPLE = Path(__file__).with_name("sample")
TAG_HEADINGS = ("tags", "tag", "labels", "tag_names", "tag_list", "keywords", "topics", "categories", "label")
_NAME_HEADINGS = ("tag", "tag_name", "name", "label", "tags", "id")
_DESCRIPTION_HEADINGS = ("description", "excerpt", "wiki", "summary", "body", "text", "title")


@dataclass(frozen=True)
class Tagged:
    """The rows of a table, or of a file in the sparse format."""

    table: Table
    tag_columns: tuple[int, ...]
    understood: str
    texts: pa.Table | None = None
    """`title` and `body`."""
    features: Matrix | None = None
    """Only the sparse format has these and `labels`."""
    labels: Matrix | None = None

    def __len__(self) -> int:
        return len(self.table)

    def has_content(self) -> np.ndarray:
        if self.texts is None:
            return np.ones(len(self), bool)
        return pc.or_(*(pc.not_equal(column, "") for column in self.texts.columns)).to_numpy()

    def require_tags(self) -> None:
        if not self.tag_columns:
            raise self.table.error(f"has no column of tags. {self.table.listing()} Name it, as in --columns tags=NAME.")

    def style(self) -> Style:
        if self.texts is None:
            return Style(",")
        first = self.tag_columns[0]
        if self.table.is_nested(first):
            return Style(", ")
        # Jira gives each label a column of its own.
        return Style(", ") if self.tag_columns[1:] else found_style(self.table, self._cells(first))

    def tags(self, parted: Callable[[pa.Array], TagLists]) -> TagLists:
        """`parted` splits the cells that hold text. Those that hold lists need no splitting."""
        parts = [TagLists(np.empty(0, np.int64), blanks(0))]
        for column in self.tag_columns:
            typed = self.table.typed.get(column)
            if typed is not None and (pa.types.is_list(typed.type) or pa.types.is_large_list(typed.type)):
                lists = typed.combine_chunks()
                parts.append(TagLists.tidied(pc.list_parent_indices(lists).to_numpy(), as_text(lists.flatten())))
            else:
                parts.append(parted(self._cells(column)))
        rows = np.concatenate([part.rows for part in parts])
        order = np.argsort(rows, kind="stable")
        return TagLists(rows[order], pa.concat_arrays([part.names for part in parts]).take(order))

    def _cells(self, column: int) -> pa.Array:
        return without_placeholders(self.table.filled_out([column]).cells(column).combine_chunks())


def sample_or(file: "str | Path | DataFrame", part: str) -> "str | Path | DataFrame":
    is_sample = isinstance(file, str) and file == "sample" and not Path(file).is_file()
    return SAMPLE / f"{part}.csv" if is_sample else file


def read_tagged(path: Path, columns: str | None, trained_columns: str | None = None) -> Tagged:
    """`columns` is as for `read_records`, with `tags=COLUMN` too. Without it, `trained_columns` serve if they fit."""
    if is_sparse_format(path):
        return _sparse_rows(path)
    if trained_columns and not columns:
        for option in (trained_columns, _parted_option(trained_columns)[0]):
            with suppress(InputError):
                return read_tagged(path, option)
    others, named = _parted_option(columns)
    records = read_records(path, others)
    table, taken = records.table, {column for used in records.roles.values() for column in used}
    if named is None:
        usual = ([column for column in table.named(name) if column not in taken] for name in TAG_HEADINGS)
        tag_columns = tuple(next(filter(None, usual), ()))
    else:
        tag_columns = tuple(table.named(named)) or (joined_columns(table, named) if named else ())
    if clash := taken & set(tag_columns):
        raise table.error(f"column {table.name(min(clash))} cannot be the tags and something else too.")
    understood = records.understood + (f"; tags {table.name(tag_columns[0])}" if tag_columns else "")
    texts = pa.table({"title": records.titles, "body": records.bodies})
    return Tagged(table, tag_columns, understood, texts)


def _parted_option(columns: str | None) -> tuple[str | None, str | None]:
    """All of --columns but the tags, and their column: the TAGS of TEXT,TAGS or of `tags=TAGS`."""
    parts = [part.strip() for part in (columns or "").split(",") if part.strip()]
    placed = [part for part in parts if "=" not in part]
    if len(placed) == 2:
        parts = [placed[0], f"tags={placed[1]}", *(part for part in parts if "=" in part)]
    own = [part for part in parts if part.lower().replace(" ", "").startswith("tags=")]
    if own[1:]:
        raise InputError(f"--columns {columns} names the tags twice. Join several columns with +.")
    return ",".join(part for part in parts if part not in own) or None, own[0].partition("=")[
        2
    ].strip() if own else None


def _sparse_rows(path: Path) -> Tagged:
    features, labels = read_sparse(path)
    count, text = labels.shape[0], pa.large_string()
    lists = pa.LargeListArray.from_arrays(labels.indptr.astype(np.int64), pa.array(labels.indices).cast(text))
    cells = [pa.array(np.arange(1, count + 1)).cast(text), pc.binary_join(lists, pa.scalar(",", text))]
    table = Table(path, ["row", "tags"], [pa.chunked_array([own]) for own in cells], np.arange(count) + 1, "row")
    understood = f"{path.name}: {count:,} rows; {features.shape[1]:,} features, in the sparse format"
    return Tagged(table, (1,), understood, features=features, labels=labels)


def with_descriptions(tags: pa.Table, style: Style, given: "str | Path | DataFrame | Mapping[str, str]") -> pa.Table:
    """The table of tags' names and descriptions, with those given. New tags come last."""
    names, descriptions = _described(given)
    if (clash := names.filter(pc.match_substring(names, style.mark))).to_pylist():
        raise InputError(f"the tag {quoted(clash[0].as_py())} cannot be written in a list like {style}. Rename it.")
    old_names, old_descriptions = (tags[column].combine_chunks() for column in ("name", "description"))
    keys = keys_of(names)
    # Of several rows for one tag, the first that has a description counts.
    order = pc.sort_indices(pc.equal(descriptions, ""))
    is_new = pc.invert(pc.is_in(keys, keys_of(old_names)))
    new_names = names.take(pc.index_in(pc.unique(keys.filter(is_new)), keys))
    all_names = pa.concat_arrays([old_names, new_names])
    found = descriptions.take(order).take(pc.index_in(keys_of(all_names), keys.take(order))).fill_null("")
    old = pa.concat_arrays([old_descriptions, blanks(len(new_names))])
    return pa.table({"name": all_names, "description": pc.if_else(pc.equal(found, ""), old, found)})


def _described(given: "str | Path | DataFrame | Mapping[str, str]") -> tuple[pa.Array, pa.Array]:
    if isinstance(given, Mapping):
        names, descriptions = as_texts(map(str, given)), as_texts(given.values())
    else:
        with as_file(sample_or(given, "descriptions"), "descriptions") as path:
            table = read_table_or_lines(path, _NAME_HEADINGS, None, _DESCRIPTION_HEADINGS)
        name = next(filter(None, map(table.named, _NAME_HEADINGS)), None)
        if not name:
            raise table.error(f"needs the column `tag`, and perhaps `description`. {table.listing()}")
        names, descriptions = table.cells(name[0]).combine_chunks(), blanks(len(table))
        if found := next(filter(None, map(table.named, _DESCRIPTION_HEADINGS)), None):
            # JSON leaves out the keys that have no value.
            cells = table.filled_out(found if table.is_json else []).cells(found[0])
            descriptions = html_texts(cells) if is_html(table.sample(found[0])) else as_texts(cells)
    names = tidy(names)
    is_named = pc.not_equal(names, "")
    return names.filter(is_named), descriptions.filter(is_named)


def text_hashes(texts: pa.Table) -> np.ndarray:
    """Equal for copies of a question, whatever their case and spacing."""
    whole = pc.utf8_lower(joined(texts["title"], texts["body"])).combine_chunks()
    return hash_tokens(pc.replace_substring_regex(whole, r"\s+", "")).first()
