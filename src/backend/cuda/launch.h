/* The launchers of all kernels, by the .cu file that holds them. None waits for its kernel. */
#ifndef TREADLE_BACKEND_CUDA_LAUNCH_H
#define TREADLE_BACKEND_CUDA_LAUNCH_H

#include "backend/cuda/layout.h"
#include "backend/planes.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* sort.cu. As in CUB, a call without `work` only sets `work_bytes`. Sorts are stable and may swap their buffers. */
cudaError_t launch_sort_entries(cudaStream_t stream, void *work, size_t *work_bytes, entry_list *entries,
                                entry_list *spare, int output_bits);
cudaError_t launch_sort_pairs(cudaStream_t stream, void *work, size_t *work_bytes, uint32_t *key[2], uint32_t *value[2],
                              int64_t count, int bits);
cudaError_t launch_prefix_sums(cudaStream_t stream, void *work, size_t *work_bytes, int64_t *numbers, int64_t count);

/* columns.cu */
#define EMPTY_COLUMN_KEY 0x80000000U
cudaError_t launch_fill(cudaStream_t stream, double *to, int64_t count, double value);
cudaError_t launch_count_columns(cudaStream_t stream, int blocks, device_rows rows, uint32_t *count, int64_t columns);
cudaError_t launch_fullness_keys(cudaStream_t stream, uint32_t *count, uint32_t *column, int64_t columns);
cudaError_t launch_invert(cudaStream_t stream, const uint32_t *order, uint32_t *place, int64_t count);
/* `bias_column` is negative if there is none. Otherwise its values, one a row, follow the others. */
cudaError_t launch_transposed_keys(cudaStream_t stream, device_rows rows, const uint32_t *place, int64_t bias_column,
                                   uint64_t *key);

/* marks.cu. Marking leaves each word's own count in `before`, to be summed. */
cudaError_t launch_mark_panel_entries(cudaStream_t stream, mark_set marks, const uint64_t *key, uint32_t width,
                                      int shortest);
cudaError_t launch_mark_piece_heads(cudaStream_t stream, mark_set marks, const uint64_t *key, uint32_t width, int cut);
cudaError_t launch_mark_sizes(cudaStream_t stream, mark_set marks, const uint32_t *start, uint32_t above,
                              uint32_t up_to);
cudaError_t launch_list_marked(cudaStream_t stream, mark_set marks, position_list list);
cudaError_t launch_marked_first(cudaStream_t stream, mark_set marks, int64_t marked, entry_list from, entry_list to);

/* slices.cu */
cudaError_t launch_swap_key_halves(cudaStream_t stream, entry_list entries);
/* first[g] is where sorted >> shift reaches g, for g from 0 to `groups`. */
cudaError_t launch_find_groups(cudaStream_t stream, const uint32_t *sorted, int64_t count, int shift, int64_t groups,
                               uint32_t *first);
cudaError_t launch_describe_pieces(cudaStream_t stream, entry_list entries, piece_table pieces, uint32_t width);
cudaError_t launch_measure_slices(cudaStream_t stream, piece_table pieces, slice_set slices);
cudaError_t launch_fill_slices(cudaStream_t stream, entry_list entries, piece_table pieces, slice_set slices);
cudaError_t launch_list_slots(cudaStream_t stream, piece_table first, piece_table second, sparse_layout layout);

/* sparse_product.cu. With w = packed_width(columns), `slots` holds w numbers a slot, and `packed` w an input. */
cudaError_t launch_sparse_product(cudaStream_t stream, const sparse_layout *layout, const product_pass *pass,
                                  void *packed, void *slots);

/* sweep.cu */
enum { MOST_SWEEP_BLOCKS = 1024 };
cudaError_t launch_sweep(cudaStream_t stream, int multiprocessors, const sweep *job, sweep_sums *partial);
/* Its parts, for a first pass that is compiled at run time: the blocks that each column gets, and the second pass. */
int sweep_blocks(int multiprocessors, const sweep *job);
cudaError_t launch_sweep_totals(cudaStream_t stream, const sweep *job, const sweep_sums *partial, int blocks);
/* Fails if this build has no code for the current card. */
cudaError_t load_a_kernel(void);

/* planes.cu */
cudaError_t launch_add_plane(cudaStream_t stream, int multiprocessors, const plane_job *job, sweep_sums *partial);

/* score.cu */
typedef struct {
  const double *weights;
  int64_t features;
  int columns;
  double bias;
} device_model;
cudaError_t launch_score(cudaStream_t stream, device_model model, device_rows rows, const double *value,
                         double *scores);

#ifdef __cplusplus
}
#endif

#endif
