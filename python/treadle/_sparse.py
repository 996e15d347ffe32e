"""Checks SciPy's sparse matrices, whose own compiled loops trust their indices and crash on bad ones."""

from typing import Any

import numpy as np
import scipy.sparse as sp


def _rebuilt(matrix: Any) -> Any:
    """A new matrix over the same arrays, since the constructors check them but may also replace them."""
    kind = getattr(sp, f"{matrix.format}_array")
    if matrix.format == "coo":
        return kind((matrix.data, (matrix.row, matrix.col)), shape=matrix.shape)
    if matrix.format == "dia":
        return kind((matrix.data, matrix.offsets), shape=matrix.shape)
    rebuilt = kind((matrix.data, matrix.indices, matrix.indptr), shape=matrix.shape)
    rebuilt.check_format(full_check=True)
    if (np.diff(rebuilt.indptr) < 0).any():  # SciPy skips this when the last offset is 0
        raise ValueError("indptr must not fall")
    return rebuilt


def _lists_as_rows(matrix: Any) -> Any:
    if list(map(len, matrix.rows)) != list(map(len, matrix.data)) or len(matrix.rows) != matrix.shape[0]:
        raise ValueError("its rows and its data differ in length")
    return matrix.tocsr()


def checked(matrix: Any) -> Any:
    """The matrix as CSR, CSC or COO with sound indices. It may share the caller's arrays, and never changes them."""
    if matrix.ndim != 2:
        raise ValueError(f"expected a sparse matrix of 2 dimensions, not {matrix.ndim}")
    try:
        if matrix.format == "lil":
            matrix = _lists_as_rows(matrix)
        elif matrix.format == "dok":
            matrix = matrix.tocoo()
        matrix = _rebuilt(matrix)
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(f"the sparse matrix is malformed: {error}") from error
    return matrix if matrix.format in ("csr", "csc", "coo") else matrix.tocsr()
