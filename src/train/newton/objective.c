#include "train/newton/objective.h"

#include "base/error.h"

treadle_status objective_set_precision(objective *f, number_type type) {
  sweep_vectors *v = &f->vector;
  int64_t rows = f->x->rows, columns = f->x->columns;
  const vectors_request working[] = {{&v->curvature, rows, f->width},    {&v->preconditioner, columns, f->width},
                                     {&v->step, columns, f->width},      {&v->residual, columns, f->width},
                                     {&v->direction, columns, f->width}, {&v->product, columns, f->width}};
  vectors_release(f->x->owner, &f->working_memory);
  return vectors_create(f->x->owner, type, working, COUNT_OF(working), &f->working_memory);
}

treadle_status objective_create(const train_problem *problem, int first, int width, matrix *x, placement *place,
                                objective *f) {
  *f = (objective){.problem = problem, .x = x, .place = place, .width = width, .fit = problem->fits + first};
  sweep_vectors *v = &f->vector;
  vectors sums;
  const vectors_request exact[] = {
      {&v->label, x->rows, 1},           {&v->score, x->rows, width},
      {&v->trial_score, x->rows, width}, {&v->slope, x->rows, width},
      {&v->weight, x->columns, width},   {&v->trial_weight, x->columns, width},
      {&v->gradient, x->columns, width}, {&sums, MOST_WIDTH * sizeof(sweep_sums) / sizeof(double), SUMS_NONE}};
  TRY(vectors_create(x->owner, FLOAT64, exact, COUNT_OF(exact), &f->exact_memory));
  f->sums = sums.data;
  TRY(vectors_upload(x->owner, v->label, 0, problem->labels, x->rows));
  return objective_set_precision(f, problem_precision(problem, x));
}

void objective_release(objective *f) {
  vectors_release(f->x->owner, &f->exact_memory);
  vectors_release(f->x->owner, &f->working_memory);
}

sweep objective_sweep(const objective *f, sweep_kind kind, const column_set *columns, sums_slot slot) {
  sweep job = problem_sweep(f->problem, kind, f->x);
  job.columns = *columns, job.vector = f->vector, job.sums = objective_slot(f, slot);
  for (int c = 0; c < f->width; c++) job.target[c] = f->fit[c].target;
  return job;
}

treadle_status objective_run(const objective *f, const sweep *job) {
  return job->columns.count ? f->x->owner->table->run_sweep(f->x->owner, job) : TREADLE_OK;
}

treadle_status objective_read(const objective *f, sums_slot slot, sweep_sums sums[MOST_WIDTH]) {
  return f->x->owner->table->download(f->x->owner, sums, objective_slot(f, slot), (size_t)f->width * sizeof *sums);
}

treadle_status objective_score(objective *f, const column_set *columns) {
  for (int k = 0; k < columns->count; k++) f->fit[columns->member[k]].scores_blended = false;
  return matrix_multiply(f->x, &(product){PRODUCT_PLAIN, *columns, .in = f->vector.weight, .out = f->vector.score});
}

treadle_status objective_evaluate(objective *f, const column_set *columns) {
  const sweep_vectors *v = &f->vector;
  sweep losses = objective_sweep(f, SWEEP_LOSS, columns, SUMS_EVEN);
  sweep gradient = objective_sweep(f, SWEEP_GRADIENT, columns, SUMS_ODD);
  TRY(objective_run(f, &losses));
  TRY(matrix_multiply(f->x, &(product){PRODUCT_TRANSPOSED, *columns, .in = v->slope, .out = v->gradient}));
  TRY(objective_run(f, &gradient));
  placement_count_pair(f->place, columns->count); /* with the product that gave the scores */

  sweep_sums loss[MOST_WIDTH], squares[MOST_WIDTH];
  TRY(objective_read(f, SUMS_EVEN, loss));
  TRY(objective_read(f, SUMS_ODD, squares));
  for (int k = 0; k < columns->count; k++) {
    int c = columns->member[k];
    f->fit[c].loss = loss[c].first;
    f->fit[c].objective = squares[c].first / 2 + loss[c].first;
    f->fit[c].excess = squares[c].second / 2;
  }
  return TREADLE_OK;
}
