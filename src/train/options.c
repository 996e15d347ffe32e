/* Messages give the command's flag too, since most users arrive with those. */
#include "train/options.h"

#include "base/memory.h"
#include "data/solvers.h"
#include "train/checkpoint.h"
#include "train/methods.h"
#include "train/own_loss.h"

#include <inttypes.h>
#include <math.h>

static treadle_status require(treadle_context *context, bool holds, const char *name, double value, const char *rule) {
  if (!isfinite(value)) return REFUSE_OPTION(context, "%s is %g, but must be finite", name, value);
  return holds ? TREADLE_OK : REFUSE_OPTION(context, "%s is %g, but must be %s", name, value, rule);
}

static treadle_status check_numbers(treadle_context *context, const treadle_train_options *options) {
  TRY(require(context, options->cost > 0, "the cost (-c)", options->cost, "above 0"));
  TRY(require(context, options->lambda >= 0, "lambda (--lambda)", options->lambda, "above 0"));
  TRY(require(context, options->tube >= 0, "the tube (-p)", options->tube, "0 or more"));
  TRY(require(context, options->bias <= LARGEST_TRAINABLE, "the bias (-B)", options->bias, "smaller"));
  TRY(require(context, options->gap >= 0, "the gap (--gap)", options->gap, "above 0"));
  TRY(require(context, options->tolerance >= 0, "the tolerance (-e)", options->tolerance, "above 0"));
  TRY(require(context, options->most_iterations >= 0, "the limit on iterations (--max-iterations)",
              (double)options->most_iterations, "above 0"));
  TRY(require(context, options->most_seconds >= 0, "the limit on time (--max-seconds)", options->most_seconds,
              "above 0"));
  TRY(require(context, options->l1_ratio <= 1, "the L1 ratio (--l1-ratio)", options->l1_ratio, "from 0 to 1"));
  TRY(require(context, options->bundle_bytes >= 0, "the bundle's memory (--bundle-memory)",
              (double)options->bundle_bytes, "above 0"));
  if ((unsigned)options->precision > TREADLE_PRECISION_DOUBLE)
    return REFUSE_OPTION(context, "unknown precision %d", (int)options->precision);
  if ((unsigned)options->method > TREADLE_METHOD_DESCENT)
    return REFUSE_OPTION(context, "unknown method %d", (int)options->method);
  return TREADLE_OK;
}

static treadle_status take_loss(treadle_context *context, treadle_train_options *options) {
  if (options->loss != TREADLE_LOSS_OF_SOLVER) {
    if (!loss_numbered(options->loss)) return REFUSE_OPTION(context, "unknown loss %d", (int)options->loss);
    options->solver = loss_numbered(options->loss)->solver;
    return TREADLE_OK;
  }
  const solver_facts *solver = solver_numbered(options->solver);
  if (!solver)
    return REFUSE_OPTION(context, "cannot train with solver %d (-s): choose 0 to 7, 11, 12, 13 or 21",
                         (int)options->solver);
  options->loss = solver->loss;
  return TREADLE_OK;
}

static treadle_status take_penalty(treadle_context *context, treadle_train_options *options) {
  bool is_l1 = solver_is_l1(options->solver);
  if (options->l1_ratio < 0) options->l1_ratio = is_l1 ? 1 : 0;
  if (is_l1 && options->l1_ratio != 1)
    return REFUSE_OPTION(context, "-s %d has an L1 ratio of 1: for --l1-ratio %g, use --loss %s in its place",
                         (int)options->solver, options->l1_ratio, treadle_loss_name(options->loss));
  if (options->free_bias && options->bias <= 0 && options->loss != TREADLE_LOSS_ONE_CLASS)
    return REFUSE_OPTION(context, "a free bias (-R) needs a bias above 0: add -B 1");
  return TREADLE_OK;
}

static treadle_status take_one_class(treadle_context *context, treadle_train_options *options) {
  if (options->bias >= 0 || options->free_bias)
    return REFUSE_OPTION(context,
                         "the one-class loss (-s 21) takes no bias (-B, -R): it fits a threshold, rho, instead");
  if (options->l1_ratio > 0)
    return REFUSE_OPTION(context, "the one-class loss (-s 21) takes no L1 penalty (--l1-ratio)");
  options->bias = options->cost = 1;
  options->lambda = 0;
  options->free_bias = true;
  return TREADLE_OK;
}

/* Weights of rows, a free bias and scaling leave no mark on a model, so they do not count. */
static treadle_solver solver_of_model(const treadle_train_options *options) {
  if (options->class_costs) return TREADLE_NO_SOLVER;
  if (options->l1_ratio == 0) return options->solver;
  if (options->l1_ratio == 1 && options->loss == TREADLE_LOSS_LOGISTIC) return TREADLE_L1R_LR;
  if (options->l1_ratio == 1 && options->loss == TREADLE_LOSS_SQUARED_HINGE) return TREADLE_L1R_L2LOSS_SVC;
  return TREADLE_NO_SOLVER;
}

static treadle_status take_parameter(treadle_context *context, treadle_train_options *options) {
  const loss_facts *facts = loss_numbered(options->loss);
  double given = options->loss_parameter;
  if (given < 0) {
    options->loss_parameter = facts->range == PARAMETER_TUBE ? options->tube : facts->usual_parameter;
    return TREADLE_OK;
  }
  if (facts->range == PARAMETER_NONE) return REFUSE_OPTION(context, "the loss %s takes no parameter", facts->name);
  bool is_fraction = facts->range == PARAMETER_FRACTION;
  bool is_in_range = facts->range == PARAMETER_TUBE || (given > 0 && (!is_fraction || given < 1));
  if (is_in_range && given <= LARGEST_TRAINABLE) return TREADLE_OK;
  if (options->loss == TREADLE_LOSS_ONE_CLASS)
    return REFUSE_OPTION(context, "nu (-n) is %g, but must be between 0 and 1", given);
  return REFUSE_OPTION(context, "the parameter of the loss %s is %g, but must be %s", facts->name, given,
                       is_fraction  ? "between 0 and 1"
                       : given == 0 ? "above 0"
                                    : "a smaller number");
}

static treadle_status check_weights(treadle_context *context, const treadle_train_options *options) {
  if (options->class_weight_count < 0 || (options->class_weight_count > 0 && !options->class_weights))
    return REFUSE_OPTION(context, "class_weights does not hold class_weight_count weights");
  if (loss_is_ranked(options->loss) && (options->class_weight_count > 0 || options->balances_classes))
    return REFUSE_OPTION(context, "the loss %s takes no class weights (%s)", treadle_loss_name(options->loss),
                         options->balances_classes ? "--balanced" : "-w");
  if (loss_is_ranked(options->loss) && options->row_weights)
    return REFUSE_OPTION(context, "the loss %s is no sum over rows, so it takes no row weights (--weights)",
                         treadle_loss_name(options->loss));
  for (int64_t i = 0; i < options->class_weight_count; i++) {
    double weight = options->class_weights[i].weight;
    TRY(require(context, weight >= 0, "a class weight (-w)", weight, "0 or more"));
  }
  return TREADLE_OK;
}

static treadle_status check_class_costs(treadle_context *context, const treadle_train_options *options) {
  if (!options->class_costs) return TREADLE_OK;
  if (options->loss != TREADLE_LOSS_MULTICLASS_HINGE)
    return REFUSE_OPTION(context, "a cost matrix (--costs) is only for the loss multiclass-hinge (-s 4)");
  int64_t rows = options->class_cost_rows;
  if (rows < 1 || rows > INT32_MAX) return REFUSE_OPTION(context, "class_cost_rows is %" PRId64, rows);
  for (int64_t i = 0; i < rows * rows; i++) {
    double cost = options->class_costs[i];
    bool on_diagonal = i / rows == i % rows;
    if (on_diagonal ? cost == 0 : cost >= 0 && cost <= LARGEST_TRAINABLE) continue;
    return REFUSE_OPTION(
        context, "row %" PRId64 ", column %" PRId64 " of the cost matrix (--costs) is %g, but must be %s", i / rows + 1,
        i % rows + 1, cost, on_diagonal ? "0, as a right answer" : "finite, and 0 or more");
  }
  return TREADLE_OK;
}

static treadle_status check_task_and_method(treadle_context *context, const treadle_train_options *options) {
  const loss_facts *facts = loss_numbered(options->loss);
  if (loss_is_own(options->loss)) {
    if ((unsigned)options->task <= TREADLE_TASK_REGRESSION) return TREADLE_OK;
    return REFUSE_OPTION(context, "the task (--task) must be classification or regression");
  }
  if (options->task != TREADLE_TASK_OF_LOSS && options->task != facts->task)
    return REFUSE_OPTION(context, "the loss %s is not for that task (--task)", facts->name);
  treadle_method method;
  return method_choose(context, options, facts->smoothness, &method);
}

static treadle_train_options with_defaults(const treadle_train_options *given) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  copy_versioned(&options, given);
  return options;
}

treadle_status train_options_take(treadle_context *context, const treadle_train_options *given,
                                  treadle_train_options *options) {
  *options = with_defaults(given);
  TRY(take_loss(context, options));
  TRY(check_numbers(context, options));
  TRY(take_parameter(context, options));
  TRY(take_penalty(context, options));
  if (options->loss == TREADLE_LOSS_ONE_CLASS) TRY(take_one_class(context, options));
  TRY(check_weights(context, options));
  TRY(check_class_costs(context, options));
  TRY(checkpoint_check_options(context, options));
  options->solver = solver_of_model(options);
  return check_task_and_method(context, options);
}

treadle_solver train_options_named_solver(const treadle_train_options *given) {
  treadle_train_options options = with_defaults(given);
  return options.loss == TREADLE_LOSS_OF_SOLVER ? options.solver : TREADLE_NO_SOLVER;
}

treadle_status treadle_train_check(treadle_context *context, const treadle_train_options *options) {
  treadle_train_options taken;
  TRY(train_options_take(context, options, &taken));
  own_loss *own = NULL;
  treadle_status status = loss_is_own(taken.loss) ? own_loss_create(context, &taken, &own) : TREADLE_OK;
  own_loss_destroy(own);
  return status;
}
