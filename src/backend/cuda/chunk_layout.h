/* The rows that a card has no room for wait on the host, in chunks. The bus bounds their products, so a chunk is
 * stored once, by rows, in few bytes, and the card sorts it by column each time that it needs X'.
 *
 *   | start: rows + 1 offsets | index: 1 to 4 bytes an entry | high halves | low halves |
 *
 * A product in float leaves the low halves behind, and a matrix of ones has neither half. */
#ifndef TREADLE_BACKEND_CUDA_CHUNK_LAYOUT_H
#define TREADLE_BACKEND_CUDA_CHUNK_LAYOUT_H

#include "backend/cuda/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* On the host, or in a window on the card. */
typedef struct {
  int64_t rows, entries;
  uint32_t *start;
  int index_bytes;
  uint8_t *index; /* of the column, from its lowest byte */
  split_values values;
} chunk_layout;

/* Lists each entry's row and column and, unless `number` is NULL, its own number. */
cudaError_t launch_unpack_chunk(cudaStream_t stream, chunk_layout chunk, uint32_t *row, uint32_t *column,
                                uint32_t *number);

/* The terms of a product, in order of their outputs. Each is an entry's value times that entry's input. */
typedef struct {
  int64_t count;
  const uint32_t *output;
  const uint32_t *entry; /* of each term; NULL if that is the term's own number */
  const uint32_t *input; /* of each entry; likewise */
  split_values values;
} term_list;

/* A warp sums a stretch of so many terms. Each stretch but the last leaves a term for a further pass. */
enum { STRETCH_TERMS = 256 };

/* The terms that are left: their outputs, and a column of sums for each column of the pass. */
typedef struct {
  uint32_t *output;
  vectors sums;
} carried_terms;

/* Of all passes together. */
PORTABLE int64_t most_carried_terms(int64_t terms) { return terms / (STRETCH_TERMS - 1); }

/* Adds the terms to what the pass's outputs hold, so `kept` is 1. */
cudaError_t launch_add_terms(cudaStream_t stream, term_list terms, product_pass pass, carried_terms carried);

#ifdef __cplusplus
}
#endif

#endif
