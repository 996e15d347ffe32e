/* The launchers of all kernels, by the .cu file that holds them. None waits for its kernel. */
#ifndef TREADLE_BACKEND_CUDA_LAUNCH_H
#define TREADLE_BACKEND_CUDA_LAUNCH_H

#include "backend/arrays.h"
#include "backend/cuda/layout.h"
#include "backend/planes.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* sort.cu. As in CUB, a call without `work` only sets `work_bytes`. Sorts are stable and may swap their buffers. */
static inline int bits_for(int64_t bound) { return bound <= 2 ? 1 : 64 - __builtin_clzll((uint64_t)bound - 1); }
cudaError_t launch_sort_entries(cudaStream_t stream, void *work, size_t *work_bytes, entry_list *entries,
                                entry_list *spare, key_half half, int bits);
cudaError_t launch_sort_pairs(cudaStream_t stream, void *work, size_t *work_bytes, uint32_t *key[2], uint32_t *value[2],
                              int64_t count, int bits);
cudaError_t launch_prefix_sums(cudaStream_t stream, void *work, size_t *work_bytes, int64_t *numbers, int64_t count);

/* entries.cu */
typedef struct {
  uint32_t unsound, not_all_ones, unsorted;
} arrays_verdict;
cudaError_t launch_fill(cudaStream_t stream, double *to, int64_t count, double value);
cudaError_t launch_check_arrays(cudaStream_t stream, const treadle_matrix_arrays *arrays, arrays_verdict *verdict);
/* A key's output is the line of a compressed format, or the row of COO. */
cudaError_t launch_list_arrays(cudaStream_t stream, const treadle_matrix_arrays *arrays, entry_list entries,
                               arrays_verdict *verdict);
/* Lists X'. `bias_column` is negative if there is none. Otherwise its entries, one a row, follow the others. */
cudaError_t launch_list_rows(cudaStream_t stream, device_rows rows, int64_t bias_column, uint64_t *key);
cudaError_t launch_swap_key_halves(cudaStream_t stream, entry_list entries);

/* card_data.cu. The arrays' indices are sound. Magnitudes are kept as their bits, whose order puts NaN last. */
typedef struct {
  unsigned long long largest, smallest; /* of those above 0 */
  unsigned long long row_of_largest;    /* the first that has it */
  unsigned long long longest_row;       /* the greatest of the rows' totals of shares */
  uint32_t not_all_ones;
} value_survey;
/* An entry's share is its magnitude over the largest, squared in a dense matrix, in whole units and rounded up. */
#define UNITS_IN_LARGEST 0x1p24
/* `row_totals` has a 0 for each row. */
cudaError_t launch_survey_values(cudaStream_t stream, const treadle_matrix_arrays *arrays,
                                 unsigned long long *row_totals, value_survey *survey);
/* As launch_list_rows(), with the values. */
cudaError_t launch_list_cells(cudaStream_t stream, const treadle_matrix_arrays *arrays, int64_t bias_column,
                              entry_list entries);

/* ranking.cu */
#define EMPTY_FULLNESS_KEY 0x80000000U
typedef struct {
  int64_t used;                       /* the lines that have entries */
  unsigned long long fullest_entries; /* in the first `fullest` lines */
} ranking_totals;
cudaError_t launch_count_lines(cudaStream_t stream, int blocks, entry_list entries, key_half half, uint32_t *count,
                               int64_t lines);
cudaError_t launch_fullness_keys(cudaStream_t stream, uint32_t *count, uint32_t *line, int64_t lines);
cudaError_t launch_total_ranking(cudaStream_t stream, const uint32_t *sorted_keys, int64_t lines, int64_t fullest,
                                 ranking_totals *totals);
cudaError_t launch_invert(cudaStream_t stream, const uint32_t *order, uint32_t *place, int64_t count);
cudaError_t launch_renumber(cudaStream_t stream, entry_list entries, key_half half, const uint32_t *place);

/* survey.cu. The entries are sorted, and each total starts at 0. */
cudaError_t launch_find_outputs(cudaStream_t stream, entry_list entries, int64_t outputs, int64_t *start,
                                unsigned long long *longest);
/* Of `samples` entries, counts those whose input is close to that of the same entry of the next output. */
cudaError_t launch_count_banded(cudaStream_t stream, entry_list entries, int samples, unsigned long long *banded);

/* marks.cu. Marking leaves each word's own count in `before`, to be summed. */
cudaError_t launch_mark_panel_entries(cudaStream_t stream, mark_set marks, const uint64_t *key, uint32_t width,
                                      int shortest);
cudaError_t launch_mark_piece_heads(cudaStream_t stream, mark_set marks, const uint64_t *key, uint32_t width, int cut);
cudaError_t launch_mark_sizes(cudaStream_t stream, mark_set marks, const uint32_t *start, uint32_t above,
                              uint32_t up_to);
cudaError_t launch_list_marked(cudaStream_t stream, mark_set marks, position_list list);
cudaError_t launch_marked_first(cudaStream_t stream, mark_set marks, int64_t marked, entry_list from, entry_list to);

/* slices.cu */
/* first[g] is where sorted >> shift reaches g, for g from 0 to `groups`. */
cudaError_t launch_find_groups(cudaStream_t stream, const uint32_t *sorted, int64_t count, int shift, int64_t groups,
                               uint32_t *first);
cudaError_t launch_describe_pieces(cudaStream_t stream, entry_list entries, piece_table pieces, uint32_t width);
cudaError_t launch_measure_slices(cudaStream_t stream, piece_table pieces, slice_set slices);
cudaError_t launch_fill_slices(cudaStream_t stream, entry_list entries, piece_table pieces, slice_set slices);
cudaError_t launch_mark_summed_outputs(cudaStream_t stream, mark_set marks, piece_tables pieces);
cudaError_t launch_route_pieces(cudaStream_t stream, mark_set summed, piece_tables pieces, sparse_layout layout);

/* bins.cu. A part is what one bin takes from one panel, and parts are numbered by panel, then bin. */
typedef struct {
  entry_list entries;
  uint32_t width;
  int64_t bin_entries; /* in every bin but the last */
  int sector_numbers;
  int64_t *part_start; /* in sectors; counting leaves each part's own, to be summed */
} bin_parts;
cudaError_t launch_count_parts(cudaStream_t stream, bin_parts parts, bin_plan plan);
/* Writes the keys, which may be the entries' own, with places among the bins for inputs. */
cudaError_t launch_plan_bins(cudaStream_t stream, bin_parts parts, bin_plan plan, uint64_t *key);

/* sparse_product.cu. With w = packed_width(columns), `slots` holds w numbers a slot, and `packed` w an input.
 * A layout with bins takes one column. */
typedef struct {
  void *packed, *slots, *bins;
} product_room;
static inline bool is_packed(const sparse_layout *layout, int columns) { return columns > 1 || layout->input_place; }
cudaError_t launch_sparse_product(cudaStream_t stream, const sparse_layout *layout, const product_pass *pass,
                                  product_room room);

/* csr.cu */
cudaError_t launch_fill_csr(cudaStream_t stream, entry_list entries, plain_rows csr);
cudaError_t launch_csr_product(cudaStream_t stream, const sparse_layout *layout, const product_pass *pass);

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
