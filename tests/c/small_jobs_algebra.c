/* Vectors and matrices, from arrays and from files. */
#include "base/error.h"
#include "files.h"
#include "small_jobs.h"

enum { ORDER = 40, WIDTH = 3 };

/* What a job holds, so that its steps can return at the first failure. */
typedef struct {
  treadle_matrix *a;
  treadle_vector *x, *y, *z;
} operands;

static treadle_status release(operands *held, treadle_status status) {
  treadle_matrix_destroy(held->a);
  treadle_vector_destroy(held->x);
  treadle_vector_destroy(held->y);
  treadle_vector_destroy(held->z);
  return status;
}

static treadle_status sum_up(treadle_context *context, const treadle_vector *x, double *figure) {
  double norms[WIDTH] = {0};
  TRY(treadle_vector_norm(context, x, norms));
  *figure = figure_of(norms, WIDTH);
  return TREADLE_OK;
}

static treadle_status combine(treadle_context *context, const small_job *job, operands *held, double *figure) {
  TRY(treadle_vector_read(context, "x.txt", TREADLE_DOUBLE, &held->x));
  TRY(treadle_vector_read(context, "x.npy", TREADLE_DOUBLE, &held->y));
  TRY(treadle_vector_read(context, "dense.mtx", TREADLE_DOUBLE, &held->z));
  TRY(treadle_vector_add(context, held->x, held->y, held->y));
  TRY(treadle_vector_axpy(context, 0.5, held->y, held->z));
  TRY(treadle_vector_write(context, held->z, job->outputs[0]));
  TRY(treadle_vector_write(context, held->z, job->outputs[1]));
  return sum_up(context, held->z, figure);
}

static treadle_status combine_vectors(treadle_context *context, const small_job *job, double *figure) {
  operands held = {0};
  return release(&held, combine(context, job, &held, figure));
}

/* Takes each of the three products with a square matrix. */
static treadle_status multiply(treadle_context *context, operands *held, double *figure) {
  treadle_matrix_info info = TREADLE_MATRIX_INFO_INIT;
  TRY(treadle_matrix_describe(context, held->a, &info));
  double doubles[ORDER * WIDTH];
  float floats[ORDER * WIDTH];
  for (int i = 0; i < ORDER * WIDTH; i++) doubles[i] = floats[i] = (float)(i % 5) - 1.5F;
  TRY(treadle_vector_create(context, info.type, info.rows, WIDTH, &held->x));
  TRY(treadle_vector_create(context, info.type, info.rows, WIDTH, &held->y));
  TRY(treadle_vector_create(context, info.type, info.rows, WIDTH, &held->z));
  TRY(treadle_vector_upload(context, held->x, info.type == TREADLE_FLOAT ? (void *)floats : doubles));
  TRY(treadle_matrix_multiply(context, 1, held->a, held->x, 0, held->y));
  TRY(treadle_matrix_multiply_transposed(context, 1, held->a, held->y, 0, held->z));
  TRY(treadle_matrix_multiply_normal(context, 1, held->a, held->x, held->y, 1, held->z));
  return sum_up(context, held->z, figure);
}

static treadle_status multiply_file(treadle_context *context, const small_job *job, double *figure) {
  operands held = {0};
  treadle_status status = treadle_matrix_read(context, job->details, TREADLE_DOUBLE, &held.a);
  return release(&held, status == TREADLE_OK ? multiply(context, &held, figure) : status);
}

static treadle_status multiply_arrays(treadle_context *context, const small_job *job, double *figure) {
  int32_t starts[ORDER + 1] = {0}, indices[2 * ORDER];
  float values[2 * ORDER];
  for (int i = 0; i < 2 * ORDER; i++) {
    starts[i / 2 + 1] = i + 1;
    indices[i] = i * 7 % ORDER;
    values[i] = 0.25F * (float)(1 + i % 9);
  }
  treadle_matrix_arrays arrays = TREADLE_MATRIX_ARRAYS_INIT;
  arrays.format = *(const treadle_matrix_format *)job->details;
  arrays.rows = arrays.columns = ORDER;
  arrays.entries = starts[ORDER];
  arrays.start = starts;
  arrays.row_of = arrays.column_of = indices;
  arrays.values = values;
  operands held = {0};
  treadle_status status = treadle_matrix_prepare(context, &arrays, &held.a);
  return release(&held, status == TREADLE_OK ? multiply(context, &held, figure) : status);
}

static void write_as_npy(const char *source, const char *path) {
  treadle_context *context = cpu_context(1);
  treadle_vector *x = NULL;
  CHECK_OK(context, treadle_vector_read(context, source, TREADLE_FLOAT, &x));
  CHECK_OK(context, treadle_vector_write(context, x, path));
  treadle_vector_destroy(x);
  treadle_context_destroy(context);
}

const small_job *algebra_jobs(void) {
  static const treadle_matrix_format BY_ROWS = TREADLE_CSR, BY_COLUMNS = TREADLE_CSC;
  static const small_job JOBS[] = {{"vectors", combine_vectors, NULL, {"sum.txt", "sum.npy"}, 0},
                                   {"Matrix Market entries", multiply_file, "sparse.mtx", {0}, 0},
                                   {"Matrix Market array", multiply_file, "dense.mtx", {0}, 0},
                                   {"matrix by rows", multiply_arrays, &BY_ROWS, {0}, 0},
                                   {"matrix by columns", multiply_arrays, &BY_COLUMNS, {0}, 0},
                                   {0}};
  write_as_npy(write_text("x.txt", "1.5 2\n-3 0.25\n"), "x.npy");
  write_text("dense.mtx", "%%MatrixMarket matrix array real general\n2 2\n1.5\n2\n3\n-4.25\n");
  write_text("sparse.mtx", "%%MATRIXMARKET MATRIX COORDINATE REAL SYMMETRIC\n30 30 3\n30 2 1.5\n1 1 2\n7 3 -0.75\n");
  return JOBS;
}
