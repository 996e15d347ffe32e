/* The memory that the CPU's matrix holds. */
#include "backend/cpu/matrix.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

bool lines_allocate(sparse_lines *lines, int64_t entries, value_storage values, bool may_narrow) {
  lines->start = allocate(lines->count + 1, sizeof *lines->start);
  if (!lines->start) return false;
  lines->start[lines->count] = entries;
  if (may_narrow && lines->across <= UINT16_MAX + 1)
    lines->narrow_index = allocate(entries, sizeof *lines->narrow_index);
  else
    lines->index = allocate(entries, sizeof *lines->index);
  if (!lines->index && !lines->narrow_index) return false;
  if (values == STORE_FLOATS || values == STORE_HALVES) lines->high = allocate(entries, sizeof *lines->high);
  if (values == STORE_HALVES) lines->low = allocate(entries, sizeof *lines->low);
  if (values == STORE_DOUBLES) lines->whole = allocate(entries, sizeof *lines->whole);
  return values == STORE_HALVES ? lines->high && lines->low : values == STORE_NO_VALUES || lines->high || lines->whole;
}

void *cpu_scratch(cpu_matrix *x, size_t bytes) {
  if (x->scratch && bytes <= x->scratch_bytes) return x->scratch;
  free(x->scratch);
  x->scratch = allocate((int64_t)bytes, 1);
  x->scratch_bytes = bytes;
  return x->scratch;
}

#define BYTES_OF(array, count) ((array) ? (int64_t)sizeof *(array) * (count) : 0)

static int64_t lines_bytes(const sparse_lines *lines) {
  int64_t entries = lines->start[lines->count];
  return BYTES_OF(lines->start, lines->count + 1) + BYTES_OF(lines->owner, lines->count) +
         BYTES_OF(lines->source, lines->across) + BYTES_OF(lines->index, entries) +
         BYTES_OF(lines->narrow_index, entries) + BYTES_OF(lines->high, entries) + BYTES_OF(lines->low, entries) +
         BYTES_OF(lines->whole, entries);
}

void cpu_describe_matrix(const matrix *x, treadle_matrix_info *info) {
  const cpu_matrix *made = (const cpu_matrix *)x;
  const char *layout = x->dense ? "dense" : made->by_rows ? "csr" : "csc";
  snprintf(info->layout, sizeof info->layout, "%s", layout);
  snprintf(info->transposed_layout, sizeof info->transposed_layout, "%s", layout);
  int64_t cells = made->cells.data ? round_up(x->rows, DENSE_TILE_ROWS) * made->pitch : 0;
  info->bytes = x->dense ? cells * (int64_t)number_bytes(made->cells.type) : lines_bytes(&made->lines);
  if (made->scratch) info->bytes += (int64_t)made->scratch_bytes;
}

void cpu_discard(matrix *x) {
  cpu_matrix *made = (cpu_matrix *)x;
  free(made->base.source_column);
  free(made->place);
  free(made->lone_start);
  free(made->lines.start);
  free(made->lines.owner);
  free(made->lines.source);
  free(made->lines.index);
  free(made->lines.narrow_index);
  free(made->lines.high);
  free(made->lines.low);
  free(made->lines.whole);
  free(made->cells.data);
  free(made->scratch);
  free(made);
}
