/* Building a dense matrix on the card, and multiplying by it. */
#ifndef TREADLE_BACKEND_CUDA_DENSE_H
#define TREADLE_BACKEND_CUDA_DENSE_H

#include "backend/cuda/matrix.h"

/* Whether so many entries would fill `share` of the cells that the layout stores, padding included. */
bool dense_is_filled(const matrix *x, int64_t entries, double share);

/* Takes the entries of X'. Those that share a cell are adjacent, and add up. */
treadle_status dense_from_entries(builder *b, entry_list transposed, gpu_matrix *x);
/* Takes a dense format, from the host or the card. */
treadle_status dense_from_cells(builder *b, const treadle_matrix_arrays *arrays, gpu_matrix *x);

treadle_status dense_reserve_one_column(gpu_matrix *x);
treadle_status dense_pass(gpu_matrix *x, bool transposed, const product_pass *pass);

/* Whether dense_normal() takes this pass, which it runs as X' diag(middle) X in one reading of X. */
bool dense_reads_once(const gpu_matrix *x, const product_pass *pass);
treadle_status dense_normal(gpu_matrix *x, vectors middle, const product_pass *pass);

#endif
