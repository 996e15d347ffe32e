/* The quadratic model of the loss on a working set, as a matrix Z whose Z'Z is the Hessian.
 *
 * Z is X with each row times the root of its curvature, so a sweep needs no curvatures and skips the rows that have
 * none. Its columns are scaled to unit length and held as floats, which can only misplace a step. */
#include "train/descent/conjugate.h"
#include "train/descent/primal.h"

#define LEAST_CURVATURE 1e-9 /* of a column, as a share of its squared slope, where all its rows are flat */

enum { COLUMN_CHUNK = 16 }; /* the first columns are far longer than the last */

/* An entry of a flat row is written over by the next. */
PORTABLE int64_t append_entry(const sparse_lines *model, int64_t at, int64_t row, double value) {
  model->index[at] = (int32_t)row;
  model->high[at] = (float)value;
  return at + (value != 0);
}

static void copy_column(const primal_state *primal, working_column *member) {
  sparse_line line = line_at(primal->run->lines, member->column, false);
  double slope = fabs(primal->gradient[member->column]) + primal->penalty.l1;
  member->length = sqrt(larger_of(line_weighted_square(line, primal->root_curvature), LEAST_CURVATURE * slope * slope));
  double scale = 1 / member->length;
  const double *root = primal->root_curvature;
  const sparse_lines model = primal->model;
  int64_t at = member->first;
  FOR_EACH_ENTRY(line, at = append_entry(&model, at, index, value * scale * root[index]));
  member->last = at;
}

void primal_model_build(primal_state *primal) {
  descent_run *run = primal->run;
  int64_t entries = 0;
  for (int64_t k = 0; k < primal->working_count; k++) {
    primal->working[k].first = entries;
    entries += line_entries(line_at(run->lines, primal->working[k].column, false));
  }
  run->work += entries;
#pragma omp parallel for num_threads(run->threads) schedule(static, COLUMN_CHUNK)
  for (int64_t k = 0; k < primal->working_count; k++) copy_column(primal, &primal->working[k]);
}
