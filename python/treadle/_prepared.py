"""A treadle_matrix, with the context that it lives in and the moves that bring it vectors."""

import threading
import weakref
from ctypes import byref, c_void_p
from typing import Any

from treadle import _memory
from treadle._c import library
from treadle._c import matrix as c
from treadle._context import Context, owned
from treadle._operand import Operand


def _destroy(matrix: c_void_p, staged: tuple[c_void_p, c_void_p]) -> None:
    for vector in staged:
        c.vector_destroy(vector)
    c.matrix_destroy(matrix)


class Prepared:
    """Threads take turns, since the context and the matrix's working memory serve one product at a time."""

    def __init__(self, operand: Operand, device: str, threads: int | None) -> None:
        self._context = Context(operand.device_for(device), threads)
        self._lock = threading.Lock()
        self._matrix = c_void_p()
        # The card's copies of the host's vectors, one with a number for each row and one for each column. They are
        # kept, because taking a card's memory costs more than a product.
        self._staged = c_void_p(), c_void_p()
        self._staged_count = 0
        weakref.finalize(self, _destroy, self._matrix, self._staged).atexit = False

        self.info = c.MatrixInfo()
        self._context.call(c.matrix_prepare, byref(operand.arrays), byref(self._matrix))
        self._context.call_briefly(library.context_wait)  # the operand's arrays may now be freed
        self._context.call_briefly(c.matrix_describe, self._matrix, byref(self.info))
        self.device: str = self.info.device.decode()

    def multiply(self, vectors: Any, transposed: bool) -> Any:
        """`vectors` is packed, has the matrix's type, and holds a vector in each row. So does the result."""
        card = _memory.card_of(vectors)
        if card is not None and self.device != f"gpu:{card}":
            raise ValueError(
                f"the vector is on gpu:{card}, but the matrix is on {self.device}: prepare it with device='gpu:{card}'"
            )
        length = self.info.columns if transposed else self.info.rows
        products = _memory.empty_beside(vectors, (len(vectors), length))
        if 0 in products.shape:
            return products
        _memory.wait_for(vectors)  # also for what last used the memory of `products`
        with self._lock:
            if card is None and self.device != "cpu":
                self._multiply_copies(vectors, products, transposed)
            else:
                self._multiply_in_place(vectors, products, transposed)
        return products

    def _apply(self, x: c_void_p, y: c_void_p, transposed: bool) -> None:
        function = c.matrix_multiply_transposed if transposed else c.matrix_multiply
        self._context.call_briefly(function, 1.0, self._matrix, x, 0.0, y)

    def _wrap(self, array: Any, vector: c_void_p) -> None:
        memory = c.HOST if self.device == "cpu" else c.CARD
        count, length = array.shape
        place = _memory.address(array)
        self._context.call_briefly(c.vector_wrap, self.info.type, memory, place, length, count, 0, byref(vector))

    def _multiply_in_place(self, vectors: Any, products: Any, transposed: bool) -> None:
        with owned(c.vector_destroy) as x, owned(c.vector_destroy) as y:
            self._wrap(vectors, x)
            self._wrap(products, y)
            try:
                self._apply(x, y, transposed)
            finally:  # not even Ctrl-C may free the arrays while a kernel uses them
                self._context.call_briefly(library.context_wait)

    def _stage(self, count: int) -> None:
        self._staged_count = 0
        for vector, length in zip(self._staged, (self.info.rows, self.info.columns), strict=True):
            old, vector.value = vector.value, None
            c.vector_destroy(old)
            self._context.call_briefly(c.vector_create, self.info.type, length, count, byref(vector))
        self._staged_count = count

    def _multiply_copies(self, vectors: Any, products: Any, transposed: bool) -> None:
        if self._staged_count != len(vectors):
            self._stage(len(vectors))
        x, y = self._staged if transposed else self._staged[::-1]
        self._context.call_briefly(c.vector_upload, x, _memory.address(vectors))
        self._apply(x, y, transposed)
        self._context.call_briefly(c.vector_download, _memory.address(products), y)
