/* Vectors as NumPy's .npy. field_file.h has the same for fields. */
#ifndef TREADLE_IO_NPY_H
#define TREADLE_IO_NPY_H

#include "io/arrays/npy_array.h"
#include "io/output_file.h"
#include "io/vector_file.h"

/* Reads an array of any real type and of the shape (length,) or (length, columns), as doubles. */
treadle_status npy_read_vector(input_file *input, host_vector *vector);

treadle_status npy_write_vector(output_file *output, const host_vector *vector);

#endif
