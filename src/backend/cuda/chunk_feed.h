/* Multiplies by a store of chunks. One is copied into a window on the card while the one before is worked on. */
#ifndef TREADLE_BACKEND_CUDA_CHUNK_FEED_H
#define TREADLE_BACKEND_CUDA_CHUNK_FEED_H

#include "backend/cuda/chunk_store.h"

enum { WINDOWS = 2 };

typedef struct {
  char *memory;
  cudaEvent_t filled, vacated;
} chunk_window;

typedef struct {
  gpu_pool pool;
  chunk_format format;
  int64_t columns;
  cudaStream_t copying;
  chunk_window window[WINDOWS];

  /* The unpacked entries, and the room to sort them by column. An entry's tag leads to its row and value: it is the row
   * itself if there are no values, and otherwise the entry's number. */
  uint32_t *row, *column[2], *tag[2];
  void *sort_work;
  size_t sort_bytes;
  carried_terms carried;
  void *between; /* DXv */
} chunk_feed;

/* Chunks that suit a source with so many columns in use, and whose feed takes about `bytes`, or less. */
chunk_format chunk_format_within(const matrix_source *source, int64_t columns, int64_t bytes);

/* Roughly what a feed takes on the card. */
int64_t chunk_feed_bytes(const chunk_format *format);

/* After a failure too, close it. */
treadle_status chunk_feed_open(gpu_link *gpu, const chunk_format *format, int64_t columns, chunk_feed *feed);

/* Waits until its copies are done. It may be {0}. */
void chunk_feed_close(chunk_feed *feed);

/* Adds the chunks' share of a product to what the output holds. */
treadle_status chunk_feed_multiply(const chunk_feed *feed, const chunk_store *store, const product *job);

/* Estimates X'DXv, for each entry. */
double chunk_feed_seconds(const gpu_link *gpu, const chunk_format *format, number_type type, int width);

#endif
