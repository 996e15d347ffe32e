/* Labelled rows. A data set never changes, so threads may share one. */
#ifndef TREADLE_DATASET_H
#define TREADLE_DATASET_H

#include "treadle/matrix.h"

#include <stdint.h>

typedef struct treadle_dataset treadle_dataset;

/* Reads a file, a pipe, or standard input when `path` is "-". treadle/reading.h has the formats, and options. */
TREADLE_API treadle_status treadle_dataset_read(treadle_context *context, const char *path, treadle_dataset **dataset);

/* Copies compressed sparse rows: row i holds entries row_start[i] to row_start[i + 1] - 1, whose column numbers
 * count from 0 and rise. `values` may be NULL when all are 1. */
TREADLE_API treadle_status treadle_dataset_from_csr(treadle_context *context, int64_t rows, int64_t columns,
                                                    const int64_t *row_start, const int32_t *column_of,
                                                    const double *values, const double *labels,
                                                    treadle_dataset **dataset);

/* Likewise, with each row's group for ranking, as qid gives it in a file. The rows of a group need not be adjacent. */
TREADLE_API treadle_status treadle_dataset_from_grouped_csr(treadle_context *context, int64_t rows, int64_t columns,
                                                            const int64_t *row_start, const int32_t *column_of,
                                                            const double *values, const double *labels,
                                                            const int64_t *groups, treadle_dataset **dataset);

/* Takes a matrix in any format, and copies it only where it must: the arrays must outlive the data set, unchanged.
 * `labels` and `groups`, which may be NULL, are on the host, and are copied.
 * Arrays on the card stay there. Such a set can only be trained on, there, and not with `scales` or the one-class loss.
 */
TREADLE_API treadle_status treadle_dataset_from_arrays(treadle_context *context, const treadle_matrix_arrays *arrays,
                                                       const double *labels, const int64_t *groups,
                                                       treadle_dataset **dataset);

/* Copies a set on the host into arrays such as treadle_dataset_from_grouped_csr() takes. Any of them may be NULL.
 * `groups` gets zeros unless treadle_dataset_has_groups(). */
TREADLE_API treadle_status treadle_dataset_to_csr(treadle_context *context, const treadle_dataset *dataset,
                                                  int64_t *row_start, int32_t *column_of, double *values,
                                                  double *labels, int64_t *groups);

TREADLE_API void treadle_dataset_destroy(treadle_dataset *dataset);

TREADLE_API int64_t treadle_dataset_rows(const treadle_dataset *dataset);
TREADLE_API int64_t treadle_dataset_columns(const treadle_dataset *dataset);
TREADLE_API int64_t treadle_dataset_entries(const treadle_dataset *dataset);
TREADLE_API bool treadle_dataset_has_groups(const treadle_dataset *dataset);

#endif
