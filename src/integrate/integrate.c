/* The entry points: they check what they are given. */
#include "base/memory.h"
#include "integrate/region_rules.h"
#include "integrate/solve.h"
#include "integrate/sweep.h"

enum { MOST_AUTO_CUBATURE_DIMENSIONS = 8 };

static treadle_status complete_options(treadle_context *context, const problem *parsed,
                                       treadle_integrate_options *options) {
  if (options->relative_tolerance < 0) options->relative_tolerance = parsed->source.dimensions == 1 ? 1e-10 : 1e-6;
  if ((unsigned)options->rule > TREADLE_RULE_GAUSS)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "there is no rule %d", (int)options->rule);
  if (!isfinite(options->relative_tolerance) || !isfinite(options->absolute_tolerance) ||
      options->absolute_tolerance < 0)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "a tolerance must be finite, and not negative");
  if (options->most_evaluations < 0 || !(options->most_seconds >= 0) || options->intervals < 0)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the limits and the number of intervals cannot be negative");
  if (options->rule == TREADLE_RULE_AUTO && parsed->source.dimensions > MOST_AUTO_CUBATURE_DIMENSIONS)
    options->rule = TREADLE_RULE_QMC;
  if (options->rule == TREADLE_RULE_ADAPTIVE && parsed->source.dimensions > MOST_RULE_DIMENSIONS)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the adaptive rule takes at most %d dimensions: choose qmc",
                MOST_RULE_DIMENSIONS);
  if (parsed->source.callback && context->device == DEVICE_GPU)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "a callback cannot run on the GPU: choose the device auto or cpu");
  return TREADLE_OK;
}

static treadle_status open_job(treadle_context *context, const treadle_integral *integral, const double *parameters,
                               const treadle_integrate_options *given, problem *parsed, job *work) {
  treadle_integrate_options options = TREADLE_INTEGRATE_OPTIONS_INIT;
  copy_versioned(&options, given);
  TRY(problem_parse(context, integral, parsed));
  TRY(complete_options(context, parsed, &options));
  if (parsed->source.parameter_count && !parameters)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the parameters have names but no values");
  if (options.rule <= TREADLE_RULE_ADAPTIVE)
    TRY(region_rule_create(context, parsed->source.dimensions, parsed->source.callback, &parsed->rule));
  *work = job_start(context, &options);
  return context->device == DEVICE_GPU ? job_move_to_gpu(work) : TREADLE_OK;
}

treadle_status treadle_integrate(treadle_context *context, const treadle_integral *integral, const double *parameters,
                                 const treadle_integrate_options *options, treadle_integral_report *report) {
  problem parsed;
  job work;
  finding found;
  const char *method = NULL;
  treadle_status status = open_job(context, integral, parameters, options, &parsed, &work);
  if (status == TREADLE_OK) status = solve_integral(&work, &parsed, parameters, &found, &method);
  if (status == TREADLE_OK) {
    treadle_integral_report whole;
    report_finding(&work, &parsed, &found, method, &whole);
    copy_versioned(report, &whole);
  }
  problem_discard(&parsed);
  return status;
}

treadle_status treadle_integrate_sweep(treadle_context *context, const treadle_integral *integral,
                                       const double *parameters, int64_t rows, const treadle_integrate_options *options,
                                       treadle_sweep_row *results, treadle_integral_report *report) {
  if (rows < 1 || !results) return FAIL(context, TREADLE_ERROR_ARGUMENT, "a sweep needs rows, and room for results");
  problem parsed;
  job work;
  treadle_integral_report whole = TREADLE_INTEGRAL_REPORT_INIT;
  treadle_status status = open_job(context, integral, parameters, options, &parsed, &work);
  if (status == TREADLE_OK) status = sweep_integrals(&work, &(sweep_table){&parsed, parameters, rows, results}, &whole);
  if (status == TREADLE_OK) copy_versioned(report, &whole);
  problem_discard(&parsed);
  return status;
}
