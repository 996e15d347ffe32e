/* The layouts of a matrix on the card, as plain structs that kernels take by value.
 *
 * A sparse matrix is stored twice, for X and for X', and each copy computes `outputs` sums from a vector of `inputs`.
 * The inputs are cut into panels, whose part of the vector fits in shared memory. An output's entries are cut into
 * pieces, each summed by one thread into a slot of its own; a second pass adds each output's slots in a fixed order.
 *
 *                  panel 0            panel 1      panel 2
 *   output i   | a a a a a a b b b | c c c c c | r     r     |    a, b, c: panel pieces, with 16-bit indices
 *                                                                 r: too few for a panel; one piece, 32-bit indices
 *
 * Pieces are sorted by panel and length, and interleaved 32 at a time into slices, so a warp reads whole lines:
 *
 *   slice:  | step 0: lane 0, lane 1, ... lane 31 | step 1: ... |     a lane's step is PANEL_STEP entries, or 1 */
#ifndef TREADLE_BACKEND_CUDA_LAYOUT_H
#define TREADLE_BACKEND_CUDA_LAYOUT_H

#include "backend/vectors.h"

#include <stdbool.h>

enum {
  WARP = 32,
  USUAL_BLOCK = 256, /* threads, in most kernels */
  PANEL_STEP = 4,    /* 8 bytes of indices and 16 of values a load */
  THREAD_SLOTS = 16, /* in the second pass, up to this many slots are added by one thread, */
  WARP_SLOTS = 256,  /* up to this many by a warp, and more by a block */
  PIECE_LENGTH_BITS = 8
};

/* The scattered pieces are treated as one panel that is wider than any matrix. */
#define WHOLE_WIDTH 0x80000000U

PORTABLE int step_entries(uint32_t width) { return width == WHOLE_WIDTH ? 1 : PANEL_STEP; }

/* The halves of values.h; NULL when every value is 1. A matrix of floats has no `low`, and one of doubles is raw. */
typedef struct {
  float *high;
  int32_t *low;
  bool raw;
} split_values;

typedef struct {
  int64_t count;
  int64_t first_slot; /* lane j of slice s has the slot first_slot + 32 s + j */
  uint32_t width;     /* of a panel; also the index that pads a short piece */
  int64_t *start;     /* count + 1 offsets, in steps */
  int32_t *panel;
  void *index; /* within the panel */
  split_values values;
} slice_set;

/* Slices of one panel, for one block. */
typedef struct {
  int32_t panel, first, last;
} panel_job;

typedef struct {
  int64_t count;
  int64_t *position; /* count + 1 of them; the last is the length of what was searched */
} position_list;

typedef struct {
  int64_t outputs, inputs;
  slice_set panels, scattered;

  int blocks;
  int32_t *first_job; /* blocks + 1 */
  panel_job *jobs;

  int64_t slots;
  uint32_t *slot_start; /* outputs + 1 offsets into slot_list */
  uint32_t *slot_list;
  position_list warp_outputs, block_outputs;
} sparse_layout;

/* One pass of a product: out = times * scale * (A in) + kept * out, where scale.data may be NULL. */
typedef struct {
  column_set columns;
  vectors in, out, scale;
  bool squared; /* use the squares of A's entries */
  double times, kept;
} product_pass;

/* The rest serve while a layout is built. */

typedef struct {
  int64_t rows, entries; /* without the bias */
  int64_t *start;
  int32_t *column;
} device_rows;

/* Entries as keys of output << 32 | input, with values unless all are 1. */
typedef struct {
  int64_t count;
  uint64_t *key;
  double *value;
} entry_list;

/* A bit for each of `count` items, and for each word of bits the number set before it. */
typedef struct {
  int64_t count;
  uint32_t *bits;
  int64_t *before;
} mark_set;

/* The pieces of an entry list. A sort key is the panel, then PIECE_LENGTH_BITS that put the longest first. */
typedef struct {
  position_list heads;
  uint32_t *output, *slot;           /* in the order of the entries */
  uint32_t *sort_key, *sorted_piece; /* in the order of the slices */
  int64_t panels;
  uint32_t *panel_first_piece, *panel_first_slice; /* panels + 1 */
  uint32_t *output_first_piece;                    /* outputs + 1 */
} piece_table;

#endif
