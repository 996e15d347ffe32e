/* A dense matrix on the card, and the launchers of its kernels.
 *
 * Four neighbouring cells of a column make a quad, which is one load. A tile is `depth` quads of every column, and
 * tiles follow each other in memory, so that whoever reads a stretch of it has whole rows:
 *
 *   tile 0:  | column 0: quad 0 .. depth - 1 | column 1: quad 0 .. depth - 1 | ... |     tile 1:  | ...
 *
 * A tile is as deep as a warp can hold in its registers. One that is too wide for that has a depth of 1.
 * A cell without an entry, in the padding or not, holds -0 and takes no part in a sum. An entry of -0 is stored as 0.
 */
#ifndef TREADLE_BACKEND_CUDA_DENSE_LAYOUT_H
#define TREADLE_BACKEND_CUDA_DENSE_LAYOUT_H

#include "backend/backend.h"
#include "backend/cuda/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  QUAD = 4,
  THREAD_QUADS = 8, /* of a tile, in one thread's registers: half of all it has when a multiprocessor is full */
  WARP_QUADS = WARP * THREAD_QUADS
};

typedef struct {
  int64_t rows, columns, tiles;
  int depth; /* a power of two, up to WARP */
  split_values values;
} dense_layout;

PORTABLE int64_t tile_quads(const dense_layout *x) { return x->columns * x->depth; }

/* Part of a caller's dense array: `lines` rows or columns, and `places` cells of each. */
typedef struct {
  const void *values; /* on the card, from the window's first cell */
  number_type type;
  bool by_rows;
  int64_t stride, first_line, lines, first_place, places;
} cell_window;

/* dense_fill.cu. Clearing leaves every cell without an entry. */
cudaError_t launch_clear_dense(cudaStream_t stream, dense_layout x);
cudaError_t launch_place_entries(cudaStream_t stream, entry_list transposed, dense_layout x);
cudaError_t launch_place_cells(cudaStream_t stream, cell_window window, dense_layout x);

/* To fill the card, the direction that is summed is cut into parts, whose sums a second kernel adds in order:
 *
 *   | part 0: the pass's first column, its second, ... | part 1: ... |      each `outputs` long
 *
 * With one part, `sums` is NULL and the first kernel writes the result. */
typedef struct {
  int64_t outputs;
  int parts;
  void *sums;
} partial_sums;

/* dense_tiles.cu: one column, where a block can hold a tile. `middle` serves PRODUCT_NORMAL. */
PORTABLE int64_t tile_threads(const dense_layout *x) {
  return WARP * greatest(1, divide_up(tile_quads(x), WARP_QUADS));
}
/* That a multiprocessor has registers for. With more, X'DXv in float spills, and takes up to a quarter longer. */
#define MOST_TILE_THREADS(number_bytes, kind) ((number_bytes) == 8 ? 512 : (kind) == PRODUCT_NORMAL ? 768 : 1024)
cudaError_t launch_tile_product(cudaStream_t stream, const dense_layout *x, product_kind kind, const product_pass *pass,
                                vectors middle, int blocks, partial_sums partial);

/* dense_product.cu: any number of columns, and any width. A part has `threads` threads, each with `steps` to take if
 * it is the only part. */
typedef struct {
  int64_t threads, steps;
} part_shape;
part_shape dense_part_shape(const dense_layout *x, bool transposed);
cudaError_t launch_dense_product(cudaStream_t stream, const dense_layout *x, bool transposed, const product_pass *pass,
                                 partial_sums partial);
cudaError_t launch_add_parts(cudaStream_t stream, const product_pass *pass, partial_sums partial);

#ifdef __cplusplus
}
#endif

#endif
