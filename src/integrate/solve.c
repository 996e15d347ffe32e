#include "integrate/solve.h"

#include "integrate/methods.h"

typedef treadle_status box_method(job *work, domain *over, finding *found);

static treadle_status solve_over_box(job *work, const problem *parsed, const extent *over, box_method *method,
                                     finding *found) {
  domain mapped;
  treadle_status status = problem_domain(work->context, parsed, over, TAILS_RATIONAL, 0, &mapped);
  if (status == TREADLE_OK) status = method(work, &mapped, found);
  integrand_release(&mapped.f);
  return status;
}

treadle_status solve_integral(job *work, const problem *parsed, const double *parameters, finding *found,
                              const char **method) {
  static const char *const NAMES[] = {"", "", "qmc", "trapezoid", "midpoint", "simpson", "romberg", "gauss"};
  treadle_rule rule = work->options.rule;
  extent over;
  TRY(problem_extent(work->context, parsed, parameters, &over));
  *found = (finding){0};
  *method = NAMES[rule];
  box_method *chosen = rule >= TREADLE_RULE_TRAPEZOID ? integrate_fixed : NULL;
  if (rule == TREADLE_RULE_QMC) chosen = integrate_qmc;
  if (!chosen) return FAIL(work->context, TREADLE_ERROR_ARGUMENT, "this method is not available");
  return solve_over_box(work, parsed, &over, chosen, found);
}
