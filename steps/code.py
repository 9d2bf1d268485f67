"""Finding code by name, and fingerprinting it without importing it."""

import ast
from functools import lru_cache
from importlib import import_module
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

import xxhash

from ..errors import InputError

ROOT = Path(__file__).resolve().parent.parent
_PACKAGE = __name__.partition(".")[0]


def load(reference: str) -> Any:
    """The module `a.b`, or the object `a.b:name`."""
    module_name, _, name = reference.partition(":")
    module = import_module(f"{_PACKAGE}.{module_name}")
    return getattr(module, name) if name else module


def source_of(module: str) -> Path:
    return ROOT.joinpath(*module.split(".")).with_suffix(".py")


def fingerprint(reference: str) -> str:
    """A digest of the module and of all that it imports from this package, comments and docstrings aside."""
    waiting = _files_of(ROOT.joinpath(*reference.partition(":")[0].split(".")))
    digests: dict[Path, str] = {}
    while waiting:
        file = waiting.pop()
        if file not in digests:
            digests[file], imported = _parse(file, file.read_bytes())
            waiting += imported
    return xxhash.xxh3_64_hexdigest("".join(sorted(digests.values())).encode())


def package_fingerprint() -> str:
    """Of all the code that a step can run."""
    packages = [marker.parent for marker in ROOT.glob("*/__init__.py")]
    files = sorted(file for package in packages for file in package.rglob("*.py") if file.parent.name != "sample")
    return xxhash.xxh3_64_hexdigest(b"".join(file.read_bytes() for file in files))


def source_files(module: str, folder: Path) -> dict[str, Path]:
    """The files in this folder that importing the module would run, by module. None for an installed library."""
    finder = ModuleFinder([str(folder)])
    try:
        finder.import_hook(module)
    except ImportError:
        return {}
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    files = {name: getattr(found, "__file__", None) for name, found in sorted(finder.modules.items())}
    return {name: Path(file) for name, file in files.items() if file}


def _files_of(module: Path) -> list[Path]:
    return [file for file in (module.with_suffix(".py"), module / "__init__.py") if file.is_file()]


@lru_cache(maxsize=1024)
def _parse(file: Path, source: bytes) -> tuple[str, list[Path]]:
    try:
        tree = ast.parse(source, file)
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}") from None
    imported: list[Path] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
        elif isinstance(node, ast.ImportFrom) and node.level:
            base = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for module in [base] * bool(node.module) + [base / alias.name for alias in node.names]:
                imported += _files_of(module)
    return xxhash.xxh3_64_hexdigest(ast.dump(tree).encode()), imported


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
