/* Passes over sparse lines in the type `real`.
 *
 * Bound by memory: an index of 2 or 4 bytes and a value (none when all are 1) for each entry, and one access to the
 * short vector. Several columns are packed side by side there, so that one access and one vector instruction serve all:
 *
 *   packed:  | index 0: column a b c d | index 1: column a b c d | ...                                           */

#include "backend/cpu/sparse_passes.h"

#define line_pass TYPED(line_pass)

typedef struct {
  sparse_lines lines;
  int count;               /* of columns */
  real *along[MOST_WIDTH]; /* each column's number for each line */
  const real *packed;      /* gathered from */
  real *copy;              /* scattered into */
  product_blend blend;     /* of what is gathered */
  bool squared;
  bool skips_zeros; /* which is right only if no value or gathered sum is infinite or NaN */
} line_pass;

PORTABLE real TYPED(entry_value)(const sparse_lines *lines, int64_t k, value_kind take) {
  if (take == TAKE_ONE) return 1;
  value_kind stored = take != TAKE_SQUARE ? take : REAL_TYPE == FLOAT32 ? TAKE_HIGH : lines_double_kind(lines);
  real value = stored == TAKE_HIGH    ? lines->high[k]
               : stored == TAKE_WHOLE ? (real)lines->whole[k]
                                      : (real)value_join(lines->high[k], lines->low[k], lines->raw);
  return take == TAKE_SQUARE ? value * value : value;
}

/* For one column. Four sums hide the adder's latency; gather instructions are no faster than these loads. */
PORTABLE real TYPED(gather_one)(const sparse_lines *lines, int64_t line, loop_form form, const real *from) {
  int64_t k = lines->start[line], end = lines->start[line + 1];
  real a = 0, b = 0, c = 0, d = 0;
#pragma GCC unroll 1
  for (; k + ENTRY_STEP <= end; k += ENTRY_STEP) {
    lines_prefetch(lines, k, form, TO_SECOND_CACHE);
    lines_prefetch(lines, k, form, TO_FIRST_CACHE);
#pragma GCC unroll 2
    for (int64_t at = k; at < k + ENTRY_STEP; at += 4) {
      four_indices index = lines_four_indices(lines, at, form);
      a += TYPED(entry_value)(lines, at, form.take) * from[index.first];
      b += TYPED(entry_value)(lines, at + 1, form.take) * from[index.second];
      c += TYPED(entry_value)(lines, at + 2, form.take) * from[index.third];
      d += TYPED(entry_value)(lines, at + 3, form.take) * from[index.fourth];
    }
  }
  lines_prefetch(lines, k, form, TO_SECOND_CACHE);
  for (; k < end; k++) a += TYPED(entry_value)(lines, k, form.take) * from[lines_index(lines, k, form)];
  return (a + b) + (c + d);
}

/* An index may come twice, so each sum is stored before the next is loaded. */
PORTABLE void TYPED(scatter_one)(const sparse_lines *lines, int64_t line, loop_form form, real multiple, real *to) {
  int64_t k = lines->start[line], end = lines->start[line + 1];
#pragma GCC unroll 1
  for (; k + ENTRY_STEP <= end; k += ENTRY_STEP) {
    lines_prefetch(lines, k, form, TO_SECOND_CACHE);
    lines_prefetch(lines, k, form, TO_FIRST_CACHE);
#pragma GCC unroll 2
    for (int64_t at = k; at < k + ENTRY_STEP; at += 4) {
      four_indices index = lines_four_indices(lines, at, form);
      to[index.first] += TYPED(entry_value)(lines, at, form.take) * multiple;
      to[index.second] += TYPED(entry_value)(lines, at + 1, form.take) * multiple;
      to[index.third] += TYPED(entry_value)(lines, at + 2, form.take) * multiple;
      to[index.fourth] += TYPED(entry_value)(lines, at + 3, form.take) * multiple;
    }
  }
  lines_prefetch(lines, k, form, TO_SECOND_CACHE);
  for (; k < end; k++) to[lines_index(lines, k, form)] += TYPED(entry_value)(lines, k, form.take) * multiple;
}

PORTABLE void TYPED(gather_line)(const line_pass *pass, int64_t line, loop_form form, real *restrict sum) {
  const sparse_lines *lines = &pass->lines;
  if (form.width == 1) {
    sum[0] = TYPED(gather_one)(lines, line, form, pass->packed);
    return;
  }
  for (int c = 0; c < form.width; c++) sum[c] = 0;
#pragma GCC unroll 2
  for (int64_t k = lines->start[line], end = lines->start[line + 1]; k < end; k++) {
    const real value = TYPED(entry_value)(lines, k, form.take);
    const real *from = pass->packed + lines_index(lines, k, form) * form.width;
#pragma omp simd
    for (int c = 0; c < form.width; c++) sum[c] += value * from[c];
  }
}

PORTABLE void TYPED(scatter_line)(const line_pass *pass, int64_t line, loop_form form, const real *restrict multiple) {
  const sparse_lines *lines = &pass->lines;
  if (form.width == 1) {
    TYPED(scatter_one)(lines, line, form, multiple[0], pass->copy);
    return;
  }
#pragma GCC unroll 2
  for (int64_t k = lines->start[line], end = lines->start[line + 1]; k < end; k++) {
    real value = TYPED(entry_value)(lines, k, form.take), *to = pass->copy + lines_index(lines, k, form) * form.width;
#pragma omp simd
    for (int c = 0; c < form.width; c++) to[c] += value * multiple[c];
  }
}

PORTABLE void TYPED(gather_lines)(const line_pass *pass, loop_form form, int64_t first, int64_t last) {
  int count = form.width == 1 ? 1 : pass->count;
  bool blends = pass->blend.times != 1 || pass->blend.kept != 0;
  for (int64_t line = first; line < last; line++) {
    int64_t owner = lines_owner(&pass->lines, line);
    real sum[MOST_WIDTH];
    TYPED(gather_line)(pass, line, form, sum);
    for (int c = 0; !blends && c < count; c++) pass->along[c][owner] = sum[c];
    for (int c = 0; blends && c < count; c++) put_blended(pass->blend, pass->along[c], owner, REAL_TYPE, sum[c]);
  }
}

PORTABLE void TYPED(scatter_lines)(const line_pass *pass, bool scaled, loop_form form, int64_t first, int64_t last) {
  int count = form.width == 1 ? 1 : pass->count;
  real number[MOST_WIDTH] = {0}, sum[MOST_WIDTH];
  for (int64_t line = first; line < last; line++) {
    int64_t owner = lines_owner(&pass->lines, line);
    bool matters = !pass->skips_zeros; /* under a hinge, most rows have no slope and no curvature */
    for (int c = 0; c < count; c++) matters |= (number[c] = pass->along[c][owner]) != 0;
    if (!matters) continue;
    if (scaled) TYPED(gather_line)(pass, line, form, sum);
    for (int c = 0; c < form.width; c++) sum[c] = scaled ? sum[c] * number[c] : number[c];
    TYPED(scatter_line)(pass, line, form, sum);
  }
}

PORTABLE void TYPED(pass_lines)(const line_pass *pass, pass_kind kind, loop_form form, int64_t first, int64_t last) {
  if (kind == PASS_GATHER)
    TYPED(gather_lines)(pass, form, first, last);
  else
    TYPED(scatter_lines)(pass, kind == PASS_SCATTER_SCALED, form, first, last);
}

PORTABLE void TYPED(pass_with_take)(const line_pass *pass, pass_kind kind, int width, value_kind take, int64_t first,
                                    int64_t last) {
  if (pass->lines.narrow_index)
    TYPED(pass_lines)(pass, kind, (loop_form){width, take, true}, first, last);
  else
    TYPED(pass_lines)(pass, kind, (loop_form){width, take, false}, first, last);
}

PORTABLE void TYPED(pass_with_width)(const line_pass *pass, pass_kind kind, int width, int64_t first, int64_t last) {
  if (!pass->lines.high && !pass->lines.whole)
    TYPED(pass_with_take)(pass, kind, width, TAKE_ONE, first, last);
  else if (pass->squared)
    TYPED(pass_with_take)(pass, kind, width, TAKE_SQUARE, first, last);
  else if (REAL_TYPE == FLOAT32 || lines_double_kind(&pass->lines) == TAKE_HIGH)
    TYPED(pass_with_take)(pass, kind, width, TAKE_HIGH, first, last);
  else if (pass->lines.whole)
    TYPED(pass_with_take)(pass, kind, width, TAKE_WHOLE, first, last);
  else
    TYPED(pass_with_take)(pass, kind, width, TAKE_HALVES, first, last);
}

/* This thread's share of a pass. */
static void TYPED(pass_share)(line_pass pass, pass_kind kind) {
  int64_t first = lines_share_start(&pass.lines, omp_get_thread_num(), omp_get_num_threads());
  int64_t last = lines_share_start(&pass.lines, omp_get_thread_num() + 1, omp_get_num_threads());
  int width = packed_width(pass.count);
  if (kind != PASS_GATHER) memset(pass.copy, 0, (size_t)(pass.lines.across * width) * sizeof(real));
  switch (width) {
  case 1: TYPED(pass_with_width)(&pass, kind, 1, first, last); break;
  case 4: TYPED(pass_with_width)(&pass, kind, 4, first, last); break;
  case 8: TYPED(pass_with_width)(&pass, kind, 8, first, last); break;
  default: TYPED(pass_with_width)(&pass, kind, MOST_WIDTH, first, last); break;
  }
}
