/* Messages give the command's flag too, since most users arrive with those. */
#include "train/options.h"

#include "base/error.h"
#include "base/memory.h"
#include "data/solvers.h"
#include "train/own_loss.h"

#include <inttypes.h>
#include <math.h>

#define REFUSE(context, ...) FAIL(context, TREADLE_ERROR_ARGUMENT, __VA_ARGS__)

static treadle_status require(treadle_context *context, bool holds, const char *name, double value, const char *rule) {
  if (!isfinite(value)) return REFUSE(context, "%s is %g, but must be finite", name, value);
  return holds ? TREADLE_OK : REFUSE(context, "%s is %g, but must be %s", name, value, rule);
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
  TRY(require(context, options->bundle_bytes >= 0, "the bundle's memory (--bundle-memory)",
              (double)options->bundle_bytes, "above 0"));
  if ((unsigned)options->precision > TREADLE_PRECISION_DOUBLE)
    return REFUSE(context, "unknown precision %d", (int)options->precision);
  if ((unsigned)options->method > TREADLE_METHOD_PLAIN_BUNDLE)
    return REFUSE(context, "unknown method %d", (int)options->method);
  return TREADLE_OK;
}

static treadle_status take_loss(treadle_context *context, treadle_train_options *options) {
  treadle_solver solver = options->solver;
  if (options->loss != TREADLE_LOSS_OF_SOLVER) {
    if (!loss_numbered(options->loss)) return REFUSE(context, "unknown loss %d", (int)options->loss);
    options->solver = loss_numbered(options->loss)->solver;
  } else if (!solver_numbered(solver) || solver == TREADLE_L1R_L2LOSS_SVC || solver == TREADLE_L1R_LR ||
             solver == TREADLE_ONECLASS_SVM) {
    return REFUSE(context, "cannot train with solver %d (-s): choose 0, 1, 2, 3, 4, 7, 11, 12 or 13", (int)solver);
  } else {
    options->loss = solver_numbered(solver)->loss;
  }
  if (options->class_costs) options->solver = TREADLE_NO_SOLVER;
  return TREADLE_OK;
}

static treadle_status take_parameter(treadle_context *context, treadle_train_options *options) {
  const loss_facts *facts = loss_numbered(options->loss);
  double given = options->loss_parameter;
  if (given < 0) {
    options->loss_parameter = facts->range == PARAMETER_TUBE ? options->tube : facts->usual_parameter;
    return TREADLE_OK;
  }
  if (facts->range == PARAMETER_NONE) return REFUSE(context, "the loss %s takes no parameter", facts->name);
  bool is_fraction = facts->range == PARAMETER_FRACTION;
  bool is_in_range = facts->range == PARAMETER_TUBE || (given > 0 && (!is_fraction || given < 1));
  if (is_in_range && given <= LARGEST_TRAINABLE) return TREADLE_OK;
  return REFUSE(context, "the parameter of the loss %s is %g, but must be %s", facts->name, given,
                is_fraction  ? "between 0 and 1"
                : given == 0 ? "above 0"
                             : "a smaller number");
}

static treadle_status check_class_weights(treadle_context *context, const treadle_train_options *options) {
  if (options->class_weight_count < 0 || (options->class_weight_count > 0 && !options->class_weights))
    return REFUSE(context, "class_weights does not hold class_weight_count weights");
  if (options->class_weight_count > 0 && loss_is_ranked(options->loss))
    return REFUSE(context, "the loss %s takes no class weights (-w)", treadle_loss_name(options->loss));
  for (int64_t i = 0; i < options->class_weight_count; i++) {
    double weight = options->class_weights[i].weight;
    TRY(require(context, weight >= 0, "a class weight (-w)", weight, "0 or more"));
  }
  return TREADLE_OK;
}

static treadle_status check_class_costs(treadle_context *context, const treadle_train_options *options) {
  if (!options->class_costs) return TREADLE_OK;
  if (options->loss != TREADLE_LOSS_MULTICLASS_HINGE)
    return REFUSE(context, "a cost matrix (--costs) is only for the loss multiclass-hinge (-s 4)");
  int64_t rows = options->class_cost_rows;
  if (rows < 1 || rows > INT32_MAX) return REFUSE(context, "class_cost_rows is %" PRId64, rows);
  for (int64_t i = 0; i < rows * rows; i++) {
    double cost = options->class_costs[i];
    bool on_diagonal = i / rows == i % rows;
    if (on_diagonal ? cost == 0 : cost >= 0 && cost <= LARGEST_TRAINABLE) continue;
    return REFUSE(context, "row %" PRId64 ", column %" PRId64 " of the cost matrix (--costs) is %g, but must be %s",
                  i / rows + 1, i % rows + 1, cost, on_diagonal ? "0, as a right answer" : "finite, and 0 or more");
  }
  return TREADLE_OK;
}

static treadle_status check_task_and_method(treadle_context *context, const treadle_train_options *options) {
  const loss_facts *facts = loss_numbered(options->loss);
  if (loss_is_own(options->loss)) {
    if ((unsigned)options->task <= TREADLE_TASK_REGRESSION) return TREADLE_OK;
    return REFUSE(context, "the task (--task) must be classification or regression");
  }
  if (options->task != TREADLE_TASK_OF_LOSS && options->task != facts->task)
    return REFUSE(context, "the loss %s is not for that task (--task)", facts->name);
  return method_check(context, options->method, facts->name, facts->smoothness);
}

treadle_status method_check(treadle_context *context, treadle_method method, const char *loss_name,
                            loss_smoothness smoothness) {
  if (method != TREADLE_METHOD_NEWTON || smoothness != LOSS_KINKED) return TREADLE_OK;
  return REFUSE(context,
                "Newton's method needs a smooth loss, and the %s loss is not known to be one: use --solver bundle",
                loss_name);
}

treadle_status train_options_take(treadle_context *context, const treadle_train_options *given,
                                  treadle_train_options *options) {
  *options = (treadle_train_options)TREADLE_TRAIN_OPTIONS_INIT;
  copy_versioned(options, given);
  TRY(take_loss(context, options));
  TRY(check_numbers(context, options));
  TRY(take_parameter(context, options));
  TRY(check_class_weights(context, options));
  TRY(check_class_costs(context, options));
  return check_task_and_method(context, options);
}

treadle_status treadle_train_check(treadle_context *context, const treadle_train_options *options) {
  treadle_train_options taken;
  TRY(train_options_take(context, options, &taken));
  own_loss *own = NULL;
  treadle_status status = loss_is_own(taken.loss) ? own_loss_create(context, &taken, &own) : TREADLE_OK;
  own_loss_destroy(own);
  return status;
}
