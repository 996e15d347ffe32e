#include "backend/cuda/chunk_feed.h"

#include <math.h>
#include <stdlib.h>

enum {
  MOST_CHUNK_ENTRIES = 1 << 23, /* larger chunks would save few launches */
  LEAST_CHUNK_ENTRIES = 1 << 10,
  LEAST_CHUNKS = 16, /* since nothing overlaps the first one's copy or the last one's work */
  ROW_SPREAD = 2,    /* a chunk may have so many times the rows of a usual one */
  ALIGNMENT = 256
};

static int64_t longest_row(const matrix_source *source) {
  const treadle_dataset *data = source->data;
  int64_t longest = 0;
  for (const row_block *block = data->blocks; block < data->blocks + data->block_count; block++)
    for (int64_t i = 0; i < block->rows; i++) longest = greatest(longest, block->start[i + 1] - block->start[i]);
  return longest + (source->bias >= 0);
}

chunk_format chunk_format_within(const matrix_source *source, int64_t columns, int64_t bytes) {
  enum { ROW_BYTES = WINDOWS * sizeof(uint32_t) + MOST_WIDTH * sizeof(double), SUNDRY_BYTES = 1 };
  chunk_format format = {
      .index_bytes = (int)divide_up(bits_for(columns), 8), .has_values = !source->all_ones, .raw = source->raw};
  double rows_an_entry = fmin(1, ROW_SPREAD * (double)source->data->rows / (double)greatest(1, source->entries));
  double entry_bytes = WINDOWS * chunk_entry_bytes(&format, FLOAT64) + (4 + format.has_values) * (int)sizeof(uint32_t) +
                       rows_an_entry * ROW_BYTES + SUNDRY_BYTES;
  int64_t useful = least(MOST_CHUNK_ENTRIES, source->entries / LEAST_CHUNKS);
  int64_t entries = greatest(LEAST_CHUNK_ENTRIES, least(useful, (int64_t)((double)bytes / entry_bytes)));
  format.usual_entries = entries;
  format.most_rows = (int64_t)ceil(rows_an_entry * (double)entries);
  format.most_entries = greatest(entries, longest_row(source));
  return format;
}

/* Gives the feed's arrays their places from `memory` on, unless that is NULL. Returns their bytes. */
static int64_t arrange(chunk_feed *feed, char *memory) {
  const chunk_format *format = &feed->format;
  const chunk_record largest = {.rows = format->most_rows, .entries = format->most_entries};
  int64_t window_bytes = chunk_bytes(format, &largest, FLOAT64),
          list_bytes = largest.entries * (int64_t)sizeof(uint32_t);
  int64_t carried = feed->carried.sums.stride = most_carried_terms(largest.entries), taken = 0;
  const int64_t block_bytes = MOST_WIDTH * sizeof(double);
  const struct {
    void *pointer;
    int64_t bytes;
  } arrays[] = {{&feed->window[0].memory, window_bytes},
                {&feed->window[1].memory, window_bytes},
                {&feed->row, format->has_values ? list_bytes : 0}, /* or else it is the array that follows */
                {&feed->tag[0], list_bytes},
                {&feed->tag[1], list_bytes},
                {&feed->column[0], list_bytes},
                {&feed->column[1], list_bytes},
                {&feed->sort_work, (int64_t)feed->sort_bytes},
                {&feed->carried.output, carried * (int64_t)sizeof(uint32_t)},
                {&feed->carried.sums.data, carried * block_bytes},
                {&feed->between, largest.rows * block_bytes}};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
    if (memory) *(void **)arrays[i].pointer = memory + taken;
    taken += round_up(arrays[i].bytes, ALIGNMENT);
  }
  return taken;
}

int64_t chunk_feed_bytes(const chunk_format *format) { return arrange(&(chunk_feed){.format = *format}, NULL); }

treadle_status chunk_feed_open(gpu_link *gpu, const chunk_format *format, int64_t columns, chunk_feed *feed) {
  *feed = (chunk_feed){.pool = {gpu}, .format = *format, .columns = columns};
  CUDA_TRY(gpu, launch_sort_pairs(gpu->stream, NULL, &feed->sort_bytes, feed->column, feed->tag, format->most_entries,
                                  bits_for(columns)));
  char *memory = NULL;
  TRY(POOL_TAKE(&feed->pool, memory, arrange(feed, NULL)));
  arrange(feed, memory);
  for (int w = 0; w < WINDOWS; w++) {
    CUDA_TRY(gpu, cudaEventCreateWithFlags(&feed->window[w].filled, cudaEventDisableTiming));
    CUDA_TRY(gpu, cudaEventCreateWithFlags(&feed->window[w].vacated, cudaEventDisableTiming));
  }
  return gpu_check(gpu, cudaStreamCreateWithFlags(&feed->copying, cudaStreamNonBlocking));
}

void chunk_feed_close(chunk_feed *feed) {
  if (feed->copying) {
    cudaStreamSynchronize(feed->copying);
    cudaStreamDestroy(feed->copying);
  }
  for (int w = 0; w < WINDOWS; w++) {
    if (feed->window[w].filled) cudaEventDestroy(feed->window[w].filled);
    if (feed->window[w].vacated) cudaEventDestroy(feed->window[w].vacated);
  }
  pool_release_all(&feed->pool);
  *feed = (chunk_feed){0};
}

static treadle_status add_terms(const chunk_feed *feed, term_list terms, product_pass pass) {
  carried_terms carried = feed->carried;
  carried.sums.type = pass.in.type;
  pass.times = pass.kept = 1;
  return gpu_check(feed->pool.gpu, launch_add_terms(feed->pool.gpu->stream, terms, pass, carried));
}

static treadle_status add_rows(const chunk_feed *feed, const chunk_layout *chunk, product_pass pass) {
  return add_terms(feed, (term_list){chunk->entries, feed->row, NULL, feed->column[0], chunk->values}, pass);
}

/* The sort is stable, so each column's terms keep the order of the rows. */
static treadle_status add_columns(const chunk_feed *feed, const chunk_layout *chunk, product_pass pass) {
  gpu_link *gpu = feed->pool.gpu;
  uint32_t *column[2] = {feed->column[0], feed->column[1]}, *tag[2] = {feed->tag[0], feed->tag[1]};
  size_t bytes = feed->sort_bytes;
  CUDA_TRY(gpu, launch_sort_pairs(gpu->stream, feed->sort_work, &bytes, column, tag, chunk->entries,
                                  bits_for(feed->columns)));
  term_list terms = {chunk->entries, column[0], .input = tag[0]};
  if (feed->format.has_values) terms.entry = tag[0], terms.input = feed->row, terms.values = chunk->values;
  return add_terms(feed, terms, pass);
}

/* The job's vectors start at the chunk's first row. */
static treadle_status multiply_chunk(const chunk_feed *feed, const chunk_layout *chunk, const product *job) {
  gpu_link *gpu = feed->pool.gpu;
  CUDA_TRY(gpu, launch_unpack_chunk(gpu->stream, *chunk, feed->row, feed->column[0],
                                    feed->format.has_values ? feed->tag[0] : NULL));
  product_pass pass = {job->columns, job->in, job->out, .squared = job->kind == PRODUCT_DIAGONAL};
  if (job->kind == PRODUCT_PLAIN) return add_rows(feed, chunk, pass);
  if (job->kind == PRODUCT_NORMAL) {
    pass.in = (vectors){feed->between, chunk->rows, job->in.type};
    size_t bytes = (size_t)(column_set_width(&job->columns) * chunk->rows) * number_bytes(job->in.type);
    CUDA_TRY(gpu, cudaMemsetAsync(feed->between, 0, bytes, gpu->stream));
    TRY(add_rows(feed, chunk, (product_pass){job->columns, job->in, pass.in, .scale = job->middle}));
  }
  return add_columns(feed, chunk, pass);
}

static treadle_status send_chunk(const chunk_feed *feed, const chunk_store *store, int64_t number, number_type type) {
  gpu_link *gpu = feed->pool.gpu;
  const chunk_window *window = &feed->window[number % WINDOWS];
  const chunk_record *chunk = &store->chunk[number];
  CUDA_TRY(gpu, cudaStreamWaitEvent(feed->copying, window->vacated, 0));
  CUDA_TRY(gpu,
           cudaMemcpyAsync(window->memory, store->memory.data + chunk->offset,
                           (size_t)chunk_bytes(&feed->format, chunk, type), cudaMemcpyHostToDevice, feed->copying));
  return gpu_check(gpu, cudaEventRecord(window->filled, feed->copying));
}

treadle_status chunk_feed_multiply(const chunk_feed *feed, const chunk_store *store, const product *job) {
  gpu_link *gpu = feed->pool.gpu;
  for (int64_t number = 0; number < store->count; number++) {
    const chunk_window *window = &feed->window[number % WINDOWS];
    const chunk_layout chunk = chunk_at(&feed->format, &store->chunk[number], window->memory);
    const product own = product_from_row(job, store->chunk[number].first_row);
    TRY(send_chunk(feed, store, number, job->in.type));
    CUDA_TRY(gpu, cudaStreamWaitEvent(gpu->stream, window->filled, 0));
    TRY(multiply_chunk(feed, &chunk, &own));
    CUDA_TRY(gpu, cudaEventRecord(window->vacated, gpu->stream));
  }
  return TREADLE_OK;
}

/* The bus is judged by the card's generation: PCIe 3 for Turing, 4 for Ampere and Ada, and 5 from Hopper on. */
static double bus_bytes_a_second(const gpu_link *gpu) {
  return gpu->architecture >= 90 ? 52e9 : gpu->architecture >= 80 ? 25e9 : 12e9;
}

/* On one multiprocessor, for an entry: to sort it by a byte of its column, and to add its two terms to a vector. */
#define SORT_SECONDS 1.7e-9
#define TERM_SECONDS 2.5e-9
#define LAUNCH_SECONDS 1e-4 /* for all the launches of a chunk */

double chunk_feed_seconds(const gpu_link *gpu, const chunk_format *format, number_type type, int width) {
  double copying = chunk_entry_bytes(format, type) / bus_bytes_a_second(gpu);
  double working = (format->index_bytes * SORT_SECONDS + width * TERM_SECONDS) / gpu->multiprocessors;
  return fmax(copying, working + LAUNCH_SECONDS / (double)format->usual_entries);
}
