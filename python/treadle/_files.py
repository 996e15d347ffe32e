"""Turns what Python calls a file into one that the library can open by name, and that can be read twice."""

import bz2
import gzip
import io
import lzma
import os
import stat
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from numbers import Integral
from typing import IO, Any

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_PIECE_BYTES = 1 << 20  # stays in the cache between its read and its write

# What Python's unpackers raise for a damaged archive.
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError)


def opened(source: Any) -> Any:
    """A context manager for a path, a descriptor or a binary file. It closes only what it opened."""
    if hasattr(source, "read"):
        if isinstance(source, io.TextIOBase):
            raise TypeError("the file must be opened in binary mode")
        return nullcontext(source)
    if isinstance(source, Integral):
        return open(int(source), "rb", closefd=False)
    return open(os.fspath(source), "rb")  # noqa: PTH123


def name_of(file: Any) -> str:
    name = getattr(file, "name", None)
    return os.fsdecode(name) if name and isinstance(name, str | bytes) else "the input"


def path_of(file: IO[bytes]) -> str:
    """Opens it afresh, even if it has no name or has lost it."""
    return f"/proc/self/fd/{file.fileno()}"


def is_whole_file(file: Any) -> bool:
    """Whether reading its path would give what reading it does. A GzipFile, for one, lends out another's descriptor."""
    raw = file.raw if type(file) is io.BufferedReader else file
    if type(raw) is not io.FileIO or not raw.readable() or not stat.S_ISREG(os.fstat(raw.fileno()).st_mode):
        return False
    return file.tell() == 0 and os.access(path_of(file), os.R_OK)


def unpacked(file: IO[bytes]) -> IO[bytes]:
    """For a file that can seek: the text that it holds, from the start. Closing the file releases both."""
    file.seek(0)
    head = file.read(max(map(len, _UNPACKERS)))
    file.seek(0)
    return next((unpack(file) for mark, unpack in _UNPACKERS.items() if head.startswith(mark)), file)


def pieces(file: IO[bytes]) -> Iterator[bytes]:
    while piece := file.read(_PIECE_BYTES):
        yield piece


@contextmanager
def spooled(parts: Iterable[bytes]) -> Iterator[IO[bytes]]:
    """A nameless file that holds them, in memory if this Python was built to allow it."""
    in_memory = hasattr(os, "memfd_create")
    with open(os.memfd_create("treadle"), "w+b") if in_memory else tempfile.TemporaryFile() as file:  # noqa: PTH123
        file.writelines(parts)
        file.seek(0)
        yield file
