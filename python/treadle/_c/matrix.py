"""treadle/vector.h and treadle/matrix.h."""

from ctypes import POINTER, c_char, c_double, c_int, c_int64, c_size_t, c_void_p

from treadle._c.library import Struct, bind, bind_call

FLOAT, DOUBLE = range(2)
HOST, CARD = range(2)
INT32, INT64 = range(2)
CSR, CSC, COO, DENSE_ROWS, DENSE_COLUMNS = range(5)


class MatrixArrays(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("format", c_int),
        ("type", c_int),
        ("memory", c_int),
        ("start_type", c_int),
        ("index_type", c_int),
        ("rows", c_int64),
        ("columns", c_int64),
        ("entries", c_int64),
        ("stride", c_int64),
        ("start", c_void_p),
        ("row_of", c_void_p),
        ("column_of", c_void_p),
        ("values", c_void_p),
    )


class MatrixInfo(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("rows", c_int64),
        ("columns", c_int64),
        ("entries", c_int64),
        ("type", c_int),
        ("device", c_char * 16),
        ("layout", c_char * 32),
        ("transposed_layout", c_char * 32),
        ("bytes", c_int64),
    )


vector_create = bind_call("vector_create", c_int, c_int64, c_int, POINTER(c_void_p))
vector_wrap = bind_call("vector_wrap", c_int, c_int, c_void_p, c_int64, c_int, c_int64, POINTER(c_void_p))
vector_destroy = bind("vector_destroy", None, c_void_p)
vector_upload = bind_call("vector_upload", c_void_p, c_void_p)
vector_download = bind_call("vector_download", c_void_p, c_void_p)

matrix_prepare = bind_call("matrix_prepare", POINTER(MatrixArrays), POINTER(c_void_p))
matrix_destroy = bind("matrix_destroy", None, c_void_p)
matrix_describe = bind_call("matrix_describe", c_void_p, POINTER(MatrixInfo))
matrix_multiply = bind_call("matrix_multiply", c_double, c_void_p, c_void_p, c_double, c_void_p)
matrix_multiply_transposed = bind_call("matrix_multiply_transposed", c_double, c_void_p, c_void_p, c_double, c_void_p)
