#include "train/newton/objective.h"

#include "base/error.h"

treadle_status objective_set_precision(objective *f, number_type type) {
  sweep_vectors *v = &f->sweeps.pattern.vector;
  int64_t rows = f->x->rows, columns = f->x->columns;
  int width = f->width * f->sweeps.span;
  const vectors_request working[] = {
      {&v->curvature, rows, width},         {&v->change, rows, objective_is_tied(f) ? width : 0},
      {&v->preconditioner, columns, width}, {&v->step, columns, width},
      {&v->residual, columns, width},       {&v->direction, columns, width},
      {&v->product, columns, width}};
  vectors_release(f->x->owner, &f->working_memory);
  return vectors_create(f->x->owner, type, working, COUNT_OF(working), &f->working_memory);
}

treadle_status objective_create(const train_problem *problem, int first, int width, const weight_map *map,
                                placement *place, objective *f) {
  matrix *x = map->x;
  *f = (objective){.problem = problem, .x = x, .place = place, .width = width, .fit = problem->fits + first};
  TRY(sweeper_create(problem, first, width, map, &f->sweeps));
  sweep_vectors *v = &f->sweeps.pattern.vector;
  int all = width * f->sweeps.span;
  vectors sums;
  const vectors_request exact[] = {
      {&v->score, x->rows, all},       {&v->trial_score, x->rows, all},
      {&v->slope, x->rows, all},       {&v->shift, x->rows, objective_is_softened(f) ? all : 0},
      {&v->weight, x->columns, all},   {&v->trial_weight, x->columns, all},
      {&v->gradient, x->columns, all}, {&sums, MOST_WIDTH * sizeof(sweep_sums) / sizeof(double), SUMS_NONE}};
  TRY(vectors_create(x->owner, FLOAT64, exact, COUNT_OF(exact), &f->exact_memory));
  f->sums = sums.data;
  return objective_set_precision(f, problem_precision(problem, x));
}

void objective_release(objective *f) {
  sweeper_release(&f->sweeps);
  vectors_release(f->x->owner, &f->exact_memory);
  vectors_release(f->x->owner, &f->working_memory);
}

treadle_status objective_apply(const objective *f, sweep_kind kind, const column_set *columns, double factor,
                               sums_slot slot) {
  sweep job = objective_sweep(f, kind, columns, slot);
  for (int c = 0; c < f->width; c++) job.factor[c] = factor;
  return objective_run(f, &job);
}

treadle_status objective_read(const objective *f, sums_slot slot, sweep_sums sums[MOST_WIDTH]) {
  return f->x->owner->table->download(f->x->owner, sums, objective_slot(f, slot), (size_t)f->width * sizeof *sums);
}

treadle_status objective_multiply(objective *f, product_kind kind, const column_set *columns, vectors in, vectors out) {
  if (objective_is_tied(f)) return matrix_multiply_all(f->x, kind, in, out, columns->count * f->sweeps.span);
  return matrix_multiply(f->x, &(product){kind, *columns, .in = in, .out = out});
}

treadle_status objective_bend(objective *f, const column_set *columns) {
  const sweep_vectors *v = objective_vectors(f);
  placement_count_pair(f->place, columns->count * f->sweeps.span);
  if (!objective_is_tied(f))
    return matrix_multiply(f->x, &(product){PRODUCT_NORMAL, *columns, v->direction, v->curvature, .out = v->product});
  TRY(objective_multiply(f, PRODUCT_PLAIN, columns, v->direction, v->change));
  TRY(objective_apply(f, SWEEP_CLASS_BEND, columns, 0, SUMS_NONE));
  return objective_multiply(f, PRODUCT_TRANSPOSED, columns, v->change, v->product);
}

treadle_status objective_score(objective *f, const column_set *columns) {
  for (int k = 0; k < columns->count; k++) f->fit[columns->member[k]].scores_blended = false;
  return objective_multiply(f, PRODUCT_PLAIN, columns, objective_vectors(f)->weight, objective_vectors(f)->score);
}

treadle_status objective_evaluate(objective *f, const column_set *columns) {
  const sweep_vectors *v = objective_vectors(f);
  const penalty_rule *penalty = &f->problem->penalty;
  bool is_pure_l1 = penalty->l2 == 0, has_free_slope = penalty->frees_bias && objective_is_tied(f);
  TRY(objective_apply(f, SWEEP_LOSS, columns, 0, SUMS_EVEN));
  TRY(objective_multiply(f, PRODUCT_TRANSPOSED, columns, v->slope, v->gradient));
  TRY(objective_apply(f, SWEEP_GRADIENT, columns, 0, SUMS_ODD));
  if (is_pure_l1 || has_free_slope)
    TRY(objective_apply(f, SWEEP_VIOLATION, columns, is_pure_l1 ? 1 / penalty->l1 : 0, SUMS_OTHER));
  placement_count_pair(f->place, columns->count * f->sweeps.span); /* with the product that gave the scores */

  sweep_sums sums[SUMS_NONE][MOST_WIDTH];
  TRY(f->x->owner->table->download(f->x->owner, sums, f->sums, sizeof sums));
  for (int k = 0; k < columns->count; k++) {
    int c = columns->member[k];
    sweep_sums rows = sums[SUMS_EVEN][c], weights = sums[SUMS_ODD][c], violations = sums[SUMS_OTHER][c];
    f->column[c].now = (evaluation){.soft_loss = rows.first,
                                    .softening_gap = fmax(0, rows.second),
                                    .loss = rows.third,
                                    .penalty = weights.first,
                                    .squares = weights.second,
                                    .along_weights = weights.third,
                                    .violation = is_pure_l1 ? pow(violations.first, 1.0 / 8) : 0,
                                    .free_slope = has_free_slope ? violations.second : 0};
  }
  return TREADLE_OK;
}
