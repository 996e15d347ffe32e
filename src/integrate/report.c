/* Puts a finding into words. */
#include "base/text.h"
#include "integrate/solve.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
  const char *name, *reason;
} VERDICTS[] = {
    [TREADLE_CONVERGED] = {"converged", ""},
    [TREADLE_ESTIMATED] = {"estimated", ""},
    [TREADLE_EVALUATION_LIMIT] = {"evaluation-limit", "the limit on evaluations was reached"},
    [TREADLE_TIME_LIMIT] = {"time-limit", "the limit on time was reached"},
    [TREADLE_ROUNDING] = {"rounding", "rounding errors exceed the tolerance"},
    [TREADLE_UNRESOLVED] = {"unresolved", "the integrand could not be resolved"},
    [TREADLE_DIVERGENT] = {"divergent", "the integral diverges"},
    [TREADLE_NOT_FINITE] = {"not-finite", "the integrand is not finite"},
};

const char *treadle_verdict_name(treadle_verdict verdict) {
  return (size_t)verdict < sizeof VERDICTS / sizeof *VERDICTS ? VERDICTS[verdict].name : "unknown";
}

__attribute__((format(printf, 2, 3))) static void add_to_reason(treadle_integral_report *report, const char *format,
                                                                ...) {
  size_t used = strlen(report->reason);
  va_list arguments;
  va_start(arguments, format);
  print_text_list(report->reason + used, sizeof report->reason - used, format, arguments);
  va_end(arguments);
}

static void give_reason(const problem *parsed, const finding *found, treadle_integral_report *report) {
  add_to_reason(report, "%s", found->cause ? found->cause : VERDICTS[found->verdict].reason);
  for (int v = 0; found->has_place && v < parsed->source.dimensions; v++)
    add_to_reason(report, "%s%s = %.12g", v ? ", " : " at ", parsed->source.ranges[v].name, found->place[v] + 0.0);
  bool may_be_zero = fabs(found->value) <= found->error && found->error < 1e-3 * found->mass;
  if (may_be_zero) add_to_reason(report, "; the integral may be 0, which needs an absolute tolerance");
}

void report_finding(const job *work, const problem *parsed, const finding *found, const char *method,
                    treadle_integral_report *report) {
  bool has_value = found->verdict < TREADLE_DIVERGENT && isfinite(found->value);
  *report = (treadle_integral_report){.size = sizeof *report,
                                      .value = has_value ? found->value + 0.0 : NAN,
                                      .error = has_value ? found->error : INFINITY,
                                      .verdict = found->verdict,
                                      .evaluations = work->evaluations,
                                      .statistical = found->statistical,
                                      .bounded = parsed->integrand && work->options.rule < TREADLE_RULE_TRAPEZOID};
  snprintf(report->method, sizeof report->method, "%s", method);
  job_name_device(work, report->device, sizeof report->device);
  if (found->verdict > TREADLE_ESTIMATED) give_reason(parsed, found, report);
}
