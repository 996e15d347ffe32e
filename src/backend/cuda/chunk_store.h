/* Cuts rows into the chunks of chunk_layout.h, and packs them in pinned memory. */
#ifndef TREADLE_BACKEND_CUDA_CHUNK_STORE_H
#define TREADLE_BACKEND_CUDA_CHUNK_STORE_H

#include "backend/cuda/chunk_layout.h"
#include "backend/cuda/link.h"

/* What all chunks of a matrix have in common. */
typedef struct {
  int64_t most_rows, most_entries; /* no row is longer than the second */
  int64_t usual_entries;
  int index_bytes;
  bool has_values, raw;
} chunk_format;

typedef struct {
  int64_t first_row, rows, entries;
  int64_t offset; /* in the store's memory */
} chunk_record;

/* Start from {0}. Rows without entries may be in no chunk. */
typedef struct {
  chunk_record *chunk;
  int64_t count, entries;
  pinned_memory memory;
} chunk_store;

/* That a product of this type reads: for each entry, and of a whole chunk. */
int chunk_entry_bytes(const chunk_format *format, number_type type);
int64_t chunk_bytes(const chunk_format *format, const chunk_record *chunk, number_type type);

/* The arrays of a chunk that begins at `memory`. */
chunk_layout chunk_at(const chunk_format *format, const chunk_record *chunk, char *memory);

/* Packs the rows from `first_row` on, with `place` as the number of each column. After a failure too, release it. */
treadle_status chunk_store_fill(treadle_context *context, const matrix_source *source, const int32_t *place,
                                const chunk_format *format, int64_t first_row, chunk_store *store);
void chunk_store_release(chunk_store *store);

#endif
