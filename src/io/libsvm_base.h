/* Whether a LIBSVM file counts from 0 or from 1. One line anywhere may show that it is 0, so the parser always takes 1
 * off an index, which leaves index 0 in column -1 until these put it right. */
#ifndef TREADLE_IO_LIBSVM_BASE_H
#define TREADLE_IO_LIBSVM_BASE_H

#include "io/parsed_rows.h"

/* For a piece whose base the training data have fixed. If that is 1, index 0 is a feature never seen, and is dropped.
 */
void libsvm_apply_base(parsed_rows *rows, bool zero_based);

/* After the last such piece, warns if the file seems to count from the other base, or to be the bare values of a
 * model's only feature. `columns` is the most in any piece, and `index_zero_line` is of the file, or 0. */
void libsvm_warn_of_base(const input_file *input, bool zero_based, int64_t trained_columns, int64_t columns,
                         int64_t index_zero_line);

/* For a whole data set that has turned out to count from 0. */
void libsvm_count_from_zero(treadle_context *context, treadle_dataset *dataset);

/* Counting from 0 leaves no room for the very largest index. */
treadle_status libsvm_check_width(treadle_context *context, const treadle_dataset *dataset);

#endif
