"""Arrays where they lie: NumPy's on the host, and CuPy's or PyTorch's on a card. Neither of those is imported here."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp


def is_tensor(array: Any) -> bool:
    return isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ()))


def is_cupy_dense(array: Any) -> bool:
    return isinstance(array, getattr(sys.modules.get("cupy"), "ndarray", ()))


def is_cupy_sparse(array: Any) -> bool:
    module = sys.modules.get("cupyx.scipy.sparse")
    return module is not None and bool(module.issparse(array))


def card_of(array: Any) -> int | None:
    """The number of the GPU that holds an array, dense or sparse; None on the host."""
    if isinstance(array, np.ndarray):
        return None
    if is_tensor(array):
        return int(array.device.index) if array.is_cuda else None
    if is_cupy_sparse(array):
        array = array.data
    return int(array.device.id) if is_cupy_dense(array) else None


def wait_for(array: Any) -> None:
    """Returns when the work that its library has queued on its card is done. Treadle has a stream of its own."""
    card = card_of(array)
    if card is None:
        return
    if is_tensor(array):
        sys.modules["torch"].cuda.synchronize(card)
    else:
        sys.modules["cupy"].cuda.Device(card).synchronize()


def to_host(array: Any) -> Any:
    """CuPy's and PyTorch's arrays as NumPy's or SciPy's; anything else as it is."""
    if not is_tensor(array):
        return array if card_of(array) is None else array.get()
    torch = sys.modules["torch"]
    tensor = array.detach().cpu()
    if tensor.dtype == torch.bfloat16:
        tensor = tensor.float()
    if tensor.layout == torch.strided:
        return tensor.numpy()
    entries = tensor.to_sparse_coo()
    return sp.coo_array((entries._values().numpy(), tuple(entries._indices().numpy())), shape=tuple(entries.shape))


def type_name(array: Any) -> str:
    """Such as "float32"; for numbers in a foreign byte order, such as ">f4"."""
    return str(array.dtype).removeprefix("torch.")


def packed(array: Any, number_type: str) -> Any:
    """The array with that type and in row order, in the same kind of memory. It is copied only if it must be."""
    if is_tensor(array):
        return array.detach().to(getattr(sys.modules["torch"], number_type)).resolve_neg().contiguous()
    if card_of(array) is None:
        return np.require(array, number_type, ["C", "A"])
    with array.device:
        return array.astype(number_type, order="C", copy=False)


def empty_beside(array: Any, shape: tuple[int, ...]) -> Any:
    """A new array in row order, of the same library, device and type."""
    if is_tensor(array):
        return array.new_empty(shape)
    if card_of(array) is None:
        return np.empty(shape, array.dtype)
    with array.device:
        return sys.modules["cupy"].empty(shape, array.dtype)


def is_finite(array: Any) -> bool:
    if is_tensor(array):
        return bool(array.isfinite().all())
    if card_of(array) is None:
        return bool(np.isfinite(array).all())
    with array.device:
        return bool(sys.modules["cupy"].isfinite(array).all())


def is_packed(array: Any) -> bool:
    return bool(array.is_contiguous() if is_tensor(array) else array.flags.c_contiguous)


def address(array: Any) -> int:
    if is_tensor(array):
        return int(array.data_ptr())
    return int(array.ctypes.data if card_of(array) is None else array.data.ptr)


@dataclass(frozen=True)
class SparseParts:
    """A sparse matrix of any library, by the names of treadle_matrix_arrays."""

    format: str
    values: Any
    start: Any = None
    row_of: Any = None
    column_of: Any = None


def _tensor_parts(tensor: Any) -> SparseParts:
    torch = sys.modules["torch"]
    if tensor.layout == torch.sparse_csr:
        return SparseParts("csr", tensor.values(), tensor.crow_indices(), column_of=tensor.col_indices())
    if tensor.layout == torch.sparse_csc:
        return SparseParts("csc", tensor.values(), tensor.ccol_indices(), row_of=tensor.row_indices())
    entries = tensor.to_sparse_coo()
    if entries.sparse_dim() != 2:
        raise ValueError("a sparse tensor must be sparse in both of its dimensions")
    return SparseParts("coo", entries._values(), None, *entries._indices())


def sparse_parts(matrix: Any) -> SparseParts | None:
    """None if the matrix is dense. One of SciPy's must be CSR, CSC or COO."""
    if is_tensor(matrix):
        return None if matrix.layout == sys.modules["torch"].strided else _tensor_parts(matrix.detach())
    if not sp.issparse(matrix) and not is_cupy_sparse(matrix):
        return None
    if matrix.format == "coo":
        return SparseParts("coo", matrix.data, None, matrix.row, matrix.col)
    if matrix.format == "csc":
        return SparseParts("csc", matrix.data, matrix.indptr, row_of=matrix.indices)
    rows = matrix.tocsr()
    return SparseParts("csr", rows.data, rows.indptr, column_of=rows.indices)
