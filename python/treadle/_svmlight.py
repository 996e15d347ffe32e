"""scikit-learn's load_svmlight_file, over the library's reader."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from ctypes import byref
from dataclasses import dataclass
from numbers import Integral
from typing import IO, Any, Literal

import numpy as np
import scipy.sparse as sp
import sklearn
from numpy.typing import DTypeLike, NDArray

from treadle import _files
from treadle._arguments import whole_number
from treadle._c import reading as c
from treadle._context import borrow_context, owned, to_c


@dataclass
class _Rows:
    start: NDArray[Any]
    column_of: NDArray[Any]  # the file's indices, less `base`
    values: NDArray[np.float64]
    labels: NDArray[np.float64]
    groups: NDArray[np.int64]
    columns: int
    base: int  # 0 if the file holds an index 0, and otherwise 1


def _read_with_library(file: IO[bytes], wants_groups: bool, threads: int | None) -> _Rows:
    with borrow_context("cpu", threads) as context, owned(c.dataset_destroy) as dataset:
        context.call_quietly(c.dataset_read, to_c(_files.path_of(file)), byref(dataset))
        if c.dataset_label_column(dataset):
            raise ValueError(f"{_files.path_of(file)}: this is a table, not lines of LABEL INDEX:VALUE ...")
        rows, entries = c.dataset_rows(dataset), c.dataset_entries(dataset)
        groups = np.empty(rows if wants_groups and c.dataset_has_groups(dataset) else 0, np.int64)
        arrays = np.empty(rows + 1, np.int64), np.empty(entries, np.int32), np.empty(entries), np.empty(rows), groups
        context.call_briefly(
            c.dataset_to_csr, dataset, *(array.ctypes.data if len(array) else None for array in arrays)
        )
        return _Rows(*arrays, c.dataset_columns(dataset), c.dataset_index_base(dataset))


def _read_with_scikit_learn(file: IO[bytes], wants_groups: bool) -> _Rows:
    from sklearn.datasets import load_svmlight_file  # slow to import, and seldom needed

    matrix, labels, *groups = load_svmlight_file(_files.unpacked(file), zero_based=True, query_id=wants_groups)
    base = int(matrix.indices.all())
    qids = groups[0] if groups else np.empty(0, np.int64)
    return _Rows(matrix.indptr, matrix.indices - base, matrix.data, labels, qids, matrix.shape[1] - base, base)


def _read(file: IO[bytes], name: str, wants_groups: bool, threads: int | None) -> _Rows:
    """The library refuses what it could not train on: NaN, no rows, a qid on only some. scikit-learn loads those."""
    try:
        return _read_with_library(file, wants_groups, threads)
    except ValueError as refusal:
        if _files.path_of(file) not in str(refusal):
            raise
        message = str(refusal).replace(_files.path_of(file), name)
    try:
        return _read_with_scikit_learn(file, wants_groups)
    except (ValueError, OverflowError, *_files.DAMAGE) as error:
        raise ValueError(message) from error


def _content(line: bytes) -> bytes:
    return line.partition(b"#")[0].strip()


def _slice(text: IO[bytes], offset: int, length: int) -> Iterator[bytes]:
    """From the line after `offset` to the first row that ends beyond `offset + length`, as scikit-learn cuts it."""
    if offset:
        text.seek(offset)
        text.readline()
    if length <= 0:
        yield from _files.pieces(text)
        return
    left = offset + length - text.tell()
    for line in text:
        yield line
        left -= len(line)
        if left < 0 and _content(line):
            return


def _without_label_sets(text: IO[bytes], name: str, label_sets: list[tuple[float, ...]]) -> Iterator[bytes]:
    """Moves each line's labels to `label_sets`, and leaves a 0 in their place."""
    for number, line in enumerate(text, 1):
        content = _content(line)
        if not content:
            yield b"\n"
            continue
        first = content.split(None, 1)[0]
        labels = b"" if b":" in first else first
        try:
            label_sets.append(tuple(sorted(map(float, labels.split(b",")))) if labels else ())
        except ValueError:
            raise ValueError(f"{name}: line {number}: expected numbers between commas, not {labels!r}") from None
        yield b"0 %b\n" % content[len(labels) :].replace(b"\r", b" ")


def _choose_text(file: Any, is_own: bool, offset: int, length: int, stack: ExitStack) -> IO[bytes]:
    """A file that the library can open, with just the lines that were asked for."""
    if offset or length > 0:
        text = _files.unpacked(file) if is_own and file.seekable() else file
        return stack.enter_context(_files.spooled(_slice(text, offset, length)))
    if not _files.is_whole_file(file):
        return stack.enter_context(_files.spooled(_files.pieces(file)))
    stack.callback(file.seek, 0, os.SEEK_END)  # as if it had been read
    return file  # type: ignore[no-any-return]


def _matrix(rows: _Rows, name: str, zero_based: bool | str, n_features: int | None, dtype: DTypeLike) -> Any:
    if not zero_based and rows.base == 0:
        raise ValueError(f"{name}: Invalid index 0 in SVMlight/LibSVM data file, since zero_based is False")
    shift = rows.base if zero_based != "auto" and zero_based else 0
    if shift:
        rows.column_of += shift
    columns = max(rows.columns + shift, 1)
    if n_features is not None and n_features < columns:
        raise ValueError(f"n_features was set to {n_features}, but input file contains {columns} features")
    # SciPy gives both arrays the wider type of the two.
    start = rows.start.astype(np.int32) if rows.start[-1] < 2**31 else rows.start
    with np.errstate(over="ignore"):
        values = rows.values.astype(dtype, copy=False)
    kind = sp.csr_array if sklearn.get_config().get("sparse_interface") == "sparray" else sp.csr_matrix
    matrix = kind((values, rows.column_of, start), shape=(len(start) - 1, n_features or columns))
    matrix.has_canonical_format = True
    return matrix


def load_svmlight_file(
    f: str | os.PathLike[str] | int | IO[bytes],
    *,
    n_features: int | None = None,
    dtype: DTypeLike = np.float64,
    multilabel: bool = False,
    zero_based: bool | Literal["auto"] = "auto",
    query_id: bool = False,
    offset: int = 0,
    length: int = -1,
    threads: int | None = None,
) -> tuple[Any, ...]:
    """Reads LIBSVM text on every core. The parameters and results are those of scikit-learn's function.

    Parameters
    ----------
    f : path, file descriptor or binary file
        Compression is recognised by content. A descriptor or a file is read from where it stands, and left open.
    n_features : int, optional
        The columns of X, if there are to be more than the file shows.
    dtype : data type
        Of X.
    multilabel : bool
        Whether a row has any number of labels, between commas.
    zero_based : bool or "auto"
        Whether indices count from 0. "auto" says so if the file holds an index 0, or if only a part of it is read.
    query_id : bool
        Whether to return each row's qid too.
    offset, length : int
        Read only from the line after byte `offset`, to the first row that ends beyond `offset + length` if `length`
        is positive. Either needs `n_features`.
    threads : int, optional
        The default is every core that the process may use.

    Returns
    -------
    X : CSR matrix
    y : array, or a list of tuples if `multilabel`
    query_id : array, only if it was asked for
    """
    for option, value in (("multilabel", multilabel), ("query_id", query_id), ("zero_based", zero_based)):
        if not isinstance(value, bool | np.bool_) and (option, value) != ("zero_based", "auto"):
            raise ValueError(f"{option} must be True or False, not {value!r}")
    if not isinstance(length, Integral):
        raise ValueError(f"length must be a whole number, not {length!r}")
    n_features = None if n_features is None else whole_number("n_features", n_features, 1)
    offset, dtype = whole_number("offset", offset, 0), np.dtype(dtype)
    if offset or length > 0:
        if n_features is None:
            raise ValueError("n_features is required when offset or length is specified.")
        zero_based = True if zero_based == "auto" else zero_based

    label_sets: list[tuple[float, ...]] = []
    with _files.opened(f) as file, ExitStack() as stack:
        name = _files.name_of(file) + (f" after byte {offset}" if offset else "")
        text = _choose_text(file, isinstance(f, str | os.PathLike), offset, int(length), stack)
        if multilabel:
            text = stack.enter_context(_files.spooled(_without_label_sets(_files.unpacked(text), name, label_sets)))
        rows = _read(text, name, query_id, threads)
    found = _matrix(rows, name, zero_based, n_features, dtype), label_sets if multilabel else rows.labels
    return (*found, rows.groups) if query_id else found
