"""Times Xw and X'r on one thread, by Treadle's public matrix and by SciPy, and prints the figures as JSON.

usage: scipy_products.py LIBRARY PREFIX float|double|"double with float values"

The products take turns in one process, so that a busy machine slows all alike, and each keeps its best time.
"""

import ctypes
import json
import math
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from suite.arrays import Arrays

ROUNDS = 9
HOST = 0


class MatrixArrays(ctypes.Structure):
    """treadle_matrix_arrays. Its zeros mean CSR on the host, with 32-bit indices."""

    _fields_ = (
        ("size", ctypes.c_size_t),
        *((name, ctypes.c_int) for name in ("format", "type", "memory", "start_type", "index_type")),
        *((name, ctypes.c_int64) for name in ("rows", "columns", "entries", "stride")),
        *((name, ctypes.c_void_p) for name in ("start", "row_of", "column_of", "values")),
    )


class Treadle:
    def __init__(self, library: str, matrix: sparse.csr_array) -> None:
        self.library = ctypes.CDLL(library)
        self.library.treadle_context_message.restype = ctypes.c_char_p
        self.context, self.matrix = ctypes.c_void_p(), ctypes.c_void_p()
        if self.library.treadle_context_create(ctypes.byref(self.context)) != 0:
            sys.exit("cannot create a context")
        self.call("context_set_device", b"cpu")
        self.call("context_set_threads", 1)
        self.type = int(matrix.dtype == np.float64)
        arrays = MatrixArrays(size=ctypes.sizeof(MatrixArrays), type=self.type, entries=matrix.nnz)
        arrays.rows, arrays.columns = matrix.shape
        arrays.start, arrays.column_of = matrix.indptr.ctypes.data, matrix.indices.ctypes.data
        arrays.values = matrix.data.ctypes.data
        self.call("matrix_prepare", ctypes.byref(arrays), ctypes.byref(self.matrix))

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.library, f"treadle_{name}")(self.context, *arguments) != 0:
            sys.exit(self.library.treadle_context_message(self.context).decode())

    def wrap(self, numbers: NDArray[Any]) -> ctypes.c_void_p:
        vector, length = ctypes.c_void_p(), ctypes.c_int64(len(numbers))
        data = ctypes.c_void_p(numbers.ctypes.data)
        self.call("vector_wrap", self.type, HOST, data, length, 1, length, ctypes.byref(vector))
        return vector

    def product(self, name: str, x: NDArray[Any], y: NDArray[Any]) -> Callable[[], None]:
        return partial(self.call, name, ctypes.c_double(1), self.matrix, self.wrap(x), ctypes.c_double(0), self.wrap(y))


def best_milliseconds(products: dict[str, Callable[[], object]]) -> dict[str, float]:
    best = dict.fromkeys(products, math.inf)
    for _ in range(ROUNDS):
        for name, product in products.items():
            started = time.thread_time()
            product()
            best[name] = min(best[name], 1e3 * (time.thread_time() - started))
    return best


def difference(found: NDArray[Any], matrix: sparse.sparray, x: NDArray[Any]) -> float:
    """The largest over the rows, each as a share of the sizes of its terms."""
    sizes = np.maximum(abs(matrix) @ np.abs(x), np.finfo(x.dtype).tiny)
    return float(np.max(np.abs(found - matrix @ x) / sizes))


def main() -> None:
    library, prefix, precision = sys.argv[1:]
    kind = np.float32 if precision == "float" else np.float64
    arrays, random = Arrays.load(Path(prefix)), np.random.default_rng(1)
    values: NDArray[Any] = np.array(arrays.value, kind)
    if precision == "double":
        values *= random.uniform(0.99, 1.01, len(values))  # so that they need all their digits
    csr = sparse.csr_array((values, np.array(arrays.index), np.array(arrays.start)))
    csc = csr.tocsc()
    r, w = (random.standard_normal(length).astype(kind) for length in csr.shape)
    scores, gradient = np.empty_like(r), np.empty_like(w)

    started = time.thread_time()
    treadle = Treadle(library, csr)
    prepare = 1e3 * (time.thread_time() - started)
    best = best_milliseconds(
        {
            "Xw": treadle.product("matrix_multiply", w, scores),
            "Xw by CSR": partial(csr.dot, w),
            "Xw by CSC": partial(csc.dot, w),
            "X'r": treadle.product("matrix_multiply_transposed", r, gradient),
            "X'r by CSR": partial(csr.T.dot, r),
            "X'r by CSC": partial(csc.T.dot, r),
        }
    )
    figures = {
        "treadle_ms": [best[name] for name in ("Xw", "X'r")],
        "scipy_ms": [min(best[f"{name} by CSR"], best[f"{name} by CSC"]) for name in ("Xw", "X'r")],
        "prepare_ms": prepare,
        "error": float(np.maximum(difference(scores, csr, w), difference(gradient, csr.T, r))),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
