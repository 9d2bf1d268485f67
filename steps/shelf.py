"""Files that are users' data, apart from the cache: a manifest, and the files that it names by their content.

The manifest is replaced last and at once, so a reader finds the old set or the new one, whole.
"""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import PARTIAL, digest, remove, replacing, write_json

FORMAT = 1
_MANIFEST, _EARLIER = "manifest.json", "earlier"
_OWN_NAME = re.compile(rf"[0-9a-f]{{32}}|\..*{PARTIAL}")


def shelve(
    folder: Path, description: Mapping[str, Any], files: Mapping[str, tuple[Path, str]], *, keep_earlier: bool = False
) -> None:
    """`files` gives each file, or flat folder, with its digest. With `keep_earlier`, `bring_back` can undo this."""
    for source, content in files.values():
        if not (folder / content).exists() or _size(folder / content) != _size(source):
            remove(folder / content)
            with replacing(folder / content) as temporary:
                _copy(source, temporary)
    manifest = {"format": FORMAT, **description, "files": {name: content for name, (_, content) in files.items()}}
    _write_sets(folder, [manifest, *(_worth_keeping(folder, manifest) if keep_earlier else [])])


def bring_back(folder: Path, remedy: str) -> dict[str, Any] | None:
    """Serve the set before the present one, and return its description. The present one goes to the back."""
    present, *earlier = Shelf(folder, remedy).sets()
    if not earlier:
        return None
    _write_sets(folder, [*earlier, present])
    return earlier[0]


def _worth_keeping(folder: Path, new: dict[str, Any]) -> list[dict[str, Any]]:
    """The last set before the new one, and the last that was trained on other data than those two."""
    try:
        others = [old for old in Shelf(folder, "").sets() if old["files"] != new["files"]]
    except InputError:
        return []
    kept = others[:1]
    origins = [one.get("trained_on") for one in (new, *kept)]
    return kept + [old for old in others[1:] if old.get("trained_on") not in origins][:1]


def _write_sets(folder: Path, sets: list[dict[str, Any]]) -> None:
    write_json(folder / _MANIFEST, sets[0] | {_EARLIER: sets[1:]})
    used = {content for one in sets for content in one["files"].values()}
    for path in folder.iterdir():
        if _OWN_NAME.fullmatch(path.name) and path.name not in used:
            remove(path)


class Shelf:
    def __init__(self, folder: Path, remedy: str, origin: Path | None = None) -> None:
        """`remedy` tells the user how to make it anew. `origin` is the work folder or file that the user named."""
        self._folder, self._remedy = folder, remedy
        if not self.exists(folder):
            raise InputError(f"{origin or folder.parent} holds no trained model. {remedy}")
        try:
            self.description: dict[str, Any] = json.loads((folder / _MANIFEST).read_bytes())
            is_newer, self._files = self.description["format"] > FORMAT, dict(self.description["files"])
        except (ValueError, KeyError, TypeError):
            raise self.damaged(_MANIFEST) from None
        if is_newer:
            raise InputError(
                f"{folder} has format {self.description['format']}, and this qastack reads up to {FORMAT}. "
                "Upgrade qastack."
            )

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / _MANIFEST).is_file()

    def sets(self) -> list[dict[str, Any]]:
        """The present description, and then the earlier ones that are kept."""
        present = dict(self.description)
        return [present, *present.pop(_EARLIER, [])]

    def content(self, name: str) -> str:
        return self._files[name]

    def names(self, prefix: str) -> list[str]:
        return [name.removeprefix(prefix) for name in self._files if name.startswith(prefix)]

    def entry(self, name: str) -> tuple[Path, str]:
        return self.path(name), self._files[name]

    def path(self, name: str) -> Path:
        """Checked against its digest, since damaged weights would give wrong answers and no error."""
        path = self._folder / Path(self._files[name]).name
        if not path.exists() or digest(path) != path.name:
            raise self.damaged(name)
        return path

    def damaged(self, name: str) -> InputError:
        return InputError(f"{self._folder} is damaged ({name}). Restore it from a copy, or delete it. {self._remedy}")


def _files_in(path: Path) -> list[Path]:
    return [file for file in path.iterdir() if file.is_file()] if path.is_dir() else [path]


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in _files_in(path))


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        target.mkdir()
    for file in _files_in(source):
        shutil.copyfile(file, target / file.name if source.is_dir() else target)
