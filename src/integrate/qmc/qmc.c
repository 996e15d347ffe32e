/* Randomised quasi-Monte Carlo. No one map of the box suits every integrand, and which is best changes as the lattice
 * grows, so several race. The leader takes most of the work, and the rest follow a few levels behind. Each map is fixed
 * before its first estimate, so each estimate is unbiased. */
#include "base/memory.h"
#include "integrate/methods.h"
#include "integrate/qmc/appraisal.h"

#include <stdlib.h>

enum {
  MOST_SAMPLERS = 6,
  /* In cells. Detail follows a sharp integrand, but adds to a smooth one the frequencies that a lattice sums badly. */
  GENTLE_BLUR = 16,
  SHARP_BLUR = 5,
  LAG = 4,                /* in levels: each follower costs a sixteenth of the leader */
  MOST_TAPERED_AXES = 16, /* a full taper multiplies the variance by 1.5 for each axis */
  HOPELESS_LEVEL = 26     /* an estimate that is still doubtful after 2^31 samples will stay so */
};

/* A learned map is roughest at its ends, which a partial taper quietens at little cost in variance. */
#define LEARNED_TAPER 0.6

/* By how much a follower must do better than the leader did with as many points. Less would chase noise. */
#define OVERTAKING 1.5

typedef struct {
  qmc_run run;
  survey known;
  sampler *samplers[MOST_SAMPLERS]; /* the first is uniform */
  int count;
  sampler *leader;
} race;

static appraisal latest(const race *r, const sampler *s) { return appraise(&r->run, &r->known, s, s->level); }

/* A sampler that finds clearly more mass than this one has seen something that this one has not. */
static appraisal cross_checked(const race *r, const sampler *s) {
  appraisal result = latest(r, s);
  for (int i = 0; i < r->count; i++) {
    if (r->samplers[i]->level < FIRST_TRUSTED_LEVEL) continue;
    appraisal other = latest(r, r->samplers[i]);
    double excess = fabs(other.value - result.value) - other.error - result.error;
    if (other.mass <= result.mass || !(excess > 0)) continue;
    result.error += excess;
    result.sampling_error += excess;
  }
  return result;
}

static bool is_better(appraisal a, appraisal b, double factor) {
  if ((a.mass > 0) != (b.mass > 0)) return a.mass > 0;
  return a.is_doubtful == b.is_doubtful ? a.error * factor < b.error : b.is_doubtful;
}

/* Of all complete levels, only each sampler's last is considered, to keep down the chances of a lucky error. */
static appraisal best_appraisal(const race *r) {
  appraisal best = {.value = NAN, .error = INFINITY, .is_doubtful = true};
  for (int i = 0; i < r->count; i++) {
    if (r->samplers[i]->level < FIRST_LEVEL) continue;
    appraisal next = cross_checked(r, r->samplers[i]);
    if (isnan(best.value) || is_better(next, best, 1)) best = next;
  }
  return best;
}

/* Stops the run if it has converged, or never will. */
static void judge(race *r) {
  qmc_run *run = &r->run;
  appraisal best = best_appraisal(r);
  double tolerance = job_tolerance(run->work, fmax(0, fabs(best.value) - best.error));
  double floor = best.error - best.sampling_error;
  bool is_zero = fabs(best.value) <= best.error && best.error <= 2 * best.rounding;
  if (!best.is_doubtful && (best.error <= tolerance || is_zero))
    run_stop(run, TREADLE_CONVERGED, NULL, NULL);
  else if (!best.is_doubtful && floor > tolerance && best.sampling_error <= floor)
    run_stop(run, best.cause ? TREADLE_UNRESOLVED : TREADLE_ROUNDING, best.cause, best.place);
  else if (r->leader->level >= (best.is_doubtful ? HOPELESS_LEVEL : LAST_LEVEL))
    run_stop(run, TREADLE_UNRESOLVED, best.cause, best.place);
}

static treadle_status enter(race *r, const sampler *model, sampler **entrant) {
  treadle_status status = sampler_create(&r->run, model, entrant);
  r->samplers[r->count++] = *entrant;
  return status;
}

static treadle_status enter_tapered(race *r, const sampler *model, double strength) {
  if (r->run.dimensions > MOST_TAPERED_AXES) return TREADLE_OK;
  sampler *tapered = NULL;
  TRY(enter(r, model, &tapered));
  for (int v = 0; v < r->run.dimensions; v++) warp_taper(&tapered->warps[v], strength);
  return TREADLE_OK;
}

/* Sets `missed` to the mass that the uniform sampler has yet to see at each peak. */
static treadle_status take_survey(race *r, double *missed) {
  qmc_run *run = &r->run;
  sampler *uniform = r->samplers[0];
  peak_list *peaks = &r->known.peaks;
  box_point typical = {{0}};
  for (int v = 0; v < run->dimensions; v++)
    typical.x[v] = run->over->lower[v] + run_range(run, v) * (0.25 + run_random_fraction(run) / 2);
  TRY(hazards_scan_axes(run, &typical, &r->known.met));
  TRY(peaks_find(run, uniform->largest > 0 ? &uniform->largest_place : NULL, peaks, &r->known.met));
  for (int i = 0; i < peaks->count && !run->has_stopped; i++) {
    double before = uniform->unseen[uniform->level];
    TRY(importance_probe(run, &peaks->items[i], &uniform, 1));
    missed[i] = uniform->unseen[uniform->level] - before;
    if (missed[i] == 0) missed[i] = importance_unseen_core(run, &peaks->items[i], uniform, uniform->level);
  }
  return TREADLE_OK;
}

/* Enters a map over the peaks that matter, if any do. Sets `model` to it if they hold most of the mass. */
static treadle_status enter_seeded(race *r, const double *missed, const sampler **model) {
  const sampler *uniform = r->samplers[0];
  const level_estimate *estimate = &uniform->estimates[uniform->level];
  double total = 0, shares[MOST_PEAKS];
  double seen = fmax(0, estimate->mass - 2 * estimate->standard_error);
  for (int i = 0; i < r->known.peaks.count; i++) total += missed[i];
  if (!(total > job_tolerance(r->run.work, seen)) || isinf(total)) return TREADLE_OK;
  /* The map is a product over the axes, so a peak gets about the product of its shares. */
  for (int i = 0; i < r->known.peaks.count; i++) shares[i] = pow(missed[i] / (total + seen), 1.0 / r->run.dimensions);
  sampler *seeded = NULL;
  TRY(enter(r, NULL, &seeded));
  importance_seed(&r->run, &r->known.peaks, shares, pow(seen / (total + seen), 1.0 / r->run.dimensions), seeded);
  if (total > seen) *model = seeded;
  return TREADLE_OK;
}

static treadle_status enter_followers(race *r, const double *missed) {
  const sampler *model = r->samplers[0];
  sampler *gentle = NULL, *sharp = NULL;
  TRY(enter_tapered(r, model, 1));
  TRY(enter_seeded(r, missed, &model));
  TRY(enter(r, model, &gentle));
  TRY(importance_learn(&r->run, GENTLE_BLUR, gentle));
  TRY(enter(r, gentle, &sharp));
  TRY(importance_learn(&r->run, SHARP_BLUR, sharp));
  TRY(enter_tapered(r, sharp, LEARNED_TAPER));
  for (int i = 0; i < r->known.peaks.count && !r->run.has_stopped; i++)
    TRY(importance_probe(&r->run, &r->known.peaks.items[i], r->samplers + 1, r->count - 1));
  /* A map that favours the peaks may neglect the ground between them. */
  peak ground = {.height = 0};
  for (int v = 0; v < r->run.dimensions; v++) ground.widths[v] = run_range(&r->run, v);
  return importance_probe(&r->run, &ground, r->samplers + 1, r->count - 1);
}

static void choose_leader(race *r) {
  for (int i = 0; i < r->count; i++) {
    int level = (int)least(r->samplers[i]->level, r->leader->level);
    appraisal challenge = appraise(&r->run, &r->known, r->samplers[i], level);
    if (is_better(challenge, appraise(&r->run, &r->known, r->leader, level), OVERTAKING)) r->leader = r->samplers[i];
  }
}

static treadle_status run_lap(race *r) {
  qmc_run *run = &r->run;
  appraisal best = best_appraisal(r);
  double goal = fmax(job_tolerance(run->work, best.value), best.rounding);
  double progress = fmin(1, fmax(0, log(best.mass / best.error) / log(best.mass / goal)));
  for (int i = 0; i < r->count; i++)
    TRY(sampler_advance(run, r->samplers[i], (int)greatest(FIRST_TRUSTED_LEVEL, r->leader->level + 1 - LAG), progress));
  if (run->has_stopped) return TREADLE_OK;
  choose_leader(r);
  /* The error seldom falls faster than the cube of the number of points rises. */
  double growth = best.is_doubtful ? 1 : fmax(1, cbrt(best.error / goal));
  if (r->leader->level > FIRST_TRUSTED_LEVEL)
    TRY(job_expect(run->work, &run->over->f, growth * level_samples(r->leader->level)));
  return sampler_advance(run, r->leader, r->leader->level + 1, progress);
}

static treadle_status run_race(race *r) {
  qmc_run *run = &r->run;
  double missed[MOST_PEAKS] = {0};
  TRY(integrand_prepare(run->work->context, &run->over->f, 1));
  TRY(enter(r, NULL, &r->leader));
  TRY(sampler_advance(run, r->leader, FIRST_TRUSTED_LEVEL, 0));
  if (!run->has_stopped) TRY(take_survey(r, missed));
  judge(r);
  if (!run->has_stopped) TRY(enter_followers(r, missed));
  while (!run->has_stopped) {
    TRY(run_lap(r));
    judge(r);
  }
  return TREADLE_OK;
}

static void conclude(const race *r, finding *found) {
  appraisal best = best_appraisal(r);
  bool met_limit = found->verdict == TREADLE_EVALUATION_LIMIT || found->verdict == TREADLE_TIME_LIMIT;
  bool has_error = found->verdict != TREADLE_NOT_FINITE && (met_limit || !found->cause || found->cause == best.cause);
  found->value = found->verdict == TREADLE_NOT_FINITE ? NAN : best.value;
  found->error = has_error ? best.error : INFINITY;
  found->mass = best.mass;
  found->statistical = true;
  if (met_limit && best.cause)
    finding_blame(found, found->verdict, best.cause, &r->run.over->f, best.place ? best.place->x : NULL);
}

treadle_status integrate_qmc(job *work, domain *over, finding *found) {
  race *r = allocate_zeroed(1, sizeof *r);
  if (!r) return OUT_OF_MEMORY(work->context);
  r->run = (qmc_run){work, over, found, over->f.dimensions, .random = work->options.seed};
  treadle_status status = run_race(r);
  if (status == TREADLE_OK) conclude(r, found);
  for (int i = 0; i < r->count; i++) sampler_destroy(r->samplers[i]);
  free(r);
  return status;
}
