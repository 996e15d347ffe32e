#include "train/select/tile.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "train/classes.h"
#include "train/select/folds.h"

#include <stdlib.h>
#include <string.h>

static int member_count(const fit_tile *tile) { return tile->folds * tile->costs; }

static int threads_for_tile(const treadle_context *context, const fit_tile *tile) {
  const treadle_model *model = tile->problem.model;
  return threads_for(context->threads, model_rows(model) * model->columns, WEIGHT_GRAIN);
}

static treadle_status create_members(treadle_context *context, fit_tile *tile) {
  train_problem *problem = &tile->problem;
  int columns = 0;
  tile->members = allocate_zeroed(member_count(tile), sizeof *tile->members);
  if (!tile->members) return OUT_OF_MEMORY(context);
  for (int i = 0; i < member_count(tile); i++) {
    tile_member *member = &tile->members[i];
    TRY(problem_create_model(context, problem, &tile->tracks[i % tile->folds].classes, &member->model));
    problem->fit_width = loss_ties_classes(problem->options.loss) ? member->model->columns : 1;
    member->first_column = columns;
    member->first_fit = problem->fit_count;
    member->fit_count = member->model->columns / problem->fit_width;
    columns += member->model->columns;
    problem->fit_count += member->fit_count;
  }
  problem->model = tile->members[0].model;
  if (member_count(tile) == 1) return TREADLE_OK;
  tile->wide = *problem->model;
  tile->wide.columns = columns;
  tile->wide.weights = allocate(model_rows(&tile->wide) * columns, sizeof *tile->wide.weights);
  problem->model = &tile->wide;
  return tile->wide.weights ? TREADLE_OK : OUT_OF_MEMORY(context);
}

static treadle_status pose_members(treadle_context *context, fit_tile *tile) {
  train_problem *problem = &tile->problem;
  problem->fits = allocate(problem->fit_count, sizeof *problem->fits);
  if (!problem->fits) return OUT_OF_MEMORY(context);
  for (int i = 0; i < member_count(tile); i++) {
    const fold_track *track = &tile->tracks[i % tile->folds];
    double cost = ldexp(tile->first_cost, i / tile->folds) * track->cost_factor;
    for (int k = 0; k < tile->members[i].fit_count; k++) {
      column_fit *fit = &problem->fits[tile->members[i].first_fit + k];
      *fit = problem_pose_fit(problem, &track->classes, k, cost);
      fit->target.fold = track->fold;
      fit->is_warm = track_is_warm(track);
    }
  }
  return TREADLE_OK;
}

/* Copies between the members' models and the wide one. */
static void exchange_columns(const treadle_context *context, const fit_tile *tile, bool into_wide) {
  const treadle_model *wide = &tile->wide;
  int64_t rows = wide->weights ? model_rows(wide) : 0;
#pragma omp parallel for num_threads(threads_for_tile(context, tile))
  for (int64_t j = 0; j < rows; j++) {
    for (const tile_member *member = tile->members; member < tile->members + member_count(tile); member++) {
      double *narrow = member->model->weights + j * member->model->columns;
      double *shared = wide->weights + j * wide->columns + member->first_column;
      double *to = into_wide ? shared : narrow, *from = into_wide ? narrow : shared;
      for (int c = 0; c < member->model->columns; c++) to[c] = from[c];
    }
  }
}

static void start_members(const treadle_context *context, const fit_tile *tile) {
#pragma omp parallel for num_threads(threads_for_tile(context, tile))
  for (int i = 0; i < member_count(tile); i++) {
    const fold_track *track = &tile->tracks[i % tile->folds];
    if (track_is_warm(track))
      track_predict(track, i / tile->folds + 1, tile->problem.penalty.l1 > 0, tile->members[i].model->weights);
  }
  exchange_columns(context, tile, true);
}

static int64_t count_nonzero_weights(const treadle_model *model) {
  int64_t count = 0;
  for (int64_t j = 0; j < model->features * model->columns; j++) count += model->weights[j] != 0;
  return count;
}

static void finish_members(const treadle_context *context, const fit_tile *tile) {
  exchange_columns(context, tile, false);
#pragma omp parallel for num_threads(threads_for_tile(context, tile))
  for (int fold = 0; fold < tile->folds; fold++) {
    for (int cost = 0; cost < tile->costs; cost++) {
      tile_member *member = tile_member_at(tile, fold, cost);
      member->moved = track_advance(&tile->tracks[fold], member->model->weights, tile->problem.fresh_fit.gap);
      member->nonzero_weights = count_nonzero_weights(member->model);
    }
  }
}

static treadle_status number_classes(treadle_context *context, fit_tile *tile) {
  train_problem *problem = &tile->problem;
  problem->labels = allocate(problem->data->rows, sizeof *problem->labels);
  return problem->labels ? classes_tabulate(context, &tile->tracks->classes, problem) : OUT_OF_MEMORY(context);
}

static treadle_status blame_fold(treadle_context *context, int fold) {
  char cause[MESSAGE_BYTES];
  memcpy(cause, context->message, sizeof cause);
  return FAIL(context, TREADLE_ERROR_INPUT, "without fold %d, %s", fold, cause);
}

/* The trainer keeps its device, but its matrix is of the copy for as long as that lives. */
static treadle_status solve_on_copy(trainer *t, const train_problem *whole, fit_tile *tile) {
  train_problem *problem = &tile->problem;
  if (tile->tracks->classes.count == 1) { /* there is nothing to rank, so weights of 0 are best */
    problem->fits[0] = (column_fit){.state = FIT_CONVERGED};
    return TREADLE_OK;
  }
  TRY(folds_copy_outside(t->place.context, whole, tile->tracks->fold, &tile->copy, &problem->labels, &problem->groups));
  problem->data = tile->copy;
  problem->folds = NULL;
  problem->fits[0].target.fold = 0;
  treadle_status status = trainer_solve(t, problem);
  trainer_release(t);
  return status == TREADLE_ERROR_INPUT ? blame_fold(t->place.context, tile->tracks->fold) : status;
}

treadle_status tile_solve(trainer *t, const train_problem *whole, fit_tile *tile) {
  treadle_context *context = t->place.context;
  train_problem *problem = &tile->problem;
  *problem = *whole;
  problem->options.cost = tile->first_cost * tile->tracks->cost_factor;
  problem->options.trace = NULL;
  problem->class_costs = problem->class_margins = NULL;
  problem->fits = NULL;
  problem->fit_count = 0;

  TRY(create_members(context, tile));
  TRY(pose_members(context, tile));
  if (loss_ties_classes(whole->options.loss)) TRY(number_classes(context, tile));
  start_members(context, tile);
  TRY(loss_is_ranked(whole->options.loss) && whole->folds ? solve_on_copy(t, whole, tile) : trainer_solve(t, problem));
  finish_members(context, tile);
  return TREADLE_OK;
}

void tile_release(const train_problem *whole, fit_tile *tile) {
  train_problem *problem = &tile->problem;
  for (int i = 0; tile->members && i < member_count(tile); i++) treadle_model_destroy(tile->members[i].model);
  if (problem->labels != whole->labels) free(problem->labels);
  if (problem->groups != whole->groups) free(problem->groups);
  free(problem->class_costs);
  free(problem->class_margins);
  free(problem->fits);
  free(tile->members);
  free(tile->wide.weights);
  treadle_dataset_destroy(tile->copy);
}
