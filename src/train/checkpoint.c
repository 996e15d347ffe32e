#include "train/checkpoint.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "train/settings.h"
#include "treadle/output.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_SECONDS 60.0 /* little to lose, and long beside the writing of a hundred million weights */

treadle_status checkpoint_check_options(treadle_context *context, const treadle_train_options *options) {
  if (!(options->checkpoint_seconds >= 0 && isfinite(options->checkpoint_seconds)))
    return REFUSE_OPTION(context,
                         "the time between checkpoints (--checkpoint-every) is %g, but must be finite and above 0",
                         options->checkpoint_seconds);
  if (options->checkpoint && options->method == TREADLE_METHOD_DESCENT)
    return REFUSE_OPTION(context, "coordinate descent keeps no checkpoint (--checkpoint): use --solver auto");
  return TREADLE_OK;
}

/* The weights are the same on every rank, so the first needs nothing from the others. */
treadle_status checkpoint_open(treadle_context *context, train_problem *problem, checkpoint *state) {
  if (!problem->options.checkpoint || ranks_own(context) != 0) return TREADLE_OK;
  TRY(treadle_output_check(context, problem->options.checkpoint));
  *state = (checkpoint){.context = context, .tried_at = clock_seconds()};
  problem->checkpoint = state;
  return TREADLE_OK;
}

static treadle_status take_live_weights(const live_weights *live, treadle_model *copy) {
  weight_map into_copy = *live->map;
  into_copy.model = copy;
  TRY(weights_store(&into_copy, live->first, live->width, live->weight));
  return live->find_threshold ? live->find_threshold(live->fit, &copy->rho) : TREADLE_OK;
}

/* The problem's own model stays as it is, since a block that fails on one device begins again from it on another. */
static treadle_status write_copy(treadle_context *context, const train_problem *problem, const live_weights *live) {
  treadle_model copy = *problem->model;
  int64_t count = model_rows(&copy) * copy.columns;
  copy.weights = allocate(count, sizeof *copy.weights);
  if (!copy.weights) return OUT_OF_MEMORY(context);
  memcpy(copy.weights, problem->model->weights, (size_t)count * sizeof *copy.weights);
  treadle_status status = live ? take_live_weights(live, &copy) : TREADLE_OK;
  if (status == TREADLE_OK) {
    problem_finish_model(problem, &copy);
    copy.used = problem->used;
    status = treadle_model_write(context, &copy, problem->options.checkpoint);
  }
  free(copy.weights);
  return status;
}

/* The progress callback is not asked meanwhile: if it has cancelled the fit, it would cancel the writing too. */
static bool save(const train_problem *problem, const live_weights *live) {
  checkpoint *state = problem->checkpoint;
  treadle_context *context = state->context;
  treadle_progress_callback *callback = context->on_progress;
  context->on_progress = NULL;
  bool is_saved = write_copy(context, problem, live) == TREADLE_OK;
  context->on_progress = callback;
  state->tried_at = clock_seconds();
  return is_saved;
}

void checkpoint_if_due(const train_problem *problem, const live_weights *live) {
  checkpoint *state = problem->checkpoint;
  double interval = problem->options.checkpoint_seconds > 0 ? problem->options.checkpoint_seconds : USUAL_SECONDS;
  if (!state || ranks_clock(state->context) - state->tried_at < interval) return;
  bool was_failing = state->is_failing;
  state->is_failing = !save(problem, live);
  if (state->is_failing && !was_failing)
    notify(state->context, TREADLE_WARNING, "the checkpoint is not saved: %s. The fit goes on, and will try again",
           state->context->message);
}

/* The context keeps the message of what ended the fit. */
static bool save_last(const train_problem *problem, const live_weights *live) {
  treadle_context *context = problem->checkpoint->context;
  char message[MESSAGE_BYTES];
  memcpy(message, context->message, sizeof message);
  bool is_saved = save(problem, live);
  if (!is_saved) notify(context, TREADLE_WARNING, "the checkpoint is not saved: %s", context->message);
  memcpy(context->message, message, sizeof message);
  return is_saved;
}

/* Among ranks, a cancellation may be another's, and reach this one in the middle of a step. */
treadle_status checkpoint_if_cancelled(const train_problem *problem, const live_weights *live, treadle_status status) {
  checkpoint *state = problem->checkpoint;
  if (status != TREADLE_CANCELLED || !state || state->is_last || ranks_are_many(state->context)) return status;
  state->is_last = true;
  if (save_last(problem, live))
    notify(state->context, TREADLE_NOTE, "stopped; restart from the checkpoint %s", problem->options.checkpoint);
  return status;
}

/* Between blocks or devices, the model holds all the work. Before the first step there is none, and what the file holds
 * from an earlier job is better left there. */
treadle_status checkpoint_close(const train_problem *problem, treadle_status status) {
  if (!problem->checkpoint) return status;
  bool has_stepped = false, stopped_short = false;
  for (const column_fit *fit = problem->fits; fit < problem->fits + problem->fit_count; fit++) {
    has_stepped |= fit->iterations > 0;
    stopped_short |= fit->state != FIT_CONVERGED;
  }
  if (status == TREADLE_OK && stopped_short) save_last(problem, NULL);
  return has_stepped ? checkpoint_if_cancelled(problem, NULL, status) : status;
}
