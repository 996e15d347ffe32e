/* More than 2^31 entries. The set is one block of rows, repeated, so that the host needs little memory.
 * All numbers are small and whole, so every sum is exact in double whatever its order. */
#include "gpu_fixture.h"
#include "linalg/vectors.h"
#include "product_check.h"

#include <stdlib.h>

enum { BLOCK_ROWS = 2048, ROW_ENTRIES = 512, COLUMNS = 150001, BLOCKS = 2100, ROWS = BLOCK_ROWS * BLOCKS };
#define BLOCK_ENTRIES ((int64_t)BLOCK_ROWS * ROW_ENTRIES)
#define NEEDED_BYTES INT64_C(60000000000)

static int64_t start[BLOCK_ROWS + 1];
static int32_t column[BLOCK_ENTRIES];
static row_block blocks[BLOCKS];
static double by_row[ROWS], by_column[COLUMNS], expected[COLUMNS];

/* Most of a row is in the early columns; its last two entries are far apart, and so are scattered. */
static treadle_dataset repeated_set(void) {
  for (int i = 0; i < BLOCK_ROWS; i++) {
    start[i + 1] = start[i] + ROW_ENTRIES;
    for (int k = 0; k < ROW_ENTRIES; k++) column[start[i] + k] = k * 251 + (i * (k + 1)) % 251;
    column[start[i + 1] - 2] = 130000 + i;
    column[start[i + 1] - 1] = COLUMNS - 1 - i;
  }
  for (int b = 0; b < BLOCKS; b++)
    blocks[b] = (row_block){(int64_t)b * BLOCK_ROWS, b * BLOCK_ENTRIES, BLOCK_ROWS, start, column, NULL, by_row, NULL};
  return (treadle_dataset){.rows = ROWS,
                           .columns = COLUMNS,
                           .entries = BLOCKS * BLOCK_ENTRIES,
                           .all_ones = true,
                           .survey.smallest_value = 1,
                           .blocks = blocks,
                           .block_count = BLOCKS};
}

static void check_plain(matrix *x, const int32_t *source, vectors rows, vectors columns) {
  backend *gpu = x->owner;
  for (int64_t j = 0; j < x->columns; j++) by_column[j] = source[j] % 101;
  CHECK_OK(gpu->context, vectors_upload(gpu, columns, 0, by_column, x->columns));
  CHECK_OK(gpu->context,
           matrix_multiply(x, &(product){PRODUCT_PLAIN, column_set_first(1), .in = columns, .out = rows}));
  CHECK_OK(gpu->context, vectors_download(gpu, by_row, rows, 0, ROWS));
  for (int i = 0; i < BLOCK_ROWS; i++) {
    double sum = 0;
    for (int64_t k = start[i]; k < start[i + 1]; k++) sum += column[k] % 101;
    for (int b = 0; b < BLOCKS; b++) CHECK_CLOSE(by_row[b * BLOCK_ROWS + i], sum, 0);
  }
}

static void check_transposed(matrix *x, const int32_t *source, vectors rows, vectors columns) {
  backend *gpu = x->owner;
  for (int i = 0; i < BLOCK_ROWS; i++) {
    double sum = 0;
    for (int b = 0; b < BLOCKS; b++) sum += by_row[b * BLOCK_ROWS + i] = (b * BLOCK_ROWS + i) % 97;
    for (int64_t k = start[i]; k < start[i + 1]; k++) expected[column[k]] += sum;
  }
  CHECK_OK(gpu->context, vectors_upload(gpu, rows, 0, by_row, ROWS));
  CHECK_OK(gpu->context,
           matrix_multiply(x, &(product){PRODUCT_TRANSPOSED, column_set_first(1), .in = rows, .out = columns}));
  CHECK_OK(gpu->context, vectors_download(gpu, by_column, columns, 0, x->columns));
  for (int64_t j = 0; j < x->columns; j++) CHECK_CLOSE(by_column[j], expected[source[j]], 0);
}

static void products_beyond_31_bits(void) {
  backend *gpu = open_gpu_or_skip();
  treadle_context *context = gpu->context;
  treadle_device_info card = TREADLE_DEVICE_INFO_INIT;
  CHECK_OK(context, gpu_describe(context, 0, &card));
  if (card.memory_bytes < NEEDED_BYTES) check_skip("this test needs a card with 60 GB");

  treadle_dataset data = repeated_set();
  CHECK(data.entries > INT64_C(1) << 31);
  matrix *x = NULL;
  int32_t *source = NULL;
  vectors rows, columns;
  void *memory = NULL;
  CHECK_OK(context, matrix_prepare(gpu, &data, -1, &x));
  CHECK_OK(context, matrix_source_columns(x, &source));
  CHECK_OK(context,
           vectors_create(gpu, FLOAT64, (vectors_request[]){{&rows, ROWS, 1}, {&columns, x->columns, 1}}, 2, &memory));
  check_plain(x, source, rows, columns);
  check_transposed(x, source, rows, columns);
  vectors_release(gpu, &memory);
  free(source);
  matrix_discard(x);
  treadle_context_destroy(context);
}

int main(void) {
  RUN(products_beyond_31_bits);
  return 0;
}
