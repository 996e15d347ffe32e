#include "train/bundle/risk.h"

#include "base/error.h"
#include "base/memory.h"
#include "linalg/matrix.h"
#include "linalg/vectors.h"

#include <stdlib.h>

treadle_status risk_set_precision(risk *r, number_type type) {
  sweep_vectors *v = &r->sweeps.pattern.vector;
  const vectors_request working[] = {{&v->change, r->x->rows, r->sweeps.span},
                                     {&v->step, r->x->columns, r->sweeps.span}};
  vectors_release(r->x->owner, &r->working_memory);
  return vectors_create(r->x->owner, type, working, COUNT_OF(working), &r->working_memory);
}

treadle_status risk_create(const train_problem *problem, int fit, const weight_map *map, placement *place, risk *r) {
  const treadle_train_options *options = &problem->options;
  matrix *x = map->x;
  *r = (risk){.x = x, .place = place, .is_fresh = true};
  TRY(sweeper_create(problem, fit, 1, map, &r->sweeps));
  sweep_vectors *v = &r->sweeps.pattern.vector;
  vectors sums;
  const vectors_request exact[] = {{&v->score, x->rows, r->sweeps.span},
                                   {&v->slope, x->rows, r->sweeps.span},
                                   {&v->weight, x->columns, r->sweeps.span},
                                   {&sums, sizeof(sweep_sums) / sizeof(double), 1}};
  TRY(vectors_create(x->owner, FLOAT64, exact, COUNT_OF(exact), &r->exact_memory));
  r->sums = sums.data;
  TRY(risk_set_precision(r, problem_precision(problem, x)));
  if (!loss_is_ranked(options->loss)) return TREADLE_OK;
  ranked_task task = {options->loss,           problem->fits[fit].target.negative_cost,
                      options->loss_parameter, x->rows,
                      problem->labels,         problem->groups};
  return ranked_risk_create(x->owner, &task, &r->ranked);
}

void risk_release(risk *r) {
  sweeper_release(&r->sweeps);
  ranked_risk_destroy(r->ranked);
  vectors_release(r->x->owner, &r->exact_memory);
  vectors_release(r->x->owner, &r->working_memory);
}

static sweep risk_sweep(const risk *r, sweep_kind kind, double factor, sweep_sums *sums) {
  sweep job = sweeper_job(&r->sweeps, kind, &(column_set){.count = 1}, sums);
  job.factor[0] = factor;
  return job;
}

static treadle_status risk_apply(const risk *r, sweep_kind kind, double factor, sweep_sums *sums) {
  sweep job = risk_sweep(r, kind, factor, sums);
  return sweeper_run(&r->sweeps, &job);
}

static treadle_status read_sums(const risk *r, sweep_sums *sums) {
  return r->x->owner->table->download(r->x->owner, sums, r->sums, sizeof *sums);
}

treadle_status risk_refresh(risk *r, double factor, double *penalty) {
  sweep_sums sums;
  r->is_fresh = true;
  TRY(risk_apply(r, SWEEP_SHRINK, factor, r->sums));
  TRY(matrix_multiply_all(r->x, PRODUCT_PLAIN, risk_weight(r), r->sweeps.pattern.vector.score, r->sweeps.span));
  TRY(read_sums(r, &sums));
  *penalty = sums.first;
  return TREADLE_OK;
}

treadle_status risk_follow_step(risk *r) {
  r->is_fresh = false;
  return matrix_multiply_all(r->x, PRODUCT_PLAIN, risk_step(r), r->sweeps.pattern.vector.change, r->sweeps.span);
}

treadle_status risk_tangent(risk *r, double length, sweep_sums *sums) {
  const sweep_vectors *v = &r->sweeps.pattern.vector;
  ranked_tangent at = {v->score, v->slope, v->change, length, v->step.type == FLOAT64 || r->is_fresh, r->sums};
  TRY(r->ranked ? ranked_risk_tangent(r->ranked, &at) : risk_apply(r, SWEEP_TANGENT, length, r->sums));
  return read_sums(r, sums);
}

treadle_status risk_blunt_tangent(risk *r, double length, double blur, sweep_sums *sums) {
  sweep job = risk_sweep(r, SWEEP_BLUNT_TANGENT, length, r->sums);
  job.blur = blur;
  TRY(sweeper_run(&r->sweeps, &job));
  return read_sums(r, sums);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the product writes it */
treadle_status risk_gradient(risk *r, double *slope) {
  placement_count_pair(r->place, r->sweeps.span); /* with the product that gave the scores */
  vectors out = {slope, risk_weight(r).stride, FLOAT64};
  return matrix_multiply_all(r->x, PRODUCT_TRANSPOSED, r->sweeps.pattern.vector.slope, out, r->sweeps.span);
}

treadle_status risk_advance(risk *r, double length) {
  TRY(risk_apply(r, SWEEP_ADVANCE_WEIGHTS, length, NULL));
  return risk_apply(r, SWEEP_ADVANCE_SCORES, length, NULL);
}

treadle_status risk_class_midpoint(const risk *r, const double *labels, double *midpoint) {
  double *scores = allocate(r->x->rows, sizeof *scores), sum[2] = {0}, rows[2] = {0};
  if (!scores) return OUT_OF_MEMORY(r->place->context);
  treadle_status status = vectors_download(r->x->owner, scores, r->sweeps.pattern.vector.score, 0, r->x->rows);
  for (int64_t i = 0; status == TREADLE_OK && i < r->x->rows; i++) {
    bool is_positive = labels[i] == r->sweeps.pattern.target[0].positive_label;
    sum[is_positive] += scores[i], rows[is_positive]++;
  }
  free(scores);
  TRY(status);
  *midpoint = (sum[0] / rows[0] + sum[1] / rows[1]) / 2;
  return TREADLE_OK;
}
