/* The layouts of a matrix on the card, as plain structs that kernels take by value.
 *
 * A sparse matrix is stored twice, for X and for X', and each copy computes `outputs` sums from a vector of `inputs`.
 * The inputs are cut into panels, whose part of the vector fits in shared memory. An output's entries are cut into
 * pieces, each summed by one thread. An output's only piece is stored straight to it. Other pieces go to slots of their
 * own, and a second pass adds each output's slots in a fixed order.
 *
 *                  panel 0            panel 1      panel 2
 *   output i   | a a a a a a b b b | c c c c c | r     r     |    a, b, c: panel pieces, with 16-bit indices
 *                                                                 r: too few for a panel; one piece, 32-bit indices
 *
 * Pieces are sorted by panel and length, and interleaved 32 at a time into slices, so a warp reads whole lines:
 *
 *   slice:  | step 0: lane 0, lane 1, ... lane 31 | step 1: ... |     a lane's step is PANEL_STEP entries, or 1
 *
 * Where the input is too long for the cache, the scattered entries are binned instead. A first kernel copies the input
 * of each into its bin, a panel of inputs at a time, and the bins then serve as panels:
 *
 *   bins:   | bin 0: from panel 0, from panel 1, ... | bin 1: ... |      each part is whole sectors */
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
  PIECE_LENGTH_BITS = 8,
  SECTOR_BYTES = 32,
  MOST_BINNED_PANELS = 4096,
  WINDOW_BITS = 15 /* scattered pieces are sorted within windows of outputs, whose stores then share the cache */
};

/* What a lane does with its sum, when that is not to store it to the output of this number. */
enum { TO_NOWHERE = -1, TO_SLOT = -2 };

/* The scattered pieces are treated as one panel that is wider than any matrix. */
#define WHOLE_WIDTH 0x80000000U

PORTABLE int step_entries(uint32_t width) { return width == WHOLE_WIDTH ? 1 : PANEL_STEP; }

/* The halves of values.h; NULL when every value is 1. A matrix of floats has no `low`, and one of doubles is raw. */
typedef struct {
  float *high;
  int32_t *low;
  bool raw;
} split_values;

/* Slices of one panel, for one block. */
typedef struct {
  int32_t panel, first, last;
} panel_job;

typedef struct {
  int64_t count, inputs;
  int64_t first_slot; /* lane j of slice s has the slot first_slot + 32 s + j */
  uint32_t width;     /* of a panel; also the index that pads a short piece */
  int64_t *start;     /* count + 1 offsets, in steps */
  int32_t *panel;     /* or window */
  void *index;        /* within the panel */
  split_values values;
  int32_t *destination; /* for each lane of each slice; NULL if all go to their slots */

  /* Unless the width is whole: */
  int tile_bytes; /* of a panel, in shared memory */
  int blocks;
  int32_t *first_job; /* blocks + 1 */
  panel_job *jobs;
} slice_set;

/* How the bins are filled: by sectors, in order of the input's panel. */
typedef struct {
  int64_t panels, bins; /* no bins, if the layout has none */
  int blocks;
  int64_t *first_sector; /* panels + 1 */
  uint16_t *index;       /* within the panel, for each number of each sector */
  uint32_t *target;      /* for each sector, its place among the bins' */
} bin_plan;

typedef struct {
  int64_t count;
  int64_t *position; /* count + 1 of them; the last is the length of what was searched */
} position_list;

/* The outputs that the second pass writes: those with no piece, or with pieces that went to slots. */
typedef struct {
  int64_t count;
  uint32_t *output;
  uint32_t *slot_start; /* count + 1 offsets into slot_list */
  uint32_t *slot_list;
  position_list for_warps, for_blocks;
} slot_sums;

/* Compressed sparse rows, for a matrix so small that launching kernels takes longer than running them. */
typedef struct {
  int64_t *start; /* outputs + 1; NULL if the layout is not this */
  uint32_t *index;
  split_values values;
  int team; /* the threads that share an output: a power of two, up to a warp */
} plain_rows;

typedef struct {
  int64_t outputs, inputs;
  /* Where inputs are renumbered, a first pass moves each of the caller's to its place, if that is below `inputs`. */
  int64_t given_inputs;
  uint32_t *input_place;

  plain_rows csr;
  slice_set panels, scattered;
  bin_plan binned;

  int64_t slots;
  slot_sums sums;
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
  void *value;
  number_type type;
} entry_list;

PORTABLE double entry_value(const entry_list *entries, int64_t k) {
  return entries->type == FLOAT64 ? ((const double *)entries->value)[k] : ((const float *)entries->value)[k];
}

PORTABLE void set_entry_value(const entry_list *entries, int64_t k, double value) {
  if (entries->type == FLOAT64)
    ((double *)entries->value)[k] = value;
  else
    ((float *)entries->value)[k] = (float)value;
}

/* A half of such a key, by its shift. */
typedef enum { KEY_INPUT = 0, KEY_OUTPUT = 32 } key_half;

/* A bit for each of `count` items, and for each word of bits the number set before it. */
typedef struct {
  int64_t count;
  uint32_t *bits;
  int64_t *before;
} mark_set;

/* The pieces of an entry list. A sort key is the group, which is the panel or the window, and then PIECE_LENGTH_BITS
 * that put the longest first. */
typedef struct {
  position_list heads;
  uint32_t *output, *slot;           /* in the order of the entries */
  uint32_t *sort_key, *sorted_piece; /* in the order of the slices */
  int64_t groups;
  uint32_t *group_first_piece, *group_first_slice; /* groups + 1 */
  uint32_t *output_first_piece;                    /* outputs + 1 */
  bool may_be_direct;                              /* whether an output's only piece skips the second pass */
} piece_table;

typedef struct {
  piece_table panels, scattered;
} piece_tables;

#endif
