#ifndef TREADLE_IO_ARRAYS_NPZ_MATRIX_H
#define TREADLE_IO_ARRAYS_NPZ_MATRIX_H

#include "io/arrays/npz.h"
#include "treadle/matrix.h"

/* Reads SciPy's sparse matrix, as treadle_matrix_arrays_read() gives it. */
treadle_status npz_read_matrix(input_file *input, treadle_number_type type, treadle_matrix_arrays *arrays);

#endif
