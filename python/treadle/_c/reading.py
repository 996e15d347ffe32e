"""What load_svmlight_file needs of treadle/dataset.h and treadle/reading.h."""

from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_void_p

from treadle._c.library import bind, bind_call

dataset_read = bind_call("dataset_read", c_char_p, POINTER(c_void_p))
dataset_to_csr = bind_call("dataset_to_csr", c_void_p, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p)
dataset_destroy = bind("dataset_destroy", None, c_void_p)
dataset_rows = bind("dataset_rows", c_int64, c_void_p)
dataset_columns = bind("dataset_columns", c_int64, c_void_p)
dataset_entries = bind("dataset_entries", c_int64, c_void_p)
dataset_has_groups = bind("dataset_has_groups", c_bool, c_void_p)
dataset_index_base = bind("dataset_index_base", c_int, c_void_p)
dataset_label_column = bind("dataset_label_column", c_int64, c_void_p)
