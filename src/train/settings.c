#include "train/settings.h"

#include "base/error.h"
#include "base/ranks.h"
#include "data/solvers.h"
#include "train/classes.h"
#include "train/labels.h"
#include "train/methods.h"
#include "train/ranks_data.h"

#define SMOOTH_GAP 1e-4
#define KINKED_GAP 1e-3       /* and under the bundle method, where each further digit costs far more */
#define SUBGRADIENT_GOAL 0.01 /* under a pure L1 penalty, whose gap is far wider than the true excess */

enum { USUAL_ITERATIONS = 1000, BUNDLE_ITERATIONS = 10000 }; /* as in LIBLINEAR and BMRM */

static treadle_status settle_cost(treadle_context *context, train_problem *problem) {
  treadle_train_options *options = &problem->options;
  if (options->lambda > 0) options->cost = 1 / (options->lambda * (double)problem->all.rows);
  if (options->cost > 0 && isfinite(options->cost)) return TREADLE_OK;
  return REFUSE_OPTION(context, "lambda (--lambda) is %g, which makes the cost %g", options->lambda, options->cost);
}

static treadle_status settle_columns(treadle_context *context, train_problem *problem) {
  bool classifies = loss_numbered(problem->options.loss)->task == TREADLE_TASK_CLASSIFICATION;
  if (ranks_are_many(context))
    TRY(ranks_data_number_columns(context, problem));
  else if (!dataset_is_on_card(problem->data))
    TRY(compaction_choose(context, problem->data, classifies ? classes_at_most(problem->data) : 1, &problem->used));
  if (!problem->used.features) return TREADLE_OK;
  TRY(compact_data_create(context, problem->data, &problem->used, &problem->compact));
  problem->data = &problem->compact->data;
  return TREADLE_OK;
}

static treadle_status check_data_on_card(treadle_context *context, const train_problem *problem) {
  const treadle_train_options *options = &problem->options;
  const char *job = context->device == DEVICE_CPU               ? "training on the CPU"
                    : options->method == TREADLE_METHOD_DESCENT ? "coordinate descent"
                    : options->loss == TREADLE_LOSS_ONE_CLASS   ? "the one-class loss"
                    : options->scales                           ? "scaling"
                                                                : NULL;
  return job ? dataset_expect_on_host(context, problem->data, job) : TREADLE_OK;
}

static treadle_status settle_data(treadle_context *context, train_problem *problem) {
  if (dataset_is_on_card(problem->data)) TRY(check_data_on_card(context, problem));
  TRY(settle_columns(context, problem));
  if (problem->options.scales) TRY(scaled_data_create(context, problem->data, &problem->scaled));
  if (problem->scaled) problem->data = &problem->scaled->data;
  return labels_take(context, problem);
}

/* A loss on pairs of rows sees only differences of scores, so nothing but the penalty would hold its bias. */
static void settle_penalty(treadle_context *context, train_problem *problem) {
  const treadle_train_options *options = &problem->options;
  bool ignores_bias = options->loss == TREADLE_LOSS_ROC_AREA || options->loss == TREADLE_LOSS_RANKING;
  problem->penalty = (penalty_rule){options->l1_ratio, 1 - options->l1_ratio, options->free_bias && !ignores_bias};
  if (options->free_bias && ignores_bias)
    notify(context, TREADLE_NOTE, "-R has no effect: the %s loss does not depend on the bias",
           treadle_loss_name(options->loss));
}

static treadle_status settle_method(treadle_context *context, train_problem *problem) {
  treadle_train_options *options = &problem->options;
  problem->smoothness = loss_numbered(options->loss)->smoothness;
  if (loss_is_own(options->loss)) {
    TRY(own_loss_create(context, options, &problem->own));
    TRY(own_loss_examine(context, problem->own, problem->data, problem->labels,
                         options->task == TREADLE_TASK_CLASSIFICATION, &problem->smoothness));
  }
  problem->method_is_auto = options->method == TREADLE_METHOD_AUTO;
  TRY(method_choose(context, options, problem->smoothness, &options->method));
  return TREADLE_OK;
}

static bool has_gradient_rule(treadle_solver solver) {
  return solver == TREADLE_L2R_LR || solver == TREADLE_L2R_L2LOSS_SVC || solver == TREADLE_L2R_L2LOSS_SVR;
}

double usual_tolerance(treadle_solver solver) {
  if (solver == TREADLE_L2R_L2LOSS_SVR) return 1e-4;
  return has_gradient_rule(solver) || solver_is_l1(solver) || solver == TREADLE_ONECLASS_SVM ? 0.01 : 0.1;
}

/* `named` is the solver whose number the caller gave, which says what its tolerance means. */
static void settle_stopping(train_problem *problem, treadle_solver named) {
  const treadle_train_options *options = &problem->options;
  bool is_bundle = method_is_bundle(options->method);
  column_fit *fit = &problem->fresh_fit;
  *fit = (column_fit){.gap = is_bundle || problem->smoothness == LOSS_KINKED ? KINKED_GAP : SMOOTH_GAP,
                      .gradient_fall = INFINITY,
                      .subgradient_goal = problem->penalty.l2 == 0 && options->gap == 0 ? SUBGRADIENT_GOAL : 0,
                      .most_iterations = is_bundle ? BUNDLE_ITERATIONS : USUAL_ITERATIONS,
                      .deadline = INFINITY,
                      .excess = INFINITY,
                      .subgradient = INFINITY};
  if (options->gap > 0) fit->gap = options->gap;
  if (options->most_iterations > 0) fit->most_iterations = options->most_iterations;
  if (options->tolerance == 0) return;
  if (has_gradient_rule(named) && options->method == TREADLE_METHOD_NEWTON && problem->penalty.l1 == 0) {
    fit->gradient_fall = options->tolerance;
    return;
  }
  double tightening = fmin(1, options->tolerance / usual_tolerance(named));
  fit->gap *= tightening;
  fit->subgradient_goal *= tightening;
}

static void note_idle_options(treadle_context *context, const treadle_train_options *options) {
  const char *name = treadle_loss_name(options->loss);
  bool has_classes = options->task == TREADLE_TASK_CLASSIFICATION;
  if (!has_classes && options->class_weight_count > 0)
    notify(context, TREADLE_NOTE, "-w has no effect: the %s loss has no classes here; --weights weighs rows", name);
  if (!has_classes && options->balances_classes)
    notify(context, TREADLE_NOTE, "--balanced has no effect: the %s loss has no classes here", name);
  if (options->free_bias && options->loss == TREADLE_LOSS_NOVELTY)
    notify(context, TREADLE_NOTE, "with -R the bias alone meets the novelty loss's margin: try --loss one-class");
  if (options->bundle_bytes > 0 && !method_is_bundle(options->method))
    notify(context, TREADLE_NOTE, "--bundle-memory has no effect without --solver bundle");
}

treadle_status problem_settle(treadle_context *context, const treadle_train_options *given, train_problem *problem) {
  TRY(train_options_take(context, given, &problem->options));
  TRY(ranks_data_agree(context, problem));
  TRY(settle_cost(context, problem));
  TRY(settle_data(context, problem));
  TRY(settle_method(context, problem));
  settle_penalty(context, problem);
  settle_stopping(problem, train_options_named_solver(given));
  note_idle_options(context, &problem->options);
  return TREADLE_OK;
}

column_fit start_fit(const train_problem *problem, loss_target target, double balance) {
  column_fit fit = problem->fresh_fit;
  fit.target = target;
  fit.target.parameter = problem->options.loss_parameter;
  fit.gradient_fall *= balance;
  return fit;
}

treadle_status problem_start_clock(treadle_context *context, train_problem *problem, double started) {
  problem->started = started;
  if (problem->options.most_seconds == 0) return TREADLE_OK;
  double deadline = started + problem->options.most_seconds;
  TRY(ranks_copy_first(context, &deadline, 1, TREADLE_DOUBLE));
  for (column_fit *fit = problem->fits; fit < problem->fits + problem->fit_count; fit++) {
    fit->deadline = deadline;
    fit->shared_clock = ranks_are_many(context) ? &context->ranks->clock : NULL;
  }
  return TREADLE_OK;
}

void problem_finish_model(const train_problem *problem, treadle_model *model) {
  scaled_data_fold_into(problem->scaled, model);
  if (problem->options.loss != TREADLE_LOSS_ONE_CLASS) return;
  model->rho = 0 - model->weights[model->features]; /* never -0 */
  model->bias = -1;
}
