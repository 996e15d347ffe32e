/* Arithmetic on the caller's vectors. Each operation is a sweep, as the solvers' are: see backend/sweep_operands.h. */
#include "base/error.h"
#include "linalg/public_vector.h"
#include "linalg/vectors.h"

/* A sum of squares that is below the least, or infinite, is made again from numbers that are scaled by this power of 2,
 * which brings any such squares into range. Above the least, what underflows is far below the last digit. */
#define LEAST_SQUARES 0x1p-900
#define NORM_SCALE 0x1p600

static treadle_status expect_like(treadle_context *context, const char *name, const treadle_vector *vector,
                                  const treadle_vector *x) {
  return vector_expect(context, name, vector, x->home, x->block.type, x->length, x->columns);
}

static treadle_status expect_same_or_apart(treadle_context *context, const char *names, const treadle_vector *in,
                                           const treadle_vector *out) {
  bool is_same = in->block.data == out->block.data && (in->columns == 1 || in->block.stride == out->block.stride);
  if (is_same || !vectors_overlap(in, out)) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "%s overlap, without being the same", names);
}

/* A sweep of as many columns, from `first` on, as one can take. */
static sweep sweep_from(sweep_kind kind, double factor, const treadle_vector *x, const treadle_vector *y, int first) {
  sweep job = {.kind = kind,
               .length = x->length,
               .columns = column_set_first((int)least(MOST_WIDTH, x->columns - first)),
               .operand = {.x = vectors_from(x->block, first), .y = vectors_from(y->block, first)}};
  for (int k = 0; k < MOST_WIDTH; k++) job.factor[k] = factor;
  return job;
}

static treadle_status combine(sweep_kind kind, double factor, const treadle_vector *x, const treadle_vector *y,
                              const treadle_vector *out) {
  for (int first = 0; x->length > 0 && first < x->columns;) {
    sweep job = sweep_from(kind, factor, x, y, first);
    job.operand.out = vectors_from(out->block, first);
    TRY(x->home->table->run_sweep(x->home, &job));
    first += job.columns.count;
  }
  return TREADLE_OK;
}

treadle_status treadle_vector_add(treadle_context *context, const treadle_vector *x, const treadle_vector *y,
                                  treadle_vector *sum) {
  TRY(vector_resume(context, "x", x));
  TRY(expect_like(context, "y", y, x));
  TRY(expect_like(context, "sum", sum, x));
  TRY(expect_same_or_apart(context, "x and sum", x, sum));
  TRY(expect_same_or_apart(context, "y and sum", y, sum));
  return combine(SWEEP_AXPY, 1, x, y, sum);
}

treadle_status treadle_vector_axpy(treadle_context *context, double a, const treadle_vector *x, treadle_vector *y) {
  TRY(vector_resume(context, "x", x));
  TRY(expect_like(context, "y", y, x));
  TRY(expect_same_or_apart(context, "x and y", x, y));
  return combine(SWEEP_AXPY, a, x, y, y);
}

treadle_status treadle_vector_scale(treadle_context *context, double a, treadle_vector *x) {
  TRY(vector_resume(context, "x", x));
  return combine(SWEEP_SCALE, a, x, x, x);
}

/* Gives the total of each of the job's columns. */
static treadle_status total_up(backend *home, sweep job, double *totals) {
  sweep_sums sums[MOST_WIDTH];
  job.sums = sums, job.reports = true;
  TRY(home->table->run_sweep(home, &job));
  for (int k = 0; k < job.columns.count; k++) {
    const int column = job.columns.member[k];
    const compensated sum = sums_as_compensated(sums[column]);
    /* Beside an infinite sum, what was lost is NaN. */
    totals[column] = isfinite(sum.lost) ? compensated_value(sum) : sum.rounded;
  }
  return TREADLE_OK;
}

/* Turns the sums of squares that `job` has made into norms. The squares of floats are always in range. */
static treadle_status take_roots(backend *home, sweep job, double *squares) {
  const int count = job.columns.count;
  job.columns.count = 0;
  for (int k = 0; job.operand.x.type == FLOAT64 && k < count; k++) {
    if (squares[k] < LEAST_SQUARES) job.factor[k] = NORM_SCALE;
    if (isinf(squares[k])) job.factor[k] = 1 / NORM_SCALE;
    if (job.factor[k] != 1) column_set_add(&job.columns, k);
  }
  if (job.columns.count > 0) TRY(total_up(home, job, squares));
  for (int k = 0; k < count; k++) squares[k] = sqrt(squares[k]) / job.factor[k];
  return TREADLE_OK;
}

static treadle_status reduce(treadle_context *context, sweep_kind kind, const treadle_vector *x,
                             const treadle_vector *y, double *results) {
  TRY(vector_resume(context, "x", x));
  TRY(expect_like(context, "y", y, x));
  if (!results) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the array for the results is NULL");
  for (int first = 0; first < x->columns;) {
    const sweep job = sweep_from(kind, 1, x, y, first);
    TRY(total_up(x->home, job, results + first));
    if (kind == SWEEP_SQUARES) TRY(take_roots(x->home, job, results + first));
    first += job.columns.count;
  }
  return TREADLE_OK;
}

treadle_status treadle_vector_dot(treadle_context *context, const treadle_vector *x, const treadle_vector *y,
                                  double *dots) {
  return reduce(context, SWEEP_DOT, x, y, dots);
}

treadle_status treadle_vector_norm(treadle_context *context, const treadle_vector *x, double *norms) {
  return reduce(context, SWEEP_SQUARES, x, x, norms);
}

treadle_status treadle_vector_sum(treadle_context *context, const treadle_vector *x, double *sums) {
  return reduce(context, SWEEP_SUM, x, x, sums);
}
