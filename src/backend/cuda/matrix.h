/* The GPU's prepared matrix, and the steps that build it. */
#ifndef TREADLE_BACKEND_CUDA_MATRIX_H
#define TREADLE_BACKEND_CUDA_MATRIX_H

#include "backend/cuda/dense_layout.h"
#include "backend/cuda/launch.h"
#include "backend/cuda/link.h"

typedef struct {
  matrix base;
  gpu_pool pool;
  dense_layout dense;
  sparse_layout plain, transposed;
  gpu_buffer partial, packed, bins, between; /* what products work in */
  number_type between_type;
} gpu_matrix;

treadle_status gpu_prepare(backend *self, const matrix_source *source, matrix **x);
/* Of some rows alone. `place`, on the card, has the number in `whole` of each of the source's columns. */
treadle_status gpu_prepare_part(const matrix *whole, const matrix_source *source, row_range rows, const uint32_t *place,
                                gpu_matrix **x);
treadle_status gpu_prepare_arrays(backend *self, const treadle_matrix_arrays *arrays, matrix **x);
void gpu_describe_matrix(const matrix *x, treadle_matrix_info *info);
void gpu_discard(matrix *x);
treadle_status gpu_multiply(matrix *x, const product *job);
/* Takes what a sparse matrix's products work in, which the first of them would otherwise do. */
treadle_status sparse_reserve(gpu_matrix *x, number_type type, int columns);
/* Likewise for any product of a data set's matrix with the first column of its vectors. */
treadle_status gpu_reserve_one_column(gpu_matrix *x);

/* What every step of a build needs. */
typedef struct {
  gpu_link *gpu;
  gpu_pool *kept;   /* the matrix's */
  gpu_pool scratch; /* released when the build ends, however it ends */
  gpu_buffer work;  /* CUB's */
  gpu_buffer mark_bits, mark_counts;
  bool raw, floats;   /* how values are kept: see split_values */
  bool one_precision; /* the matrix will multiply only floats, or only doubles */
} builder;

/* The size of an input in shared memory. A matrix that serves both precisions has panels that suit floats. */
static inline int64_t input_bytes(const builder *b) {
  return b->one_precision && !b->floats ? sizeof(double) : sizeof(float);
}

/* Makes an empty matrix and starts its build, which will be of about so many entries. Whatever follows, end it. */
treadle_status build_begin(backend *owner, int64_t entries, bool one_precision, builder *b, gpu_matrix **x);
treadle_status build_end(builder *b, treadle_status status);

treadle_status scratch_zeroed_bytes(builder *b, int64_t bytes, void **memory);
#define SCRATCH_ZEROS(b, pointer, count)                                                                               \
  scratch_zeroed_bytes(b, (count) * (int64_t)sizeof *(pointer), (void **)&(pointer))

/* A list's keys and values share one array of scratch memory. */
treadle_status entries_take(builder *b, int64_t count, bool values, entry_list *entries);
void entries_release(builder *b, entry_list entries);

/* Checks a sparse format whose arrays are on the card, as is `room`, which holds zeros. */
treadle_status check_card_arrays(gpu_link *gpu, treadle_matrix_arrays arrays, arrays_verdict *room,
                                 arrays_verdict *verdict);

/* The outputs or the inputs of some entries, from the fullest to the emptiest. */
typedef struct {
  int64_t lines;
  uint32_t *order; /* in scratch memory */
  ranking_totals totals;
} ranking;

treadle_status rank_lines(builder *b, entry_list entries, key_half half, int64_t lines, int64_t fullest,
                          ranking *ranked);
/* Gives the entries their new numbers. `place` is the inverse of the order, and comes from `pool`. */
treadle_status renumber_lines(builder *b, entry_list entries, key_half half, const ranking *ranked, gpu_pool *pool,
                              uint32_t **place);

/* Renumbers the layout's inputs if that pays. `order` then undoes it, and is otherwise NULL. */
treadle_status consider_renumbering(builder *b, entry_list entries, sparse_layout *layout, uint32_t **order);

typedef enum { IN_NO_ORDER, IN_INPUT_ORDER, IN_KEY_ORDER } entry_order;

/* Lays out both copies of a matrix, whose `outputs` and `inputs` have been set. The entries are keyed for the first. */
treadle_status build_sparse_pair(builder *b, entry_list entries, entry_order order, sparse_layout *first,
                                 sparse_layout *second);

/* Whether `count` scattered entries can go through bins. Planning them writes `key`, as launch_plan_bins() does. */
bool bins_fit(const builder *b, const sparse_layout *layout, int64_t count);
treadle_status plan_bins(builder *b, entry_list scattered, uint64_t *key, sparse_layout *layout);

/* Fills the layout's two sets, whose inputs and widths have been set, from lists that are in order of output and panel.
 */
treadle_status build_slices(builder *b, entry_list in_panels, entry_list scattered, sparse_layout *layout);

/* Shares slices of panels among the multiprocessors. */
treadle_status schedule_panels(builder *b, slice_set *slices);

/* Sorts by key. The two lists may trade buffers. */
treadle_status sort_entries(builder *b, entry_list *entries, entry_list *spare, entry_order order, int64_t outputs,
                            int64_t inputs);

/* Brings the entries that share a cell together, by sorting them. */
treadle_status gather_repeats(builder *b, entry_list *entries, int64_t outputs, int64_t inputs);

/* Sorts by keys below `bound`. The arrays are in scratch memory, and may be replaced. */
treadle_status sort_pairs(builder *b, uint32_t **key, uint32_t **value, int64_t count, int64_t bound);

/* Replaces `count` numbers, and one more after them, with the sums of those before. */
treadle_status prefix_sums(builder *b, int64_t *numbers, int64_t count, int64_t *total);

/* Room to mark `count` items, valid until the next call. Once they are marked, count them or list them. */
treadle_status marks_reserve(builder *b, int64_t count, mark_set *marks);
treadle_status marks_count(builder *b, mark_set marks, int64_t *marked);
treadle_status marks_list(builder *b, mark_set marks, gpu_pool *pool, position_list *list);

treadle_status values_take(builder *b, int64_t count, split_values *values);

#endif
