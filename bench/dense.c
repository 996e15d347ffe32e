/* treadle-bench-dense float|double BYTES COLUMNS...: times Xw, X'r and X'DXv through the public matrix, beside cuBLAS,
 * on a dense matrix of about BYTES for each count of columns. Compares the results, and prints one JSON object. */
#include "backend/sweeps.h"
#include "timing.h"
#include "treadle/treadle.h"

#include <cublas_v2.h>
#include <math.h>
#include <string.h>

enum { ROW_MULTIPLE = 32 }; /* so that cuBLAS finds every column aligned */
typedef enum { PLAIN, TRANSPOSED, NORMAL, PRODUCTS } product_name;

static treadle_context *context;
static cublasHandle_t blas;
static number_type type;

/* Calls the float or the double form of a cuBLAS function, in which ONE and ZERO have that type. */
#define BLAS(name, ...) MUST(type == FLOAT64 ? cublasD##name(blas, __VA_ARGS__) : cublasS##name(blas, __VA_ARGS__))
#define ONE (type == FLOAT64 ? (void *)&(double){1} : &(float){1})
#define ZERO ((void *)&(double){0})

typedef struct {
  int rows, columns;
  void *by_rows, *by_columns; /* the same cells, for cuBLAS */
  treadle_matrix *prepared;
  treadle_vector *w, *r, *of_rows, *of_columns; /* inputs, of which r is also D, and outputs */
  product_name product;                         /* the one that is being timed, */
  bool uses_rows;                               /* and cuBLAS's layout for it */
} trial;

static treadle_number_type public_type(void) { return type == FLOAT64 ? TREADLE_DOUBLE : TREADLE_FLOAT; }

static vectors host_numbers(int64_t count) {
  vectors numbers = {malloc((size_t)count * number_bytes(type)), count, type};
  MUST(!numbers.data);
  return numbers;
}

static treadle_vector *random_vector(int64_t length) {
  vectors numbers = host_numbers(length);
#pragma omp parallel for
  for (int64_t i = 0; i < length; i++) {
    uint64_t bits = (uint64_t)(i + length) * 0x9e3779b97f4a7c15U;
    put(numbers, i, type, (double)((bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U >> 11) / 0x1p53 - 0.5);
  }
  treadle_vector *vector = NULL;
  MUST(treadle_vector_create(context, public_type(), length, 1, &vector));
  MUST(treadle_vector_upload(context, vector, numbers.data));
  free(numbers.data);
  return vector;
}

static void run_ours(void *argument) {
  const trial *t = argument;
  MUST(t->product == PLAIN    ? treadle_matrix_multiply(context, 1, t->prepared, t->w, 0, t->of_rows)
       : t->product == NORMAL ? treadle_matrix_multiply_normal(context, 1, t->prepared, t->r, t->w, 0, t->of_columns)
                              : treadle_matrix_multiply_transposed(context, 1, t->prepared, t->r, 0, t->of_columns));
}

/* To cuBLAS, a matrix by rows is its transpose by columns. */
static void gemv(const trial *t, bool transposed, treadle_vector *in, treadle_vector *out) {
  int height = t->uses_rows ? t->columns : t->rows, width = t->uses_rows ? t->rows : t->columns;
  BLAS(gemv, transposed != t->uses_rows ? CUBLAS_OP_T : CUBLAS_OP_N, height, width, ONE,
       t->uses_rows ? t->by_rows : t->by_columns, height, treadle_vector_data(in), 1, ZERO, treadle_vector_data(out),
       1);
}

static void run_theirs(void *argument) {
  const trial *t = argument;
  if (t->product == TRANSPOSED) gemv(t, true, t->r, t->of_columns);
  if (t->product != TRANSPOSED) gemv(t, false, t->w, t->of_rows);
  if (t->product != NORMAL) return;
  void *between = treadle_vector_data(t->of_rows);
  BLAS(dgmm, CUBLAS_SIDE_LEFT, t->rows, 1, between, t->rows, treadle_vector_data(t->r), 1, between, t->rows);
  gemv(t, true, t->of_rows, t->of_columns);
}

/* The norm of the difference, against that of cuBLAS's result; 1 if it is not finite. */
static double difference(trial *t) {
  treadle_vector *out = t->product == PLAIN ? t->of_rows : t->of_columns;
  treadle_vector *theirs = random_vector(treadle_vector_length(out));
  double size = 0, apart = 0;
  run_theirs(t);
  MUST(treadle_vector_scale(context, 0, theirs) || treadle_vector_axpy(context, 1, out, theirs));
  MUST(treadle_vector_scale(context, NAN, out));
  run_ours(t);
  MUST(treadle_vector_axpy(context, -1, theirs, out));
  MUST(treadle_vector_norm(context, theirs, &size) || treadle_vector_norm(context, out, &apart));
  treadle_vector_destroy(theirs);
  return isfinite(apart / size) ? apart / size : 1;
}

static void compare(trial *t) {
  double ours[PRODUCTS], theirs[NORMAL], error = 0;
  for (product_name each = PLAIN; each < PRODUCTS; each++) {
    t->product = each;
    error = fmax(error, difference(t));
    ours[each] = median_milliseconds(NULL, run_ours, t);
    if (each == NORMAL) break;
    double one_layout = median_milliseconds(NULL, run_theirs, t);
    t->uses_rows = !t->uses_rows;
    theirs[each] = fmin(one_layout, median_milliseconds(NULL, run_theirs, t));
  }
  printf("\"%d\": {\"rows\": %d, \"treadle_ms\": [%.4f, %.4f, %.4f], \"cublas_ms\": [%.4f, %.4f], \"error\": %.3g}",
         t->columns, t->rows, ours[PLAIN], ours[TRANSPOSED], ours[NORMAL], theirs[PLAIN], theirs[TRANSPOSED], error);
}

static void run_trial(treadle_vector *cells, void *spare, int columns) {
  int rows = (int)(treadle_vector_length(cells) / columns / ROW_MULTIPLE * ROW_MULTIPLE);
  trial t = {rows,
             columns,
             treadle_vector_data(cells),
             spare,
             .w = random_vector(columns),
             .r = random_vector(rows),
             .of_rows = random_vector(rows),
             .of_columns = random_vector(columns)};
  BLAS(geam, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, ONE, t.by_rows, columns, ZERO, spare, rows, spare, rows);
  treadle_matrix_arrays arrays = {sizeof arrays, TREADLE_DENSE_ROWS, public_type(),      TREADLE_CARD,
                                  .rows = rows,  .columns = columns, .values = t.by_rows};
  MUST(treadle_matrix_prepare(context, &arrays, &t.prepared));
  compare(&t);
  treadle_matrix_destroy(t.prepared);
  treadle_vector_destroy(t.w), treadle_vector_destroy(t.r);
  treadle_vector_destroy(t.of_rows), treadle_vector_destroy(t.of_columns);
}

static void require(bool condition, const char *problem) {
  if (!condition) fprintf(stderr, "%s\n", problem), exit(1);
}

int main(int count, char **arguments) {
  require(count > 3, "usage: treadle-bench-dense float|double BYTES COLUMNS...");
  type = strcmp(arguments[1], "double") == 0 ? FLOAT64 : FLOAT32;
  int64_t length = strtoll(arguments[2], NULL, 10) / (int64_t)number_bytes(type);
  require(length > 0 && length <= INT32_MAX, "BYTES must hold from 1 to 2^31 - 1 numbers");
  MUST(treadle_context_create(&context) || treadle_context_set_device(context, "gpu"));
  require(treadle_context_set_stream(context, NULL) == TREADLE_OK, treadle_context_message(context));
  MUST(cublasCreate(&blas));
  treadle_vector *cells = random_vector(length), *spare = NULL;
  MUST(treadle_vector_create(context, public_type(), length, 1, &spare));
  for (int i = 3; i < count; i++) {
    int64_t columns = strtoll(arguments[i], NULL, 10);
    require(columns > 0 && columns <= length / ROW_MULTIPLE, "COLUMNS must be positive, and leave BYTES for 32 rows");
    printf(i == 3 ? "{" : ",\n ");
    run_trial(cells, treadle_vector_data(spare), (int)columns);
  }
  puts("}");
  MUST(cublasDestroy(blas));
  treadle_vector_destroy(cells), treadle_vector_destroy(spare);
  treadle_context_destroy(context);
  return 0;
}
