/* What the passes over sparse lines share in both precisions. */
#ifndef TREADLE_BACKEND_CPU_SPARSE_PASSES_H
#define TREADLE_BACKEND_CPU_SPARSE_PASSES_H

#include "backend/cpu/matrix.h"

/* What a pass over sparse lines does with each. */
typedef enum {
  PASS_GATHER,         /* stores its dot product with the packed vector */
  PASS_SCATTER,        /* adds a multiple of it to the thread's copy */
  PASS_SCATTER_SCALED, /* both: the multiple is the dot product times the line's own number */
} pass_kind;

/* What it takes for an entry's value. */
typedef enum { TAKE_ONE, TAKE_HIGH, TAKE_HALVES, TAKE_WHOLE, TAKE_SQUARE } value_kind;

PORTABLE value_kind lines_double_kind(const sparse_lines *lines) {
  return lines->whole ? TAKE_WHOLE : lines->low ? TAKE_HALVES : TAKE_HIGH;
}

/* What a loop over entries is compiled for. */
typedef struct {
  int width;
  value_kind take;
  bool narrow; /* indices */
} loop_form;

enum { ENTRY_STEP = 8 }; /* entries between prefetches: a cache line of doubles */

PORTABLE int64_t lines_owner(const sparse_lines *lines, int64_t line) {
  return lines->owner ? lines->owner[line] : line;
}

PORTABLE int64_t lines_index(const sparse_lines *lines, int64_t k, loop_form form) {
  return form.narrow ? lines->narrow_index[k] : lines->index[k];
}

typedef struct {
  int64_t first, second, third, fourth;
} four_indices;

/* Loads are what these loops run short of, so narrow indices come in one. */
PORTABLE four_indices lines_four_indices(const sparse_lines *lines, int64_t k, loop_form form) {
  if (!form.narrow || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
    return (four_indices){lines_index(lines, k, form), lines_index(lines, k + 1, form), lines_index(lines, k + 2, form),
                          lines_index(lines, k + 3, form)};
  uint64_t four;
  memcpy(&four, lines->narrow_index + k, sizeof four);
  uint32_t low = (uint32_t)four, high = (uint32_t)(four >> 32);
  return (four_indices){(uint16_t)low, low >> 16, (uint16_t)high, high >> 16};
}

typedef enum { TO_SECOND_CACHE, TO_FIRST_CACHE } prefetch_stage;

PORTABLE void prefetch_to(prefetch_stage stage, const void *address) {
  if (stage == TO_FIRST_CACHE)
    __builtin_prefetch(address, 0, 3);
  else
    __builtin_prefetch(address, 0, 2);
}

/* Misses in the short vector hide the streams of entries from the processor's own prefetcher. They are asked for in two
 * stages, so that the first cache's few requests in flight, which that vector needs, never wait on memory. */
PORTABLE void lines_prefetch(const sparse_lines *lines, int64_t k, loop_form form, prefetch_stage stage) {
  enum { FAR_AHEAD = 2048, NEAR_AHEAD = 64 }; /* entries that outlast the latency of memory, and of the second cache */
  k += stage == TO_FIRST_CACHE ? NEAR_AHEAD : FAR_AHEAD;
  prefetch_to(stage, form.narrow ? (const void *)(lines->narrow_index + k) : lines->index + k);
  if (form.take == TAKE_HIGH || form.take == TAKE_HALVES) prefetch_to(stage, lines->high + k);
  if (form.take == TAKE_HALVES) prefetch_to(stage, lines->low + k);
  if (form.take == TAKE_WHOLE) prefetch_to(stage, lines->whole + k);
}

/* The first line of share `part` of `parts` shares of equal cost. */
static inline int64_t lines_share_start(const sparse_lines *lines, int part, int parts) {
  enum { LINE_COST = 6 }; /* what starting a line costs, in entries */
  int64_t goal = share_start(lines->start[lines->count] + LINE_COST * lines->count, part, parts);
  int64_t low = 0, high = lines->count;
  while (low < high) {
    int64_t middle = (low + high) / 2;
    if (lines->start[middle] + LINE_COST * middle < goal)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

#endif
