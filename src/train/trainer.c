#include "train/trainer.h"

#include "backend/gpu.h"
#include "base/clock.h"
#include "base/error.h"
#include "linalg/matrix.h"
#include "train/bundle/bundle.h"
#include "train/checkpoint.h"
#include "train/descent/descent.h"
#include "train/newton/newton.h"
#include "train/ranks_matrix.h"
#include "train/room.h"
#include "train/settings.h"

#include <stdlib.h>
#include <string.h>

treadle_status trainer_open(treadle_context *context, const train_problem *problem, double rounds, trainer *t) {
  double started = clock_seconds();
  TRY(placement_choose(context, problem, rounds, &t->place));
  t->device = t->place.chosen->name;
  t->method = problem->options.method;
  t->wait_seconds = t->place.chosen == &t->place.cpu.base ? 0 : clock_seconds() - started;
  t->prepare_seconds += clock_seconds() - started;
  return TREADLE_OK;
}

void trainer_release(trainer *t) {
  free(t->source_column);
  matrix_discard(t->x);
  matrix_discard(t->lines);
  t->source_column = NULL;
  t->x = t->lines = NULL;
}

static bool takes_newton_steps(treadle_method method) {
  return method == TREADLE_METHOD_NEWTON || method == TREADLE_METHOD_LAGRANGIAN;
}

static treadle_status prepare_on_chosen(trainer *t, const train_problem *problem) {
  backend *device = t->place.chosen;
  TRY(report_progress(device->context, "prepare", -1));
  if (problem->own && device != &t->place.cpu.base)
    TRY(gpu_load_own_loss(device->context, problem->own, takes_newton_steps(problem->options.method)));
  matrix_source source = matrix_source_of(problem->data, problem->options.bias);
  source.room = t->place.room;
  TRY(matrix_prepare_from(device, &source, &t->x));
  if (t->x->streamed_entries)
    notify(device->context, TREADLE_NOTE, "%s has no room for %.0f%% of the data, which are streamed from the host",
           device->name, ceil(100 * (double)t->x->streamed_entries / (double)source.entries));
  return matrix_source_columns(t->x, &t->source_column);
}

/* After a failure: whether the fit may be tried again, with less of the matrix on the card or else on the CPU. */
static bool retreat(trainer *t, const train_problem *problem, treadle_status status) {
  if (!placement_may_retreat(&t->place, status)) return false;
  trainer_release(t);
  return placement_retreat(&t->place, problem, trainer_block_width(problem), status);
}

/* This is a rank's last chance to leave a GPU that fails it. */
static treadle_status prepare_among_ranks(trainer *t, const train_problem *problem) {
  treadle_status status = problem->data->rows > 0 ? prepare_on_chosen(t, problem) : TREADLE_OK;
  if (status == TREADLE_OK && t->x && t->x->owner != &t->place.cpu.base && !dataset_is_on_card(problem->data))
    status = gpu_expect_room(t->place.context, room_for_vectors(problem, trainer_block_width(problem)));
  while (retreat(t, problem, status)) status = prepare_on_chosen(t, problem);
  TRY(status);
  t->device = t->place.chosen->name;
  int64_t columns = problem->data->columns + (problem->options.bias >= 0);
  return ranks_matrix_join(t->place.chosen, columns, &t->x, &t->source_column);
}

static treadle_status prepare(trainer *t, const train_problem *problem) {
  TRY(t->place.is_fixed ? prepare_among_ranks(t, problem) : prepare_on_chosen(t, problem));
  if (!problem->options.start || !dataset_is_on_card(problem->data)) return TREADLE_OK;
  return weights_clear_unseen(&(weight_map){problem->model, t->x, t->source_column});
}

/* Time spent on preparing does not count as solving. */
static treadle_status count_preparing(trainer *t, train_problem *problem, double started) {
  double seconds = clock_seconds() - started;
  t->prepare_seconds += seconds;
  return problem_start_clock(t->place.context, problem, problem->started + seconds);
}

/* Prepares the matrix, unless the chosen device holds it already. */
static treadle_status need_matrix(trainer *t, train_problem *problem, weight_map *map) {
  treadle_status status = TREADLE_OK;
  if (!t->x || placement_must_move(&t->place, t->x)) {
    double started = clock_seconds();
    trainer_release(t);
    status = prepare(t, problem);
    if (status != TREADLE_OK) trainer_release(t);
    if (status == TREADLE_OK || !t->place.is_fixed) TRY(count_preparing(t, problem, started));
  }
  *map = (weight_map){problem->model, t->x, t->source_column};
  return status;
}

/* A bundle's planes want all the memory for one. */
int trainer_block_width(const train_problem *problem) {
  return takes_newton_steps(problem->options.method) && !loss_ties_classes(problem->options.loss) ? MOST_WIDTH : 1;
}

/* The one place where fits meet a method. It returns when they have ended, or must go on elsewhere. */
static treadle_status run_method(trainer *t, train_problem *problem, int first, int count) {
  weight_map map;
  TRY(need_matrix(t, problem, &map));
  if (takes_newton_steps(problem->options.method)) return newton_solve(problem, first, count, &map, &t->place);
  return bundle_solve(problem, first, &map, &t->place);
}

/* After a failure the block's fits are as they were, like its weights in the model, so it can be tried again. */
static treadle_status solve_block(trainer *t, train_problem *problem, int first, int count) {
  column_fit *fits = problem->fits + first, before[MOST_WIDTH];
  memcpy(before, fits, (size_t)count * sizeof *fits);
  t->device = t->place.chosen->name;
  t->method = problem->options.method;
  treadle_status status = run_method(t, problem, first, count);
  if (status != TREADLE_OK) memcpy(fits, before, (size_t)count * sizeof *fits);
  for (int c = 0; c < count; c++) fits[c].is_warm |= fits[c].iterations > 0;
  if (status == TREADLE_OK && first + count < problem->fit_count) checkpoint_if_due(problem, NULL);
  return status;
}

static int next_running(const train_problem *problem, int fit) {
  while (fit < problem->fit_count && problem->fits[fit].state != FIT_RUNNING) fit++;
  return fit;
}

/* Blocks are as wide as memory allows. */
static treadle_status solve_blocks(trainer *t, train_problem *problem) {
  int widest = trainer_block_width(problem);
  for (int first = next_running(problem, 0); first < problem->fit_count; first = next_running(problem, first)) {
    int count = (int)least(widest, problem->fit_count - first);
    treadle_status status = solve_block(t, problem, first, count);
    if (t->place.is_fixed) TRY(status);
    if (t->x && count > 1 && (status == TREADLE_ERROR_MEMORY || status == TREADLE_ERROR_DEVICE_MEMORY))
      widest = count / 2;
    else if (retreat(t, problem, status))
      widest = trainer_block_width(problem);
    else
      TRY(status);
  }
  return TREADLE_OK;
}

static treadle_status run_descent(trainer *t, train_problem *problem) {
  if (!t->lines) {
    double started = clock_seconds();
    TRY(report_progress(t->place.context, "prepare", -1));
    matrix_source source = matrix_source_of(problem->data, descent_bias(problem));
    source.layout = descent_layout(problem);
    TRY(matrix_prepare_from(&t->place.cpu.base, &source, &t->lines));
    TRY(count_preparing(t, problem, started));
  }
  t->method = TREADLE_METHOD_DESCENT;
  return descent_solve(problem, t->lines, t->place.descent_passes, &t->place.products);
}

/* What descent leaves goes to the usual method, and so do all later rounds. */
static treadle_status descend_first(trainer *t, train_problem *problem) {
  if (!t->place.descends) return TREADLE_OK;
  treadle_status status = run_descent(t, problem);
  if (status == TREADLE_OK && next_running(problem, 0) == problem->fit_count) return TREADLE_OK;
  bool may_go_on = status == TREADLE_OK || (status == TREADLE_ERROR_MEMORY && problem->method_is_auto);
  if (!may_go_on) return status;
  trainer_release(t);
  return placement_leave_descent(&t->place);
}

treadle_status trainer_solve(trainer *t, train_problem *problem) {
  TRY(problem_start_clock(t->place.context, problem, clock_seconds() - t->solve_seconds));
  treadle_status status = descend_first(t, problem);
  if (status == TREADLE_OK) status = solve_blocks(t, problem);
  t->solve_seconds = clock_seconds() - problem->started;
  return status;
}
