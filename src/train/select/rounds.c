#include "train/select/rounds.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/threads.h"
#include "train/classes.h"
#include "train/select/folds.h"
#include "train/select/ranks_tally.h"
#include "train/settings.h"

#include <stdlib.h>
#include <string.h>

/* Memory is budgeted by the size of the data and not by what is free, so that every run takes the same steps. */
enum {
  LEAST_TILE_WEIGHTS = 1 << 24, /* or one for each entry of the data; but a tile always holds one model */
  KEPT_TILES = 8,               /* tiles' worth of weights that are kept for warm starts. Further folds start cold */
  MOST_TILE_FOLDS = 256         /* enough to spread the cost of a pass over the rows to score them */
};

static int64_t weights_of_model(const train_problem *problem) {
  return model_rows(problem->model) * problem->model->columns;
}

static int64_t models_in_tiles(const train_problem *problem, int tiles) {
  return tiles * greatest(LEAST_TILE_WEIGHTS, problem->all.entries / problem->all.ranks) /
         greatest(1, weights_of_model(problem));
}

static void size_tiles(fold_rounds *rounds) {
  const train_problem *problem = &rounds->job->problem;
  bool stands_alone = loss_ties_classes(problem->options.loss) || loss_is_ranked(problem->options.loss);
  int64_t models = stands_alone ? 1 : least(MOST_TILE_FOLDS, greatest(1, models_in_tiles(problem, 1)));
  int64_t in_block = trainer_block_width(problem) / problem->model->columns;
  rounds->tile_folds = (int)least(rounds->folds, models > MOST_WIDTH ? models / MOST_WIDTH * MOST_WIDTH : models);
  rounds->most_costs = (int)greatest(1, least(MOST_ROUND_COSTS, least(models, in_block) / rounds->folds));
}

/* Under lambda, a fold's cost follows from its own count of rows. */
static treadle_status complete_fold(treadle_context *context, const train_problem *problem, fold_track *track) {
  double rows = (double)problem->all.rows, inside = 0;
  for (int64_t i = 0; problem->options.lambda > 0 && problem->folds && i < problem->data->rows; i++)
    inside += problem->folds[i] == track->fold;
  TRY(ranks_sum(context, &inside, 1));
  track->cost_factor = rows / (rows - inside);
  return problem->classes.count > 0 ? classes_complete(context, problem, &track->classes) : TREADLE_OK;
}

static treadle_status create_tracks(treadle_context *context, const row_order *order, fold_rounds *rounds) {
  const train_problem *problem = &rounds->job->problem;
  rounds->tracks = allocate_zeroed(rounds->folds, sizeof *rounds->tracks);
  if (!rounds->tracks) return OUT_OF_MEMORY(context);
  bool fits = true;
#pragma omp parallel for num_threads(threads_for(context->threads, rounds->folds * problem->data->rows, WEIGHT_GRAIN)) reduction(&& : fits)
  for (int f = 0; f < rounds->folds; f++) {
    fold_track *track = &rounds->tracks[f];
    track->fold = problem->folds ? f + 1 : 0;
    if (problem->classes.count > 0) fits = fits && classes_outside_fold(problem, order, track->fold, &track->classes);
  }
  if (!fits) return OUT_OF_MEMORY(context);
  for (int f = 0; f < rounds->folds; f++) TRY(complete_fold(context, problem, &rounds->tracks[f]));

  int64_t kept = rounds->points == 1 ? 0 : least(rounds->folds, models_in_tiles(problem, KEPT_TILES));
  for (fold_track *track = rounds->tracks; track < rounds->tracks + kept; track++) {
    int columns = track->classes.count ? model_columns_for(problem->options.loss, track->classes.count) : 1;
    TRY(track_keep(context, model_rows(problem->model) * columns, track));
  }
  return TREADLE_OK;
}

static void warn_of_missing_class(treadle_context *context, const fold_rounds *rounds) {
  const class_list *all = &rounds->job->problem.classes;
  for (const fold_track *track = rounds->tracks; track < rounds->tracks + rounds->folds; track++) {
    for (int k = 0; track->classes.count < all->count && k < all->count; k++) {
      if (classes_find(&track->classes, all->record[k].label) >= 0) continue;
      notify(context, TREADLE_WARNING, "every row of class %d is in fold %d, so none of them can be predicted%s",
             all->record[k].label, track->fold, all->record[k].rows > 1 ? "; --stratify spreads them" : "");
      return;
    }
  }
}

static treadle_status deal_tracks(treadle_context *context, bool stratifies, fold_rounds *rounds) {
  train_problem *problem = &rounds->job->problem;
  row_order order = {problem->all.first_row, problem->data->rows, NULL};
  if (rounds->held_out) return create_tracks(context, &order, rounds);
  treadle_status status = folds_deal(context, problem, stratifies, &rounds->folds, &order);
  if (status == TREADLE_OK) status = create_tracks(context, &order, rounds);
  free(order.row);
  return status;
}

treadle_status rounds_open(treadle_context *context, training *job, const treadle_validate_options *options, int points,
                           bool refits, fold_rounds *rounds) {
  double started = clock_seconds();
  *rounds = (fold_rounds){.job = job,
                          .held_out = options->held_out,
                          .folds = options->held_out ? 1 : options->folds,
                          .points = points,
                          .progress = {context->on_progress, context->progress_user}};
  if (rounds->held_out && job->problem.compact) {
    TRY(compact_data_create(context, rounds->held_out, &job->problem.used, &rounds->renumbered));
    rounds->held_out = &rounds->renumbered->data;
  }
  TRY(metric_plan_make(context, job->problem.model, &options->metric, 1, &rounds->scorer.plan));
  TRY(deal_tracks(context, options->stratifies, rounds));
  warn_of_missing_class(context, rounds);
  size_tiles(rounds);
  bool keeps_starts = refits && models_in_tiles(&job->problem, KEPT_TILES) > 0;
  for (int i = 0; keeps_starts && i < least(points, rounds->most_costs); i++) {
    rounds->starts[i] = allocate(weights_of_model(&job->problem), sizeof *rounds->starts[i]);
    if (!rounds->starts[i]) return OUT_OF_MEMORY(context);
  }
  job->trainer.prepare_seconds += clock_seconds() - started;
  return trainer_open(context, &job->problem, (double)points * rounds->folds, &job->trainer);
}

void rounds_release(fold_rounds *rounds) {
  for (int f = 0; rounds->tracks && f < rounds->folds; f++) track_release(&rounds->tracks[f]);
  for (int i = 0; i < MOST_ROUND_COSTS; i++) free(rounds->starts[i]);
  compact_data_destroy(rounds->renumbered);
  free(rounds->tracks);
  free(rounds->scorer.sums);
}

static bool report_share(void *user, const char *stage, double fraction) {
  const job_progress *progress = user;
  return progress->callback(progress->user, stage,
                            fraction < 0 ? fraction : progress->done + progress->share * fraction);
}

/* A method reports how much of its own problem is done, which is here a small part of the job. */
static treadle_status solve_share(fold_rounds *rounds, fit_tile *tile) {
  treadle_context *context = rounds->job->trainer.place.context;
  job_progress *progress = &rounds->progress;
  progress->share = (double)tile->folds * tile->costs / ((double)rounds->folds * rounds->points);
  if (progress->callback) treadle_context_on_progress(context, report_share, progress);
  treadle_status status = report_progress(context, "solve", 0);
  if (status == TREADLE_OK) status = tile_solve(&rounds->job->trainer, &rounds->job->problem, tile);
  treadle_context_on_progress(context, progress->callback, progress->user);
  progress->done += progress->share;
  return status;
}

static void recast_weights(const treadle_model *part, const treadle_model *whole, double *weights) {
  for (int c = 0; c < whole->columns; c++) {
    column_source source = column_source_in(part, whole, c);
    for (int64_t j = 0; j < model_rows(whole); j++)
      weights[j * whole->columns + c] = 0 + source.sign * part->weights[j * part->columns + source.column]; /* not -0 */
  }
}

static void add_member(const fold_rounds *rounds, const fit_tile *tile, const tile_member *member,
                       cost_outcome *outcome) {
  fit_total total = fits_total(tile->problem.fits + member->first_fit, member->fit_count);
  treadle_path_point *point = &outcome->point;
  point->objective += total.objective / rounds->folds;
  point->nonzero_weights += (double)member->nonzero_weights;
  if (!(total.gap <= point->gap)) point->gap = isnan(total.gap) ? INFINITY : total.gap;
  point->iterations = greatest(point->iterations, total.iterations);
  if (total.state != FIT_CONVERGED && outcome->state != FIT_OUT_OF_TIME) outcome->state = total.state;
  outcome->moved |= member->moved;
}

static treadle_status take_tile(fold_rounds *rounds, const fit_tile *tile, cost_outcome *outcomes,
                                metric_tally *tallies) {
  const train_problem *problem = &rounds->job->problem;
  for (int cost = 0; cost < tile->costs; cost++) {
    treadle_model *first = tile_member_at(tile, 0, cost)->model;
    for (int f = 0; f < tile->folds; f++) add_member(rounds, tile, tile_member_at(tile, f, cost), &outcomes[cost]);
    if (rounds->starts[cost] && tile->tracks == rounds->tracks)
      recast_weights(first, problem->model, rounds->starts[cost]);
    if (rounds->held_out) problem_finish_model(problem, first);
  }
  const treadle_dataset *rows = rounds->held_out ? rounds->held_out : problem->data;
  return held_out_score(&rounds->job->trainer, &rounds->scorer, tile, rows, problem->folds, tallies);
}

static treadle_status run_tiles(fold_rounds *rounds, double first_cost, int costs, cost_outcome *outcomes,
                                metric_tally *tallies) {
  for (int first = 0; first < rounds->folds; first += rounds->tile_folds) {
    int folds = (int)least(rounds->tile_folds, rounds->folds - first);
    fit_tile tile = {.tracks = rounds->tracks + first, .folds = folds, .first_cost = first_cost, .costs = costs};
    treadle_status status = solve_share(rounds, &tile);
    double solved = clock_seconds();
    if (status == TREADLE_OK) status = take_tile(rounds, &tile, outcomes, tallies);
    tile_release(&rounds->job->problem, &tile);
    rounds->score_seconds += clock_seconds() - solved;
    TRY(status);
  }
  return TREADLE_OK;
}

treadle_status rounds_run(fold_rounds *rounds, double first_cost, int costs, cost_outcome *outcomes) {
  treadle_context *context = rounds->job->trainer.place.context;
  metric_tally tallies[MOST_ROUND_COSTS] = {0};
  for (int i = 0; i < costs; i++)
    outcomes[i] = (cost_outcome){.point.cost = ldexp(first_cost, i), .state = FIT_CONVERGED};
  treadle_status status = run_tiles(rounds, first_cost, costs, outcomes, tallies);
  double started = clock_seconds();
  for (int i = 0; i < costs; i++) {
    cost_outcome *outcome = &outcomes[i];
    if (status == TREADLE_OK) status = ranks_tally_join(context, &rounds->scorer.plan, &tallies[i]);
    if (status == TREADLE_OK)
      status = metric_tally_report(context, &rounds->scorer.plan, &tallies[i], &outcome->measured);
    outcome->point.score = outcome->measured.measured[0].value;
    outcome->point.nonzero_weights /= rounds->folds;
    metric_tally_release(&tallies[i]);
  }
  rounds->score_seconds += clock_seconds() - started;
  return status;
}
