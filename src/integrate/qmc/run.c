#include "integrate/qmc/run.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* SplitMix64. */
uint64_t run_random_bits(qmc_run *run) {
  uint64_t bits = run->random += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

double run_random_fraction(qmc_run *run) { return (double)(run_random_bits(run) >> 11 | 1) * 0x1p-53; }

bool run_can_afford(qmc_run *run, int64_t evaluations) {
  run->has_stopped = run->has_stopped || !job_can_afford(run->work, evaluations, &run->found->verdict);
  return !run->has_stopped;
}

void run_stop(qmc_run *run, treadle_verdict verdict, const char *cause, const box_point *place) {
  if (!run->has_stopped) finding_blame(run->found, verdict, cause, &run->over->f, place ? place->x : NULL);
  run->has_stopped = true;
}

treadle_status run_evaluate_line(qmc_run *run, formula_evaluator *part, const box_point *base, int axis,
                                 const double *places, int count, double *values) {
  memset(values, 0, (size_t)count * sizeof *values);
  if (!run_can_afford(run, part ? 0 : count)) return TREADLE_OK;
  double *fixed = allocate((int64_t)run->dimensions * count, sizeof *fixed);
  if (!fixed) return OUT_OF_MEMORY(run->work->context);
  const double *variables[TREADLE_MOST_DIMENSIONS];
  for (int v = 0; v < run->dimensions; v++) {
    for (int i = 0; i < count; i++) fixed[v * count + i] = base->x[v];
    variables[v] = v == axis ? places : fixed + v * count;
  }
  if (part) formula_evaluate(part, variables, count, values);
  bool goes_on = part || integrand_evaluate(&run->over->f, 0, variables, count, values);
  run->work->evaluations += part ? 0 : count;
  free(fixed);
  return goes_on ? TREADLE_OK : FAIL(run->work->context, TREADLE_CANCELLED, "cancelled");
}

interval run_bound_near(const qmc_run *run, const box_point *centre, double steps) {
  interval box[TREADLE_MOST_DIMENSIONS];
  for (int v = 0; v < run->dimensions; v++) {
    double reach = steps * run_resolution(run, v);
    box[v] = between(fmax(centre->x[v] - reach, run->over->lower[v]), fmin(centre->x[v] + reach, run->over->upper[v]));
  }
  return formula_bound(integrand_evaluator(&run->over->f, 0), box);
}
