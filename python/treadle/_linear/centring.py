"""Columns that lie far from 0, such as years or timestamps, are nearly the intercept's and so cost a fit its digits.

A free intercept takes up any shift of a column, so these are fitted shifted towards 0, for the same model.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp

from treadle._linear.objective import Floats

SAMPLED_ROWS = 16
FAR = 16  # times a column's range. Nearer ones cost little, and shifting them would copy X


def _every(step: int, X: Any) -> Any:
    """Those rows of a sparse matrix as CSR, without converting the rest."""
    rows = np.arange(0, X.shape[0], step)
    if X.format != "coo":
        return X[rows].tocsr()
    kept = X.row % step == 0
    return sp.csr_array((X.data[kept], (X.row[kept] // step, X.col[kept])), shape=(len(rows), X.shape[1]))


def offsets_of(X: Any) -> Floats | None:
    """What to take from each column, if any is far. X is NumPy's or SciPy's, and known to be sound."""
    step = 1 + X.shape[0] // SAMPLED_ROWS
    columns: Any = slice(None)
    if sp.issparse(X):
        sample = _every(step, X)
        columns = np.unique(sample[[0]].indices)  # a far column is in every row
        sample = sample[:, columns].toarray()
    else:
        sample = X[::step]
    sample = sample.astype(np.float64)
    lowest = sample.min(axis=0)
    ranges = sample.max(axis=0) - lowest
    is_far = abs(lowest) > FAR * (ranges + (ranges == 0))  # a column of ones is not worth the copy
    if not is_far.any():
        return None
    offsets = np.zeros(X.shape[1])
    offsets[columns] = is_far * lowest
    return offsets


def shifted(X: Any, offsets: Floats) -> Any:
    if not sp.issparse(X):
        return X - offsets
    in_each_row = sp.csr_array(np.ones((X.shape[0], 1))) @ sp.csr_array(offsets[np.newaxis])
    return sp.csr_array(X, dtype=np.float64, copy=True) - in_each_row
