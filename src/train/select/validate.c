/* Walks the grid a round at a time, keeps the best point, and refits there. */
#include "treadle/validate.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "data/schema_match.h"
#include "train/select/grid.h"
#include "train/select/rounds.h"
#include "train/settings.h"

#include <stdio.h>

enum { RESTING_COSTS = 5 }; /* in a row, at which no weight has moved, end a run: LIBLINEAR's rule */

typedef struct {
  treadle_context *context;
  treadle_validate_options options;
  double started;
  training job;
  search_grid grid;
  fold_rounds rounds;
  treadle_validate_report report;
  fit_state state;        /* of a fit that stopped short, if any did */
  bool best_is_last_cost; /* of its run */
} validation;

static treadle_status check_search(treadle_context *context, const treadle_train_options *train,
                                   const treadle_validate_options *options) {
  if (!(options->first_cost >= 0 && isfinite(options->first_cost)))
    return REFUSE_OPTION(context, "the first cost (-c) is %g, but must be finite and above 0", options->first_cost);
  if (!(options->widest_tube >= 0))
    return REFUSE_OPTION(context, "the widest tube (-p) is %g, but must be 0 or more", options->widest_tube);
  if (train->lambda > 0)
    return REFUSE_OPTION(context,
                         "a search (-C) chooses the cost, so it takes no lambda (--lambda); -c gives the first");
  if (train->loss == TREADLE_LOSS_ONE_CLASS)
    return REFUSE_OPTION(context, "the one-class loss has no cost to search for (-C): try values of -n with -v");
  return TREADLE_OK;
}

static treadle_status take_options(treadle_context *context, const treadle_train_options *train,
                                   const treadle_validate_options *given, treadle_validate_options *options) {
  treadle_train_options taken;
  TRY(train_options_take(context, train, &taken));
  *options = (treadle_validate_options)TREADLE_VALIDATE_OPTIONS_INIT;
  copy_versioned(options, given);
  if (!options->held_out && options->folds < 2)
    return REFUSE_OPTION(context, "cross-validation (-v) needs at least 2 folds, not %d", options->folds);
  if (taken.start)
    return REFUSE_OPTION(context, "a starting model (--start) is for one fit, and not for -v, -C or --validate");
  if (taken.checkpoint)
    return REFUSE_OPTION(context, "a checkpoint (--checkpoint) is for one fit, and not for -v, -C or --validate");
  return options->searches ? check_search(context, &taken, options) : TREADLE_OK;
}

treadle_status treadle_validate_check(treadle_context *context, const treadle_train_options *train,
                                      const treadle_validate_options *options) {
  treadle_validate_options taken;
  TRY(treadle_train_check(context, train));
  return take_options(context, train, options, &taken);
}

static treadle_metric usual_metric(const treadle_model *model) {
  treadle_metric own[TREADLE_MOST_METRICS];
  int count = model->kind.solver == TREADLE_NO_SOLVER ? treadle_model_metrics(model, own) : 0;
  if (count > 0) return own[count - 1];
  return (treadle_metric){model->kind.task == TREADLE_TASK_REGRESSION ? TREADLE_METRIC_MSE : TREADLE_METRIC_ACCURACY,
                          0};
}

/* The refit starts from the weights in the problem's model, so the best point's take their place. */
static void keep_best(validation *v, const cost_outcome *outcome, double **start) {
  treadle_validate_report *report = &v->report;
  const treadle_predict_report *measured = &outcome->measured;
  report->cost = outcome->point.cost;
  report->parameter = outcome->point.parameter;
  report->score = outcome->point.score;
  report->accuracy = (double)measured->correct / (double)measured->rows * 100;
  report->mean_squared_error = measured->mean_squared_error;
  report->squared_correlation = measured->squared_correlation;
  if (!*start) return;
  double *displaced = v->job.problem.model->weights;
  v->job.problem.model->weights = *start;
  *start = displaced;
}

/* Returns whether it is the best so far. */
static bool take_point(validation *v, cost_outcome *outcome) {
  treadle_validate_report *report = &v->report;
  treadle_path_point *point = &outcome->point;
  point->size = sizeof *point;
  point->parameter = v->job.problem.options.loss_parameter;
  point->searches_tube = v->grid.searches_tube;
  point->metric = v->options.metric.kind;
  point->seconds = clock_seconds() - v->started;
  if (v->options.on_point) v->options.on_point(v->options.point_data, point);

  report->gap = fmax(report->gap, point->gap);
  report->iterations = greatest(report->iterations, point->iterations);
  if (outcome->state != FIT_CONVERGED && v->state != FIT_OUT_OF_TIME) v->state = outcome->state;
  return report->points++ == 0 || metric_is_better(point->metric, point->score, report->score);
}

/* Weights also rest before others begin to move: at 0 under an L1 penalty, and under a tiny cost once the largest
 * features of unscaled data are fitted. Such fits take no steps, so it costs little to go on. */
static bool has_come_to_rest(const cost_outcome *outcome) {
  return !outcome->moved && outcome->point.nonzero_weights > 0 && outcome->point.cost >= 1;
}

static treadle_status walk_run(validation *v, const cost_run *run) {
  fold_rounds *rounds = &v->rounds;
  v->job.problem.options.loss_parameter = run->parameter;
  for (int f = 0; f < rounds->folds; f++) track_restart(&rounds->tracks[f]);
  for (int done = 0, resting = 0; done < run->count && resting < RESTING_COSTS && v->state != FIT_OUT_OF_TIME;) {
    cost_outcome outcomes[MOST_ROUND_COSTS];
    int costs = (int)least(rounds->most_costs, run->count - done);
    TRY(rounds_run(rounds, ldexp(run->first_cost, done), costs, outcomes));
    for (int i = 0; i < costs && resting < RESTING_COSTS; i++, done++) {
      resting = has_come_to_rest(&outcomes[i]) ? resting + 1 : 0;
      if (!take_point(v, &outcomes[i])) continue;
      keep_best(v, &outcomes[i], &rounds->starts[i]);
      v->best_is_last_cost = run->count > 1 && done == run->count - 1;
    }
  }
  return TREADLE_OK;
}

static treadle_status walk_grid(validation *v) {
  int passed = 0;
  for (const cost_run *run = v->grid.run; run < v->grid.run + v->grid.runs; passed += run->count, run++) {
    v->rounds.progress.done = (double)passed / v->grid.points;
    TRY(walk_run(v, run));
  }
  if (v->options.searches && isnan(v->report.score))
    return FAIL(v->context, TREADLE_ERROR_INPUT,
                "%s is undefined at every cost, so none is best: choose another --metric",
                treadle_metric_name(v->options.metric.kind));
  if (v->state != FIT_CONVERGED)
    notify(v->context, TREADLE_WARNING,
           "a fit did not converge: it reached %s%s. The widest gap is %.3g, and --path shows it for each cost; "
           "--scale may help",
           fit_limit_name(v->state),
           v->options.searches && v->state == FIT_OUT_OF_TIME ? ", and the search ended there" : "", v->report.gap);
  if (v->best_is_last_cost)
    notify(v->context, TREADLE_NOTE,
           "the best cost is the largest that a search tries, so a larger may be better still");
  return TREADLE_OK;
}

static void complete_report(validation *v) {
  treadle_validate_report *report = &v->report;
  const trainer *t = &v->job.trainer;
  report->metric = v->rounds.scorer.plan.metrics[0];
  report->loss = v->job.problem.options.loss;
  report->task = v->job.problem.options.task;
  report->searched_tube = v->grid.searches_tube;
  report->folds = v->options.held_out ? 0 : v->rounds.folds;
  report->converged = v->state == FIT_CONVERGED;
  report->products = t->place.products;
  report->prepare_seconds = t->prepare_seconds;
  report->score_seconds = v->rounds.score_seconds;
  report->solve_seconds = clock_seconds() - v->started - report->prepare_seconds - report->score_seconds;
  report->method = v->job.trainer.method;
  snprintf(report->device, sizeof report->device, "%s", t->device);
}

/* It has a report and a limit on time of its own. */
static treadle_status refit_at_best(validation *v, treadle_model **model, treadle_train_report *report) {
  train_problem *problem = &v->job.problem;
  trainer *t = &v->job.trainer;
  problem->options.cost = v->report.cost;
  problem->options.loss_parameter = problem->model->kind.loss_parameter = v->report.parameter;
  TRY(problem_pose(v->context, problem));
  for (int k = 0; k < problem->fit_count; k++) problem->fits[k].is_warm = true;
  t->prepare_seconds = t->wait_seconds = t->solve_seconds = 0;
  t->place.products = 0;
  return training_complete(v->context, &v->job, model, report);
}

/* A warm start may stop as soon as it is within the gap, which under a small cost is looser than LIBLINEAR's rule for
 * the gradient. So a search meets that too, for about 5% more products. */
static treadle_train_options options_for_fits(const treadle_train_options *train, bool searches) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  copy_versioned(&options, train);
  if (searches && options.gap == 0 && options.tolerance == 0)
    options.tolerance = usual_tolerance(train_options_named_solver(train));
  return options;
}

static treadle_status search(validation *v, const treadle_dataset *dataset, const treadle_train_options *train,
                             bool refits) {
  treadle_train_options given = options_for_fits(train, v->options.searches);
  TRY(dataset_expect_on_host(v->context, dataset, "validation"));
  if (v->options.held_out) TRY(dataset_expect_on_host(v->context, v->options.held_out, "validation"));
  if (v->options.held_out && !schemas_agree(&dataset->schema, &v->options.held_out->schema))
    return REFUSE_OPTION(v->context, "the held-out rows were read unlike the training rows: read them with `like`");
  TRY(training_begin(v->context, dataset, &given, &v->job));
  if (model_ignores_labels(v->job.problem.model))
    return REFUSE_OPTION(v->context, "a one-class model predicts 1 or -1, which cannot be scored against text labels");
  if (!v->options.metric.kind) v->options.metric = usual_metric(v->job.problem.model);
  TRY(search_grid_make(v->context, &v->job.problem, &v->options, given.loss_parameter >= 0, &v->grid));
  v->job.trainer.prepare_seconds = clock_seconds() - v->started;
  TRY(rounds_open(v->context, &v->job, &v->options, v->grid.points, refits, &v->rounds));
  TRY(walk_grid(v));
  complete_report(v);
  return TREADLE_OK;
}

treadle_status treadle_validate(treadle_context *context, const treadle_dataset *dataset,
                                const treadle_train_options *train, const treadle_validate_options *options,
                                treadle_validate_report *report, treadle_model **model, treadle_train_report *refit) {
  validation v = {
      .context = context, .started = clock_seconds(), .report = TREADLE_VALIDATE_REPORT_INIT, .state = FIT_CONVERGED};
  if (model) *model = NULL;
  treadle_status status = take_options(context, train, options, &v.options);
  if (status == TREADLE_OK) status = search(&v, dataset, train, model != NULL);
  rounds_release(&v.rounds);
  if (status == TREADLE_OK && model) status = refit_at_best(&v, model, refit);
  if (status == TREADLE_OK) copy_versioned(report, &v.report);
  training_release(&v.job);
  return training_settle(context, status, model);
}
