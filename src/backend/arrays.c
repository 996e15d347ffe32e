#include "backend/arrays.h"

#include "base/error.h"
#include "base/threads.h"

enum { CHECK_GRAIN = 1 << 18 }; /* numbers that pay for waking a thread */

/* The least of the threads' findings, so the same on any count of them. `none` if all are sound. */
static int64_t first_unsound_offset(const treadle_context *context, const treadle_matrix_arrays *arrays, int64_t none) {
  int64_t first = none;
#pragma omp parallel for num_threads(threads_for(context->threads, none, CHECK_GRAIN)) reduction(min : first)
  for (int64_t line = 0; line < none; line++)
    if (!offset_is_sound(arrays, line)) first = least(first, line);
  return first;
}

static treadle_status check_offsets(treadle_context *context, const treadle_matrix_arrays *arrays) {
  int64_t lines = arrays_lines(arrays), line = first_unsound_offset(context, arrays, lines + 1);
  if (line > lines) return TREADLE_OK;
  long long offset = index_at(arrays->start, arrays->start_type, line);
  if (line == 0 && offset != 0)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "start[0] is %lld, but offsets must begin at 0", offset);
  long long before = line == 0 ? 0 : index_at(arrays->start, arrays->start_type, line - 1);
  if (offset < before)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "start[%lld] is %lld, after %lld: offsets must not fall",
                (long long)line, offset, before);
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "start[%lld] is %lld, but the last offset must be the %lld entries",
              (long long)line, offset, (long long)arrays->entries);
}

/* The count of entries if all are sound. */
static int64_t first_unsound_entry(const treadle_context *context, const treadle_matrix_arrays *given) {
  const treadle_matrix_arrays arrays = *given;
  int64_t first = arrays.entries;
#pragma omp parallel for num_threads(threads_for(context->threads, arrays.entries, CHECK_GRAIN)) reduction(min : first)
  for (int64_t k = 0; k < arrays.entries; k++)
    if (!index_is_sound(arrays.row_of, arrays.index_type, k, arrays.rows) ||
        !index_is_sound(arrays.column_of, arrays.index_type, k, arrays.columns))
      first = least(first, k);
  return first;
}

treadle_status arrays_check_indices(treadle_context *context, const treadle_matrix_arrays *arrays) {
  if (arrays->start) TRY(check_offsets(context, arrays));
  int64_t k = first_unsound_entry(context, arrays);
  if (k == arrays->entries) return TREADLE_OK;
  bool in_row = !index_is_sound(arrays->row_of, arrays->index_type, k, arrays->rows);
  const char *kind = in_row ? "row" : "column";
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "%s_of[%lld] is %lld, but the matrix has %lld %ss, counted from 0", kind,
              (long long)k, (long long)index_at(in_row ? arrays->row_of : arrays->column_of, arrays->index_type, k),
              (long long)(in_row ? arrays->rows : arrays->columns), kind);
}
