"""Describes a matrix of NumPy, SciPy, pandas, CuPy or PyTorch to the library, which then checks its indices."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from treadle import _memory, _sparse
from treadle._c import matrix as c
from treadle._context import device_name

_FORMATS = {"csr": c.CSR, "csc": c.CSC, "coo": c.COO}


def _real_type(values: Any) -> str:
    name = _memory.type_name(values)
    if "complex" in name or getattr(values.dtype, "kind", "f") not in "biuf":
        raise ValueError(f"the matrix must hold real numbers, not {name}")
    return "float32" if name in ("float32", "float16", "bfloat16") else "float64"


def _index_type(*arrays: Any) -> str:
    names = {_memory.type_name(array) for array in arrays}
    if not all("int" in name for name in names):
        raise ValueError(f"the sparse matrix is malformed: its indices are of type {', '.join(sorted(names))}")
    return "int32" if names == {"int32"} else "int64"


def _count_entries(parts: _memory.SparseParts, shape: tuple[int, int]) -> int:
    """The library cannot know how long an array is, so that is checked here."""
    arrays = [array for array in (parts.values, parts.row_of, parts.column_of) if array is not None]
    if not all(getattr(array, "ndim", 0) == 1 for array in arrays) or len({len(array) for array in arrays}) != 1:
        raise ValueError("the sparse matrix is malformed: its indices and values must be arrays of one length")
    if parts.start is None:
        return len(parts.values)
    lines = shape[parts.format == "csc"]
    if tuple(getattr(parts.start, "shape", ())) != (lines + 1,):
        raise ValueError(f"the sparse matrix is malformed: it needs an array of {lines + 1} offsets")
    _index_type(parts.start)
    entries = int(parts.start[-1])
    if not 0 <= entries <= len(parts.values):
        raise ValueError(f"the sparse matrix is malformed: its offsets end at {entries} of {len(parts.values)} values")
    return entries


def _on_host(matrix: Any) -> Any:
    matrix = _memory.to_host(matrix)
    if not sp.issparse(matrix):
        matrix = np.asarray(matrix)
        return matrix.astype(np.float64) if matrix.dtype == object else matrix
    return matrix if matrix.format in _FORMATS else _sparse.checked(matrix)


class Operand:
    """A treadle_matrix_arrays that keeps its arrays alive. They are the caller's own, where their types allow."""

    def __init__(self, matrix: Any, number_type: str | None = None) -> None:
        self.card = _memory.card_of(matrix)
        if self.card is None:
            matrix = _on_host(matrix)
        if len(matrix.shape) != 2:
            raise ValueError(f"expected a matrix of 2 dimensions, not of shape {tuple(matrix.shape)}")
        self.matrix = matrix
        self.shape: tuple[int, int] = int(matrix.shape[0]), int(matrix.shape[1])
        parts = _memory.sparse_parts(matrix)
        entries = _count_entries(parts, self.shape) if parts else self.shape[0] * self.shape[1]
        own_type = _real_type(parts.values if parts else matrix)
        self.number_type = number_type or own_type
        self.arrays = c.MatrixArrays(
            type=c.FLOAT if self.number_type == "float32" else c.DOUBLE,
            memory=c.HOST if self.card is None else c.CARD,
            rows=self.shape[0],
            columns=self.shape[1],
            entries=entries,
        )
        self._kept: list[Any] = []
        if parts:
            self._describe_sparse(parts)
        else:
            self._describe_dense(matrix)
        _memory.wait_for(matrix)

    @property
    def values(self) -> Any:
        """The numbers that the library will read, in the memory where they lie."""
        return self._kept[0].reshape(-1)[: self.arrays.entries]

    def _keep(self, array: Any, number_type: str) -> int:
        self._kept.append(_memory.packed(array, number_type))
        return _memory.address(self._kept[-1])

    def _describe_dense(self, matrix: Any) -> None:
        by_columns = not _memory.is_packed(matrix) and _memory.is_packed(matrix.T)
        self.arrays.format = c.DENSE_COLUMNS if by_columns else c.DENSE_ROWS
        self.arrays.values = self._keep(matrix.T if by_columns else matrix, self.number_type)

    def _describe_sparse(self, parts: _memory.SparseParts) -> None:
        self.arrays.format = _FORMATS[parts.format]
        self.arrays.values = self._keep(parts.values, self.number_type)
        if parts.start is not None:
            start_type = _index_type(parts.start)
            self.arrays.start_type = c.INT32 if start_type == "int32" else c.INT64
            self.arrays.start = self._keep(parts.start, start_type)
        indices = {name: array for name in ("row_of", "column_of") if (array := getattr(parts, name)) is not None}
        index_type = _index_type(*indices.values())
        self.arrays.index_type = c.INT32 if index_type == "int32" else c.INT64
        for name, array in indices.items():
            setattr(self.arrays, name, self._keep(array, index_type))

    def device_for(self, asked: str) -> str:
        """Data on a card are worked on there."""
        if self.card is None:
            return asked
        device = f"gpu:{self.card}"
        if asked != "auto" and device_name(asked) not in ("gpu", device):
            raise ValueError(f"device is {asked!r}, but the data are on {device}")
        return device
