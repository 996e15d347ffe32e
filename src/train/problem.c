#include "train/problem.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "train/classes.h"
#include "train/labels.h"

#include <stdlib.h>

#define NEWTON_GAP 1e-4
#define BUNDLE_GAP 1e-3

enum { NEWTON_ITERATIONS = 1000, BUNDLE_ITERATIONS = 10000 }; /* as in LIBLINEAR and BMRM */

static treadle_status settle_cost(treadle_context *context, train_problem *problem) {
  treadle_train_options *options = &problem->options;
  if (options->lambda > 0) options->cost = 1 / (options->lambda * (double)problem->data->rows);
  if (options->cost > 0 && isfinite(options->cost)) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "lambda (--lambda) is %g, which makes the cost %g", options->lambda,
              options->cost);
}

static treadle_status settle_method(treadle_context *context, train_problem *problem) {
  treadle_train_options *options = &problem->options;
  problem->smoothness = loss_numbered(options->loss)->smoothness;
  if (loss_is_own(options->loss)) {
    TRY(own_loss_create(context, options, &problem->own));
    TRY(own_loss_examine(context, problem->own, problem->data, problem->labels,
                         options->task == TREADLE_TASK_CLASSIFICATION, &problem->smoothness));
    TRY(method_check(context, options->method, treadle_loss_name(options->loss), problem->smoothness));
  }
  if (options->method == TREADLE_METHOD_AUTO)
    options->method = problem->smoothness == LOSS_KINKED ? TREADLE_METHOD_BUNDLE : TREADLE_METHOD_NEWTON;
  bool is_newton = options->method == TREADLE_METHOD_NEWTON;
  if (options->gap == 0) options->gap = is_newton ? NEWTON_GAP : BUNDLE_GAP;
  if (options->most_iterations == 0) options->most_iterations = is_newton ? NEWTON_ITERATIONS : BUNDLE_ITERATIONS;
  return TREADLE_OK;
}

static bool has_gradient_rule(treadle_solver solver) {
  return solver == TREADLE_L2R_LR || solver == TREADLE_L2R_L2LOSS_SVC || solver == TREADLE_L2R_L2LOSS_SVR;
}

/* LIBLINEAR's default for -e. */
static double usual_tolerance(treadle_solver solver) {
  return solver == TREADLE_L2R_L2LOSS_SVR ? 1e-4 : has_gradient_rule(solver) ? 0.01 : 0.1;
}

/* `balance` is the share of the rows that are in the smaller class, by which LIBLINEAR scales its gradient rule. */
static column_fit start_fit(const treadle_train_options *options, loss_target target, double balance) {
  column_fit fit = {.target = target,
                    .gap = options->gap,
                    .gradient_fall = INFINITY,
                    .most_iterations = options->most_iterations,
                    .deadline = INFINITY,
                    .excess = INFINITY};
  fit.target.parameter = options->loss_parameter;
  if (options->tolerance == 0) return fit;
  if (has_gradient_rule(options->solver) && options->method == TREADLE_METHOD_NEWTON)
    fit.gradient_fall = options->tolerance * balance;
  else
    fit.gap *= fmin(1, options->tolerance / usual_tolerance(options->solver));
  return fit;
}

static treadle_status create_model(treadle_context *context, train_problem *problem, int classes) {
  const treadle_train_options *options = &problem->options;
  model_kind kind = {options->solver, options->task, options->loss, options->loss_parameter};
  TRY(model_create(context, kind, classes, problem->data->columns, options->bias, &problem->model));
  if (options->loss == TREADLE_LOSS_NOVELTY) problem->model->rho = options->loss_parameter;
  problem->fit_width = loss_ties_classes(options->loss) ? classes : 1;
  problem->fit_count = problem->model->columns / problem->fit_width;
  problem->fits = allocate(problem->fit_count, sizeof *problem->fits);
  return problem->fits ? TREADLE_OK : OUT_OF_MEMORY(context);
}

/* Two classes share a column and each has its own cost. With more, the rest always have the plain cost. */
static treadle_status pose_classification(treadle_context *context, train_problem *problem, class_list *classes) {
  TRY(classes_list(context, problem, classes));
  TRY(create_model(context, problem, classes->count));
  const class_record *record = classes->record;
  int64_t rows = problem->data->rows;
  for (int k = 0; k < classes->count; k++) problem->model->labels[k] = record[k].label;
  for (int k = 0; k < classes->count && k < problem->fit_count; k++) {
    double negative_cost = classes->count == 2 ? record[1].cost : problem->options.cost;
    loss_target target = {true, record[k].label, record[k].cost, negative_cost, 0, 0};
    int64_t smaller = greatest(1, least(record[k].rows, rows - record[k].rows));
    problem->fits[k] = start_fit(&problem->options, target, (double)smaller / (double)rows);
  }
  if (!loss_ties_classes(problem->options.loss)) return TREADLE_OK;
  return classes_tabulate(context, classes, problem);
}

static treadle_status pose_without_classes(treadle_context *context, train_problem *problem) {
  const treadle_train_options *options = &problem->options;
  TRY(create_model(context, problem, 2));
  problem->fits[0] = start_fit(options, (loss_target){false, 0, options->cost, options->cost, 0, 0}, 1);
  return TREADLE_OK;
}

treadle_status problem_create(treadle_context *context, const treadle_dataset *data,
                              const treadle_train_options *options, train_problem *problem) {
  *problem = (train_problem){.data = data, .penalty.l2 = 1};
  TRY(train_options_take(context, options, &problem->options));
  TRY(settle_cost(context, problem));
  TRY(labels_take(context, problem));
  TRY(settle_method(context, problem));
  if (problem->options.task != TREADLE_TASK_CLASSIFICATION) return pose_without_classes(context, problem);
  class_list classes = {0};
  treadle_status status = pose_classification(context, problem, &classes);
  free(classes.record);
  return status;
}

void train_problem_release(train_problem *problem) {
  own_loss_destroy(problem->own);
  free(problem->labels);
  free(problem->groups);
  free(problem->class_costs);
  free(problem->class_margins);
  free(problem->fits);
  treadle_model_destroy(problem->model);
}

sweep problem_sweep(const train_problem *problem, sweep_kind kind, const matrix *x) {
  return (sweep){.kind = kind,
                 .loss = problem->options.loss,
                 .own = problem->own,
                 .fading = problem->smoothness == LOSS_SMOOTH ? 0 : FADING_CURVATURE,
                 .length = kind < SWEEP_GRADIENT ? x->rows : x->columns};
}

void problem_trace(const train_problem *problem, const column_fit *fit, int planes) {
  if (!problem->options.trace) return;
  treadle_iteration now = {.size = sizeof now,
                           .fit = (int)(fit - problem->fits),
                           .planes = planes,
                           .iteration = fit->iterations,
                           .objective = fit->objective,
                           .lower_bound = fit->objective - fit->excess,
                           .seconds = clock_seconds() - problem->started};
  problem->options.trace(problem->options.trace_data, &now);
}
