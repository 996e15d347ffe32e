/* Checks the options of a fit. Messages give LIBLINEAR's flag too, since most users arrive with those. */
#include "base/error.h"
#include "base/memory.h"
#include "train/problem.h"

static treadle_status check_solver(treadle_context *context, treadle_solver solver) {
  switch (solver) {
  case TREADLE_L2R_LR:
  case TREADLE_L2R_LR_DUAL:
  case TREADLE_L2R_L2LOSS_SVC:
  case TREADLE_L2R_L2LOSS_SVC_DUAL:
  case TREADLE_L2R_L2LOSS_SVR:
  case TREADLE_L2R_L2LOSS_SVR_DUAL: return TREADLE_OK;
  default:
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "cannot train with solver %d (-s): choose 0, 1, 2, 7, 11 or 12",
                (int)solver);
  }
}

static treadle_status require(treadle_context *context, bool holds, const char *name, double value, const char *rule) {
  if (!isfinite(value)) return FAIL(context, TREADLE_ERROR_ARGUMENT, "%s is %g, but must be finite", name, value);
  return holds ? TREADLE_OK : FAIL(context, TREADLE_ERROR_ARGUMENT, "%s is %g, but must be %s", name, value, rule);
}

treadle_status train_options_take(treadle_context *context, const treadle_train_options *given,
                                  treadle_train_options *options) {
  *options = (treadle_train_options)TREADLE_TRAIN_OPTIONS_INIT;
  copy_versioned(options, given);
  if (options->gap == 0) options->gap = 1e-4;
  TRY(check_solver(context, options->solver));
  TRY(require(context, options->cost > 0, "the cost (-c)", options->cost, "above 0"));
  TRY(require(context, options->tube >= 0, "the tube (-p)", options->tube, "0 or more"));
  TRY(require(context, options->bias <= LARGEST_TRAINABLE, "the bias (-B)", options->bias, "smaller"));
  TRY(require(context, options->gap > 0, "the gap (--gap)", options->gap, "above 0"));
  TRY(require(context, options->tolerance >= 0, "the tolerance (-e)", options->tolerance, "above 0"));
  if (options->precision != TREADLE_PRECISION_MIXED && options->precision != TREADLE_PRECISION_DOUBLE)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "unknown precision %d", (int)options->precision);
  if (options->class_weight_count < 0 || (options->class_weight_count > 0 && !options->class_weights))
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "class_weights does not hold class_weight_count weights");
  for (int64_t i = 0; i < options->class_weight_count; i++) {
    double weight = options->class_weights[i].weight;
    TRY(require(context, weight >= 0, "a class weight (-w)", weight, "0 or more"));
  }
  return TREADLE_OK;
}

treadle_status treadle_train_check(treadle_context *context, const treadle_train_options *options) {
  treadle_train_options taken;
  return train_options_take(context, options, &taken);
}
