#include "train/bundle/risk.h"

#include "base/error.h"
#include "base/memory.h"
#include "linalg/matrix.h"
#include "linalg/vectors.h"

#include <stdlib.h>

treadle_status risk_set_precision(risk *r, number_type type) {
  sweep_vectors *v = &r->tangent.vector;
  const vectors_request working[] = {{&v->change, r->x->rows, r->width}, {&v->step, r->x->columns, r->width}};
  vectors_release(r->x->owner, &r->working_memory);
  return vectors_create(r->x->owner, type, working, COUNT_OF(working), &r->working_memory);
}

static treadle_status upload_class_table(const train_problem *problem, vectors cost, vectors margin, risk *r) {
  r->tangent.kind = SWEEP_CLASS_TANGENT;
  r->tangent.classes = (class_table){r->width, cost.data, problem->class_margins ? margin.data : NULL};
  TRY(vectors_upload(r->x->owner, cost, 0, problem->class_costs, r->width));
  if (!problem->class_margins) return TREADLE_OK;
  return vectors_upload(r->x->owner, margin, 0, problem->class_margins, (int64_t)r->width * r->width);
}

treadle_status risk_create(const train_problem *problem, int fit, matrix *x, placement *place, risk *r) {
  const treadle_train_options *options = &problem->options;
  int width = problem->fit_width;
  *r = (risk){
      .x = x, .place = place, .width = width, .is_fresh = true, .tangent = problem_sweep(problem, SWEEP_TANGENT, x)};
  r->tangent.columns = column_set_first(1);
  r->tangent.target[0] = problem->fits[fit].target;

  sweep_vectors *v = &r->tangent.vector;
  vectors sums, cost, margin;
  const vectors_request exact[] = {{&v->label, x->rows, 1},
                                   {&v->score, x->rows, width},
                                   {&v->slope, x->rows, width},
                                   {&v->weight, x->columns, width},
                                   {&sums, sizeof(sweep_sums) / sizeof(double), 1},
                                   {&cost, width, 1},
                                   {&margin, problem->class_margins ? (int64_t)width * width : 0, 1}};
  TRY(vectors_create(x->owner, FLOAT64, exact, COUNT_OF(exact), &r->exact_memory));
  r->tangent.sums = sums.data;
  TRY(risk_set_precision(r, problem_precision(problem, x)));

  if (loss_is_ranked(options->loss)) {
    ranked_task task = {options->loss, options->cost,   options->loss_parameter,
                        x->rows,       problem->labels, problem->groups};
    return ranked_risk_create(x->owner, &task, &r->ranked);
  }
  if (options->loss == TREADLE_LOSS_MULTICLASS_HINGE) TRY(upload_class_table(problem, cost, margin, r));
  return vectors_upload(x->owner, v->label, 0, problem->labels, x->rows);
}

void risk_release(risk *r) {
  ranked_risk_destroy(r->ranked);
  vectors_release(r->x->owner, &r->exact_memory);
  vectors_release(r->x->owner, &r->working_memory);
}

/* Sweeps all the columns of a block as one, with the zeros between them. */
static treadle_status sweep_block(const risk *r, sweep_kind kind, vectors block, double factor, sweep_sums *sums) {
  sweep job = r->tangent;
  job.kind = kind, job.length = block.stride * r->width, job.factor[0] = factor, job.sums = sums;
  return r->x->owner->table->run_sweep(r->x->owner, &job);
}

static treadle_status read_sums(const risk *r, sweep_sums *sums) {
  return r->x->owner->table->download(r->x->owner, sums, r->tangent.sums, sizeof *sums);
}

treadle_status risk_refresh(risk *r, double *penalty) {
  sweep_sums sums;
  r->is_fresh = true;
  TRY(matrix_multiply_all(r->x, PRODUCT_PLAIN, risk_weight(r), r->tangent.vector.score, r->width));
  TRY(sweep_block(r, SWEEP_PENALTY, risk_weight(r), 0, r->tangent.sums));
  TRY(read_sums(r, &sums));
  *penalty = sums.first;
  return TREADLE_OK;
}

treadle_status risk_follow_step(risk *r) {
  r->is_fresh = false;
  return matrix_multiply_all(r->x, PRODUCT_PLAIN, risk_step(r), r->tangent.vector.change, r->width);
}

treadle_status risk_tangent(risk *r, double length, sweep_sums *sums) {
  backend *owner = r->x->owner;
  const sweep_vectors *v = &r->tangent.vector;
  ranked_tangent at = {v->score, v->slope, v->change, length, v->step.type == FLOAT64 || r->is_fresh, r->tangent.sums};
  r->tangent.factor[0] = length;
  TRY(r->ranked ? ranked_risk_tangent(r->ranked, &at) : owner->table->run_sweep(owner, &r->tangent));
  return read_sums(r, sums);
}

treadle_status risk_blunt_tangent(risk *r, double length, double blur, sweep_sums *sums) {
  sweep job = r->tangent;
  job.kind = SWEEP_BLUNT_TANGENT, job.factor[0] = length, job.blur = blur;
  TRY(r->x->owner->table->run_sweep(r->x->owner, &job));
  return read_sums(r, sums);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the product writes it */
treadle_status risk_gradient(risk *r, double *slope) {
  placement_count_pair(r->place, r->width); /* with the product that gave the scores */
  vectors out = {slope, risk_weight(r).stride, FLOAT64};
  return matrix_multiply_all(r->x, PRODUCT_TRANSPOSED, r->tangent.vector.slope, out, r->width);
}

treadle_status risk_advance(risk *r, double length) {
  TRY(sweep_block(r, SWEEP_ADVANCE_WEIGHTS, risk_weight(r), length, NULL));
  return sweep_block(r, SWEEP_ADVANCE_SCORES, r->tangent.vector.score, length, NULL);
}

treadle_status risk_class_midpoint(const risk *r, const double *labels, double *midpoint) {
  double *scores = allocate(r->x->rows, sizeof *scores), sum[2] = {0}, rows[2] = {0};
  if (!scores) return OUT_OF_MEMORY(r->place->context);
  treadle_status status = vectors_download(r->x->owner, scores, r->tangent.vector.score, 0, r->x->rows);
  for (int64_t i = 0; status == TREADLE_OK && i < r->x->rows; i++) {
    bool is_positive = labels[i] == r->tangent.target[0].positive_label;
    sum[is_positive] += scores[i], rows[is_positive]++;
  }
  free(scores);
  TRY(status);
  *midpoint = (sum[0] / rows[0] + sum[1] / rows[1]) / 2;
  return TREADLE_OK;
}
