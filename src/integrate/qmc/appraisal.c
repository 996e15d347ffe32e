#include "integrate/qmc/appraisal.h"

/* Student's t with 31 degrees of freedom exceeds this 3 times in 10^7. A run stops at the first estimate that looks
 * good enough, but only a few come near the tolerance, so that adds little. */
#define STUDENT_FACTOR 6.5
_Static_assert(REPLICATES == 32, "STUDENT_FACTOR depends on the number of replicates");

/* The largest of n samples grows as n^(1/2) or faster when their variance is infinite; the rest allows for noise. */
#define HEAVY_GROWTH 0.4

/* In units of DBL_EPSILON times the mass: for the sums, and for each axis's place and Jacobian. */
enum { SUM_ROUNDING = 16, AXIS_ROUNDING = 2 };

static bool has_heavy_tail(const sampler *s, int level) {
  double earlier = s->estimates[level - GROWTH_LEVELS].typical_largest;
  return !(s->estimates[level].typical_largest < earlier * exp2(HEAVY_GROWTH * GROWTH_LEVELS));
}

/* Only bounds can show that zeros are the whole story. */
static appraisal appraise_zeros(const qmc_run *run) {
  appraisal result = {.error = INFINITY, .cause = "every sample is zero, but the integrand may not be"};
  if (!run->over->f.callback) {
    interval box[TREADLE_MOST_DIMENSIONS];
    for (int v = 0; v < run->dimensions; v++) box[v] = between(run->over->lower[v], run->over->upper[v]);
    interval values = formula_bound(integrand_evaluator(&run->over->f, 0), box);
    result.error = fmax(fabs(values.low), fabs(values.high)) * run_volume(run);
  }
  result.sampling_error = result.error;
  result.is_doubtful = !(result.error <= job_tolerance(run->work, 0));
  return result;
}

/* Also gives the place of the peak that is likeliest to hold it. */
static double unseen_mass(const qmc_run *run, const peak_list *peaks, const sampler *s, int level,
                          const box_point **place) {
  double cores = 0, greatest_core = -1;
  for (const peak *top = peaks->items; top < peaks->items + peaks->count; top++) {
    double core = importance_unseen_core(run, top, s, level);
    if (core > greatest_core) *place = &top->centre;
    greatest_core = fmax(greatest_core, core);
    cores += core;
  }
  return cores + s->unseen[level];
}

appraisal appraise(const qmc_run *run, const survey *known, const sampler *s, int level) {
  const level_estimate *estimate = &s->estimates[level];
  if (estimate->mass == 0) return appraise_zeros(run);

  const box_point *unseen_place = NULL;
  double unseen = unseen_mass(run, &known->peaks, s, level, &unseen_place);
  bool is_early = level < FIRST_TRUSTED_LEVEL, is_heavy = !is_early && has_heavy_tail(s, level);
  /* A step cuts a lattice in nearly the same place under every shift, so all replicates can miss the same sliver. */
  double missed_samples = estimate->lone_faults + (known->met.has_steps || is_early || is_heavy ? SLIVER_SAMPLES : 0);
  double spread =
      fmax(STUDENT_FACTOR * estimate->standard_error, missed_samples * estimate->largest / level_samples(level));

  appraisal result = {.value = estimate->value,
                      .mass = estimate->mass,
                      .sampling_error = spread + unseen,
                      .rounding = (SUM_ROUNDING + AXIS_ROUNDING * run->dimensions) * DBL_EPSILON * estimate->mass,
                      .is_doubtful = is_early || is_heavy};
  result.error = result.sampling_error + result.rounding + known->met.unreachable;
  if (known->met.unreachable > result.sampling_error + result.rounding) {
    result.cause = "some of the integral is nearer than double precision can come to a feature";
    result.place = &known->met.unreachable_place;
  } else if (unseen > spread) {
    result.cause = "too few samples fall on a narrow feature";
    result.place = unseen_place;
  } else if (is_heavy) {
    result.cause = "a few samples carry the sum, so its error cannot be estimated; the largest is";
    result.place = &s->largest_place;
  }
  return result;
}
