"""From a path to its uncompressed bytes, and from those to lines of text."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

import pyarrow as pa

from ..errors import InputError
from .formats import uncompressed_name
from .limits import check_size
from .sources import existing_file

_DECOMPRESSORS: dict[str, Any] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda file: pa.CompressedInputStream(file, "zstd"),
}
# zipfile raises NotImplementedError for a compression method that it lacks.
_UNREADABLE = (OSError, EOFError, NotImplementedError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@contextmanager
def opened(path: Path) -> Iterator[tuple[IO[bytes], str]]:
    """The uncompressed content and the suffix of its format. Failures to read it become InputError."""
    try:
        with ExitStack() as stack:
            check_size(path, size=existing_file(path).stat().st_size)
            stream: IO[bytes] = stack.enter_context(path.open("rb"))
            name = uncompressed_name(path)
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(stream))
                member = _only_member(path, archive)
                stream, name = stack.enter_context(archive.open(member)), PurePath(member.filename.lower())
            elif decompress := _DECOMPRESSORS.get(path.suffix.lower()):
                stream = stack.enter_context(decompress(stream))
            yield stream, name.suffix
    except _UNREADABLE as error:
        cause = getattr(error, "strerror", None) or f"it is damaged, or not what its name says ({error})"
        raise InputError(f"{path}: cannot be read: {cause}.") from error


def text_lines(path: Path, stream: IO[bytes]) -> Iterator[str]:
    """The lines of UTF-8 text, with their line ends as they are."""
    lines_read = 0
    try:
        for line in io.TextIOWrapper(stream, encoding="utf-8-sig", newline=""):
            lines_read += 1
            yield line
    except UnicodeDecodeError as error:
        # The decoder works a block ahead of the lines handed out.
        number = lines_read + len(error.object[: error.start + 1].splitlines())
        raise InputError(
            f"{path}, line {number}: the encoding is not UTF-8 (byte 0x{error.object[error.start]:02X}). "
            'Save the file as UTF-8; Excel calls that "CSV UTF-8".'
        ) from error


def is_full_of_zeros(line: str) -> bool:
    """UTF-16 without a byte order mark decodes as UTF-8, with a zero beside each letter."""
    return line.count("\0") > len(line) / 4


def _only_member(path: Path, archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    # macOS adds hidden files to the archives that it makes.
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not PurePath(member.filename).name.startswith(".")
    ]
    if len(members) != 1:
        names = ", ".join(member.filename for member in members[:10]) or "nothing"
        raise InputError(f"{path}: should hold one file, but holds {names}. Unpack it first.")
    if members[0].flag_bits & 1:
        raise InputError(f"{path}: needs a password. Unpack it first.")
    check_size(path, size=members[0].file_size)
    return members[0]
