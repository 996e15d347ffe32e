/* A dense matrix on the card, and the launchers of its kernels. */
#ifndef TREADLE_BACKEND_CUDA_DENSE_LAYOUT_H
#define TREADLE_BACKEND_CUDA_DENSE_LAYOUT_H

#include "backend/cuda/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stored by columns, each padded with zeros to `pitch`. */
typedef struct {
  int64_t rows, columns, pitch;
  split_values values;
} dense_layout;

cudaError_t launch_fill_dense(cudaStream_t stream, entry_list transposed, dense_layout dense);

/* dense_product.cu. The sums are made in `parts` parts, and `partial` holds that many for each output and column. */
enum { DENSE_THREAD_ROWS = 4, DENSE_WARP_COLUMNS = 4 };
static inline int64_t dense_part_threads(const dense_layout *layout, bool transposed) {
  return transposed ? divide_up(layout->columns, DENSE_WARP_COLUMNS) * WARP : layout->pitch / DENSE_THREAD_ROWS;
}
cudaError_t launch_dense_product(cudaStream_t stream, const dense_layout *layout, bool transposed,
                                 const product_pass *pass, int parts, void *partial);

#ifdef __cplusplus
}
#endif

#endif
