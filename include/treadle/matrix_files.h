/* Matrices and vectors, from and to files. docs/formats.md describes them. The path "-" is a standard stream.
 *
 * If the context asks for a GPU, CUDA starts while a file is read. Read as floats, a number that is too large for one
 * is refused, and one that becomes 0 is warned of. */
#ifndef TREADLE_MATRIX_FILES_H
#define TREADLE_MATRIX_FILES_H

#include "treadle/matrix.h"

/* Reads a Matrix Market file, or SciPy's sparse .npz, and prepares its matrix. */
TREADLE_API treadle_status treadle_matrix_read(treadle_context *context, const char *path, treadle_number_type type,
                                               treadle_matrix **matrix);

/* Only reads it, into host arrays. A coordinate or .npz file gives TREADLE_COO with 32-bit indices, and for a pattern
 * that is not skew-symmetric no values; an array file gives TREADLE_DENSE_COLUMNS. A symmetric matrix comes with both
 * its triangles. */
TREADLE_API treadle_status treadle_matrix_arrays_read(treadle_context *context, const char *path,
                                                      treadle_number_type type, treadle_matrix_arrays *arrays);

/* Frees the arrays that treadle_matrix_arrays_read() gave, and sets their pointers to NULL. */
TREADLE_API void treadle_matrix_arrays_release(treadle_matrix_arrays *arrays);

/* Reads text with a row a line, a .npy array or a Matrix Market array, whichever the file holds. */
TREADLE_API treadle_status treadle_vector_read(treadle_context *context, const char *path, treadle_number_type type,
                                               treadle_vector **vector);

/* Writes .npy if the name ends so, and otherwise text that reads back to the same numbers. */
TREADLE_API treadle_status treadle_vector_write(treadle_context *context, const treadle_vector *vector,
                                                const char *path);

#endif
