/* treadle-bench-products DATA: times Xw and X'r through the calls that the solver makes, beside cuSPARSE, compares
 * the results, and prints one JSON object. */
#include "products.h"

#include "base/memory.h"
#include "linalg/matrix.h"
#include "linalg/vectors.h"

#include <inttypes.h>

typedef struct {
  number_type type;
  int columns;
  double ours[2], theirs[2]; /* milliseconds for Xw and X'r */
  double error;
} comparison;

typedef struct {
  matrix *x;
  product job;
} our_call;

static void run_ours(void *call) { MUST(matrix_multiply(((our_call *)call)->x, &((our_call *)call)->job)); }

/* A block of vectors on the host and the card, both as we lay it out and as cuSPARSE does. */
typedef struct {
  vectors ours, theirs;           /* on the card */
  vectors our_image, their_image; /* on the host */
  void *memory;
  int64_t length;
  const int32_t *their_number; /* for each of our elements; NULL if they are the same */
  size_t our_bytes, their_bytes;
} twin_block;

static twin_block twin_create(backend *gpu, const comparison *c, int64_t length, int64_t their_length,
                              const int32_t *their_number) {
  twin_block twin = {.length = length, .their_number = their_number};
  vectors_request requests[] = {{&twin.ours, length, c->columns}, {&twin.theirs, their_length * c->columns, 1}};
  MUST(vectors_create(gpu, c->type, requests, 2, &twin.memory));
  twin.our_bytes = (size_t)(twin.ours.stride * c->columns) * number_bytes(c->type);
  twin.their_bytes = (size_t)twin.theirs.stride * number_bytes(c->type);
  twin.our_image.data = allocate_zeroed((int64_t)twin.our_bytes, 1);
  twin.their_image.data = allocate_zeroed((int64_t)twin.their_bytes, 1);
  MUST(!twin.our_image.data || !twin.their_image.data);
  return twin;
}

static int64_t their_place(const twin_block *twin, const comparison *c, int64_t i, int column) {
  return (twin->their_number ? twin->their_number[i] : i) * c->columns + column;
}

static void twin_randomise(backend *gpu, const comparison *c, const twin_block *twin) {
#pragma omp parallel for
  for (int64_t i = 0; i < twin->length; i++)
    for (int k = 0; k < c->columns; k++) {
      double number = scrambled_number(i * c->columns + k);
      put(twin->our_image, k * twin->ours.stride + i, c->type, number);
      put(twin->their_image, their_place(twin, c, i, k), c->type, number);
    }
  MUST(gpu->table->upload(gpu, twin->ours.data, twin->our_image.data, twin->our_bytes));
  MUST(gpu->table->upload(gpu, twin->theirs.data, twin->their_image.data, twin->their_bytes));
}

static double twin_difference(backend *gpu, const comparison *c, const twin_block *twin) {
  MUST(gpu->table->download(gpu, twin->our_image.data, twin->ours.data, twin->our_bytes));
  MUST(gpu->table->download(gpu, twin->their_image.data, twin->theirs.data, twin->their_bytes));
  double difference = 0, size = 0;
#pragma omp parallel for reduction(+ : difference, size)
  for (int64_t i = 0; i < twin->length; i++)
    for (int k = 0; k < c->columns; k++) {
      double theirs = get(twin->their_image, their_place(twin, c, i, k), c->type);
      difference += pow(get(twin->our_image, k * twin->ours.stride + i, c->type) - theirs, 2);
      size += theirs * theirs;
    }
  return sqrt(difference / size);
}

static void compare(matrix *x, const vendor_matrix pair[2], const int32_t *their_column, comparison *c) {
  backend *gpu = x->owner;
  twin_block side[2] = {twin_create(gpu, c, x->columns, pair[0].inputs, their_column),
                        twin_create(gpu, c, x->rows, x->rows, NULL)};
  for (int way = 0; way < 2; way++) {
    const twin_block *in = &side[way], *out = &side[!way];
    twin_randomise(gpu, c, in);
    our_call call = {
        x, {way ? PRODUCT_TRANSPOSED : PRODUCT_PLAIN, column_set_first(c->columns), .in = in->ours, .out = out->ours}};
    c->ours[way] = median_milliseconds(((gpu_link *)gpu)->stream, run_ours, &call);
    double theirs = vendor_milliseconds(&pair[way], c->type, c->columns, in->theirs.data, out->theirs.data);
    c->theirs[way] = c->theirs[way] > 0 ? fmin(c->theirs[way], theirs) : theirs;
    double error = twin_difference(gpu, c, out);
    c->error = isfinite(error) ? fmax(c->error, error) : 1;
  }
  for (int i = 0; i < 2; i++) {
    vectors_release(gpu, &side[i].memory);
    free(side[i].our_image.data), free(side[i].their_image.data);
  }
}

static vendor_matrix rows_of(const treadle_dataset *data) {
  MUST(data->entries > INT32_MAX);
  int32_t *start = allocate(data->rows + 1, sizeof *start), *index = allocate(data->entries, sizeof *index);
  double *value = allocate(data->entries, sizeof *value);
  MUST(!start || !index || !value);
#pragma omp parallel for
  for (int64_t b = 0; b < data->block_count; b++) {
    const row_block *block = &data->blocks[b];
    for (int64_t i = 0; i < block->rows; i++)
      start[block->first_row + i] = (int32_t)(block->first_entry + block->start[i]);
    for (int64_t k = 0, at = block->first_entry; k < block_entries(block); k++, at++) {
      index[at] = block->column[k];
      value[at] = block->value ? block->value[k] : 1;
    }
  }
  start[data->rows] = (int32_t)data->entries;
  return (vendor_matrix){data->rows, data->columns, data->entries, start, index, {[FLOAT64] = value}};
}

/* cuSPARSE gets the columns as they are in the file, and then in our order, which puts the fullest together. */
static void compare_all(matrix *x, const treadle_dataset *data, comparison *cases, int count) {
  int32_t *source = NULL, *place = allocate_zeroed(data->columns, sizeof *place);
  MUST(!place || matrix_source_columns(x, &source));
  vendor_matrix rows = rows_of(data);
  for (int32_t j = 0; j < x->columns; j++) place[source[j]] = j;
  for (int reordered = 0; reordered < 2; reordered++) {
    vendor_matrix pair[2];
    vendor_create(&rows, FLOAT64, reordered ? place : NULL, reordered ? x->columns : data->columns, pair);
    for (int i = 0; i < count; i++) compare(x, pair, reordered ? NULL : source, &cases[i]);
    vendor_destroy(pair);
  }
  free(source), free(place), free(rows.start), free(rows.index), free(rows.values[FLOAT64]);
}

int main(int count, char **arguments) {
  treadle_dataset *data = NULL;
  matrix *x = prepare_named_file(count, arguments, &data);
  treadle_context *context = x->owner->context;
  printf("{\"entries\": %" PRId64 ", \"peak_bytes\": %" PRId64 ", \"resident_bytes\": %" PRId64 ", \"cases\": [",
         data->entries, context->gpu->peak_bytes, context->gpu->held_bytes);
  comparison cases[] = {{FLOAT32, .columns = 1},
                        {FLOAT64, .columns = 1},
                        {FLOAT32, .columns = MOST_WIDTH},
                        {FLOAT64, .columns = MOST_WIDTH}};
  int case_count = sizeof cases / sizeof *cases;
  compare_all(x, data, cases, case_count);
  for (const comparison *c = cases; c < cases + case_count; c++)
    printf("%s{\"precision\": \"%s\", \"columns\": %d, \"treadle_ms\": [%.4f, %.4f], \"cusparse_ms\": [%.4f, %.4f], "
           "\"error\": %.3g}",
           c == cases ? "" : ", ", c->type == FLOAT64 ? "double" : "float", c->columns, c->ours[0], c->ours[1],
           c->theirs[0], c->theirs[1], c->error);
  puts("]}");
  matrix_discard(x);
  treadle_dataset_destroy(data);
  treadle_context_destroy(context);
  return 0;
}
