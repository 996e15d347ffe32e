/* NumPy's .npz, which is a zip archive of .npy files, and the sparse matrices that SciPy keeps in one. */
#ifndef TREADLE_IO_ARRAYS_NPZ_H
#define TREADLE_IO_ARRAYS_NPZ_H

#include "io/arrays/npy_array.h"

/* An input that has just been opened. One with a single array is not such a file: it opens as that array. */
bool npz_is_next(const input_file *input);

typedef struct {
  input_file *input;
  buffer members; /* of zip_member; release it even after a failure */
} npz_file;

treadle_status npz_open(input_file *input, npz_file *file);

/* `name` is without ".npy". */
bool npz_has(const npz_file *file, const char *name);

/* See npy_read_array(). */
treadle_status npz_read(const npz_file *file, const char *name, bool allows_text, npy_array *array);

/* Entries in any order, of which those that share a cell add up. */
typedef struct {
  int64_t rows, columns, entries;
  int32_t *row_of, *column_of;
  double *values;
} sparse_entries;

bool npz_is_sparse(const npz_file *file);

/* `matrix` starts as zeros. Release it even after a failure. */
treadle_status npz_read_sparse(const npz_file *file, sparse_entries *matrix);
void sparse_entries_release(sparse_entries *matrix);

#endif
