#include "train/sweeper.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "linalg/vectors.h"
#include "train/totals.h"

#include <stdlib.h>

static treadle_status upload_folds(const train_problem *problem, const sweeper *s) {
  double *folds = allocate(s->x->rows, sizeof *folds);
  if (!folds) return OUT_OF_MEMORY(s->x->owner->context);
#pragma omp parallel for num_threads(threads_for(s->x->owner->context->threads, s->x->rows, WEIGHT_GRAIN))
  for (int64_t i = 0; i < s->x->rows; i++) folds[i] = problem->folds[i];
  treadle_status status = vectors_upload(s->x->owner, s->pattern.vector.fold, 0, folds, s->x->rows);
  free(folds);
  return status;
}

static treadle_status upload_rows(const train_problem *problem, sweeper *s) {
  backend *owner = s->x->owner;
  sweep_vectors *v = &s->pattern.vector;
  const double *row_weights = problem->options.row_weights, *margins = problem->class_margins;
  int64_t rows = s->x->rows, cells = margins ? (int64_t)s->span * s->span : 0;
  vectors row_weight, fold, cost, margin;
  const vectors_request requests[] = {{&v->label, rows, 1},
                                      {&row_weight, row_weights ? rows : 0, 1},
                                      {&fold, problem->folds ? rows : 0, 1},
                                      {&cost, s->span, 1},
                                      {&margin, cells, 1}};
  TRY(vectors_create(owner, FLOAT64, requests, COUNT_OF(requests), &s->memory[0]));
  TRY(vectors_upload(owner, v->label, 0, problem->labels, rows));
  if (row_weights) TRY(vectors_upload(owner, v->row_weight = row_weight, 0, row_weights, rows));
  if (problem->folds) v->fold = fold;
  if (problem->folds) TRY(upload_folds(problem, s));
  if (!loss_ties_classes(problem->options.loss)) return TREADLE_OK;
  s->pattern.classes =
      (class_table){s->span, problem->options.loss == TREADLE_LOSS_SOFTMAX, cost.data, margins ? margin.data : NULL};
  if (margins) TRY(vectors_upload(owner, margin, 0, margins, cells));
  return vectors_upload(owner, cost, 0, problem->class_costs, s->span);
}

static treadle_status mark_free_bias(const train_problem *problem, const weight_map *map, sweeper *s) {
  backend *owner = s->x->owner;
  vectors *is_free = &s->pattern.vector.is_free;
  TRY(vectors_create(owner, FLOAT32, &(vectors_request){is_free, s->x->columns, s->span}, 1, &s->memory[1]));
  for (int64_t j = 0; problem->penalty.frees_bias && s->bias < 0 && j < s->x->columns; j++)
    if (map->source_column[j] == problem->data->columns) s->bias = j;
  const float mark = 1;
  for (int c = 0; s->bias >= 0 && c < s->span; c++)
    TRY(owner->table->upload(owner, (float *)vectors_column(*is_free, c) + s->bias, &mark, sizeof mark));
  return TREADLE_OK;
}

treadle_status sweeper_create(const train_problem *problem, int first, int count, const weight_map *map, sweeper *s) {
  *s = (sweeper){.x = map->x, .span = problem->fit_width, .bias = -1};
  s->pattern = (sweep){.loss = problem->options.loss,
                       .own = problem->own,
                       .penalty = problem->penalty,
                       .fading = problem->smoothness == LOSS_SMOOTH ? 0 : FADING_CURVATURE};
  for (int c = 0; c < count; c++) {
    s->pattern.target[c] = problem->fits[first + c].target;
    TRY(fit_tilt(s->x->owner->context, problem, &problem->fits[first + c], &s->pattern.setting[c].tilt));
  }
  TRY(upload_rows(problem, s));
  return mark_free_bias(problem, map, s);
}

void sweeper_release(sweeper *s) {
  for (int i = 0; i < COUNT_OF(s->memory); i++) vectors_release(s->x->owner, &s->memory[i]);
}

static sweep_kind kind_for_classes(sweep_kind kind) {
  if (kind == SWEEP_LOSS) return SWEEP_CLASS_LOSS;
  if (kind == SWEEP_ALONG_LINE) return SWEEP_CLASS_ALONG_LINE;
  return kind == SWEEP_TANGENT ? SWEEP_CLASS_TANGENT : kind;
}

/* The columns of a tied fit are swept as one, with the zeros between them. */
sweep sweeper_job(const sweeper *s, sweep_kind kind, const column_set *columns, sweep_sums *sums) {
  sweep job = s->pattern;
  job.kind = job.classes.count ? kind_for_classes(kind) : kind;
  job.columns = *columns, job.sums = sums;
  if (sweep_takes_whole_rows(kind))
    job.length = s->x->rows;
  else if (sweep_is_of_weights(kind))
    job.length = (s->span - 1) * job.vector.weight.stride + s->x->columns;
  else
    job.length = (s->span - 1) * job.vector.score.stride + s->x->rows;
  return job;
}
