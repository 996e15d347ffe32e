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

/* Without branches, so that it runs on vectors. Read without a sign, a negative index is beyond any bound. */
static bool all_are_sound(const void *indices, treadle_index_type type, int64_t first, int64_t end, int64_t bound) {
  int faults = 0;
  if (indices && type == TREADLE_INT32)
    for (int64_t k = first; k < end; k++) faults |= ((const uint32_t *)indices)[k] >= (uint32_t)bound;
  else
    for (int64_t k = first; k < end; k++) faults |= !index_is_sound(indices, type, k, bound);
  return !faults;
}

static bool entries_are_sound(const treadle_matrix_arrays *arrays, int64_t first, int64_t end) {
  return all_are_sound(arrays->row_of, arrays->index_type, first, end, arrays->rows) &&
         all_are_sound(arrays->column_of, arrays->index_type, first, end, arrays->columns);
}

/* The count of entries if all are sound. */
static int64_t first_unsound_entry(const treadle_context *context, const treadle_matrix_arrays *arrays) {
  int64_t count = arrays->entries, first = count;
#pragma omp parallel for num_threads(threads_for(context->threads, count, CHECK_GRAIN)) reduction(min : first)
  for (int64_t k = 0; k < count; k += CHECK_GRAIN)
    if (!entries_are_sound(arrays, k, least(k + CHECK_GRAIN, count))) first = least(first, k);
  while (first < count && entries_are_sound(arrays, first, first + 1)) first++;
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
