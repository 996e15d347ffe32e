/* Products and training, on a matrix like a collection of documents. A size is its entries. */
#include "bench_probes.h"
#include "console.h"
#include "progress.h"

#include <stdlib.h>

enum { COLUMNS = 50000, ROW_LENGTH = 64 };

typedef struct {
  int64_t rows, entries;
  int64_t *start;
  int32_t *column;
  float *value;
} sparse_rows;

/* Knuth's linear congruential generator, of which only the upper half is random. */
static uint32_t draw_below(uint64_t *state, uint32_t limit) {
  *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (uint32_t)((*state >> 32) * limit >> 32);
}

/* A row has one entry in each band of columns. The bands widen, so a few columns are common and most are rare. */
static int32_t band_start(int band) {
  enum { NARROWEST = 4 };
  return NARROWEST * band + (int32_t)((COLUMNS - NARROWEST * ROW_LENGTH) * pow((double)band / ROW_LENGTH, 4));
}

/* The values are 1 to 4 sixteenths, so that their products with small whole numbers add up exactly in float. */
static sparse_rows make_rows(int64_t size) {
  sparse_rows x = {.rows = size / ROW_LENGTH, .entries = size / ROW_LENGTH * ROW_LENGTH};
  x.start = require_memory(x.rows + 1, sizeof *x.start);
  x.column = require_memory(x.entries, sizeof *x.column);
  x.value = require_memory(x.entries, sizeof *x.value);
  int32_t edge[ROW_LENGTH + 1];
  for (int band = 0; band <= ROW_LENGTH; band++) edge[band] = band_start(band);
  uint64_t state = 0;
  for (int64_t i = 0, k = 0; i < x.rows; x.start[++i] = k) {
    for (int band = 0; band < ROW_LENGTH; band++, k++) {
      x.column[k] = edge[band] + (int32_t)draw_below(&state, (uint32_t)(edge[band + 1] - edge[band]));
      x.value[k] = (float)(1 + draw_below(&state, 4)) / 16;
    }
  }
  return x;
}

static void release_rows(sparse_rows *x) {
  free(x->start);
  free(x->column);
  free(x->value);
}

static double row_times(const sparse_rows *x, int64_t row, const double *weights) {
  double sum = 0;
  for (int64_t k = x->start[row]; k < x->start[row + 1]; k++) sum += x->value[k] * weights[x->column[k]];
  return sum;
}

static void add_row(const sparse_rows *x, int64_t row, double times, double *sums) {
  for (int64_t k = x->start[row]; k < x->start[row + 1]; k++) sums[x->column[k]] += times * x->value[k];
}

/* Xw = score and X'r = sum. Each vector has a copy on the host. */
enum { W, R, SCORE, SUM, VECTORS };
typedef struct {
  treadle_matrix *matrix;
  treadle_vector *vector[VECTORS];
  float *host[VECTORS];
} product_pair;

static treadle_status multiply_both_ways(treadle_context *context, void *data) {
  const product_pair *p = data;
  treadle_status status = treadle_matrix_multiply(context, 1, p->matrix, p->vector[W], 0, p->vector[SCORE]);
  if (status != TREADLE_OK) return status;
  return treadle_matrix_multiply_transposed(context, 1, p->matrix, p->vector[R], 0, p->vector[SUM]);
}

static treadle_status create_vector(treadle_context *context, int64_t length, int which, product_pair *p) {
  uint64_t state = (uint64_t)which;
  p->host[which] = require_memory(length, sizeof(float));
  for (int64_t i = 0; i < length; i++) p->host[which][i] = (float)draw_below(&state, 4);
  treadle_status status = treadle_vector_create(context, TREADLE_FLOAT, length, 1, &p->vector[which]);
  return status == TREADLE_OK ? treadle_vector_upload(context, p->vector[which], p->host[which]) : status;
}

static bool products_are_exact(const sparse_rows *x, const product_pair *p) {
  double *weights = require_memory(COLUMNS, sizeof *weights), *sums = require_memory(COLUMNS, sizeof *sums);
  bool exact = true;
  for (int j = 0; j < COLUMNS; j++) weights[j] = p->host[W][j];
  for (int64_t i = 0; i < x->rows; i++) {
    exact &= p->host[SCORE][i] == row_times(x, i, weights);
    add_row(x, i, p->host[R][i], sums);
  }
  for (int j = 0; j < COLUMNS; j++) exact &= p->host[SUM][j] == sums[j];
  free(weights);
  free(sums);
  return exact;
}

static treadle_status prepare(treadle_context *context, const sparse_rows *x, treadle_matrix **matrix) {
  const treadle_matrix_arrays arrays = {.size = sizeof arrays,
                                        .format = TREADLE_CSR,
                                        .type = TREADLE_FLOAT,
                                        .start_type = TREADLE_INT64,
                                        .index_type = TREADLE_INT32,
                                        .rows = x->rows,
                                        .columns = COLUMNS,
                                        .entries = x->entries,
                                        .start = x->start,
                                        .column_of = x->column,
                                        .values = x->value};
  treadle_status status = treadle_matrix_prepare(context, &arrays, matrix);
  return status == TREADLE_OK ? treadle_context_wait(context) : status;
}

treadle_status try_products(treadle_context *context, int64_t size, trial *result) {
  sparse_rows x = make_rows(size);
  product_pair p = {0};
  double started = seconds_now(), pair_seconds = NAN;
  treadle_status status = prepare(context, &x, &p.matrix);
  double prepare_seconds = seconds_now() - started;
  for (int v = 0; status == TREADLE_OK && v < VECTORS; v++)
    status = create_vector(context, v == W || v == SUM ? COLUMNS : x.rows, v, &p);
  if (status == TREADLE_OK) status = time_step(context, multiply_both_ways, &p, &pair_seconds);
  for (int v = SCORE; status == TREADLE_OK && v <= SUM; v++)
    status = treadle_vector_download(context, p.host[v], p.vector[v]);
  if (status == TREADLE_OK)
    *result = (trial){(double)x.entries, 2 * (double)x.entries / pair_seconds,
                      prepare_seconds + PRODUCTS_A_JOB * pair_seconds / 2, products_are_exact(&x, &p)};
  for (int v = 0; v < VECTORS; v++) {
    treadle_vector_destroy(p.vector[v]);
    free(p.host[v]);
  }
  treadle_matrix_destroy(p.matrix);
  release_rows(&x);
  return status;
}

/* From a planted model, with one in eight flipped. */
static double *make_labels(const sparse_rows *x) {
  double *planted = require_memory(COLUMNS, sizeof *planted), *labels = require_memory(x->rows, sizeof *labels);
  uint64_t state = 1;
  for (int j = 0; j < COLUMNS; j++) planted[j] = j % 2 ? -planted[j - 1] : draw_below(&state, 8);
  for (int64_t i = 0; i < x->rows; i++)
    labels[i] = (row_times(x, i, planted) > 0) == (draw_below(&state, 8) > 0) ? 1 : -1;
  free(planted);
  return labels;
}

/* Of logistic regression with a cost of 1: half the squared gradient, over the objective. */
static double duality_gap(const sparse_rows *x, const double *labels, const treadle_model *model) {
  const double *weights = treadle_model_weights(model);
  if (!weights) fail("out of memory");
  double *gradient = require_memory(COLUMNS, sizeof *gradient), objective = 0, squares = 0;
  for (int64_t i = 0; i < x->rows; i++) {
    double sign = labels[i] * treadle_model_labels(model)[0], odds = exp(-sign * row_times(x, i, weights));
    objective += log1p(odds);
    add_row(x, i, -sign * odds / (1 + odds), gradient);
  }
  for (int j = 0; j < COLUMNS; j++) {
    objective += weights[j] * weights[j] / 2;
    squares += (gradient[j] + weights[j]) * (gradient[j] + weights[j]);
  }
  free(gradient);
  return squares / 2 / objective;
}

static treadle_status make_dataset(treadle_context *context, const sparse_rows *x, const double *labels,
                                   treadle_dataset **dataset) {
  double *values = require_memory(x->entries, sizeof *values);
  for (int64_t k = 0; k < x->entries; k++) values[k] = x->value[k];
  treadle_status status =
      treadle_dataset_from_csr(context, x->rows, COLUMNS, x->start, x->column, values, labels, dataset);
  free(values);
  return status;
}

/* Both devices use Newton's method, whose gap is the one that is checked here. */
treadle_status try_training(treadle_context *context, int64_t size, trial *result) {
  static const double gap = 1e-4, rounding = 1e-9;
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.solver = TREADLE_L2R_LR;
  options.method = TREADLE_METHOD_NEWTON;
  options.gap = gap;
  sparse_rows x = make_rows(size);
  double *labels = make_labels(&x);
  treadle_dataset *dataset = NULL;
  treadle_model *model = NULL;
  treadle_status status = make_dataset(context, &x, labels, &dataset);
  double started = seconds_now();
  if (status == TREADLE_OK) status = treadle_train(context, dataset, &options, &model, NULL);
  double seconds = seconds_now() - started, entries = (double)x.entries;
  if (status == TREADLE_OK)
    *result = (trial){entries, entries / seconds, seconds, duality_gap(&x, labels, model) <= gap + rounding};
  treadle_model_destroy(model);
  treadle_dataset_destroy(dataset);
  free(labels);
  release_rows(&x);
  return status;
}
