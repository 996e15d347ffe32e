/* The GPU's prepared matrix, and the steps that build it. */
#ifndef TREADLE_BACKEND_CUDA_MATRIX_H
#define TREADLE_BACKEND_CUDA_MATRIX_H

#include "backend/cuda/dense_layout.h"
#include "backend/cuda/link.h"

typedef struct {
  matrix base;
  gpu_pool pool;
  dense_layout dense;
  sparse_layout plain, transposed;
  gpu_buffer partial, packed, between; /* what products work in */
  number_type between_type;
} gpu_matrix;

treadle_status gpu_prepare(backend *self, const matrix_source *source, matrix **x);
void gpu_discard(matrix *x);
treadle_status gpu_multiply(matrix *x, const product *job);

/* What every step of a build needs. */
typedef struct {
  gpu_link *gpu;
  gpu_pool *kept;   /* the matrix's */
  gpu_pool scratch; /* released when the build ends, however it ends */
  gpu_buffer work;  /* CUB's */
  gpu_buffer mark_bits, mark_counts;
  bool raw, floats; /* how values are kept: see split_values */
} builder;

/* Lays out entries that are sorted by key. They are first copied to `spare`; if `spent`, they are then released. */
treadle_status build_sparse_layout(builder *b, entry_list sorted, entry_list spare, bool spent, sparse_layout *layout);

/* Shares the layout's panel slices among the multiprocessors. */
treadle_status schedule_panels(builder *b, sparse_layout *layout);

/* Sorts by output; `outputs` bounds them. The two lists may trade buffers. */
treadle_status sort_entries(builder *b, entry_list *entries, entry_list *spare, int64_t outputs);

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
