#include "integrate/refine.h"

#include "base/memory.h"
#include "integrate/region_list.h"

#include <stdlib.h>
#include <string.h>

/* A step is short enough to keep to a time limit, and long enough to hide a launch. */
#define STEP_SECONDS 0.03
#define HOST_SECONDS_A_REGION 1e-7
/* An error lies in no one place if the worst region has less than this share of it. */
#define DIFFUSE 1e-3
/* A run whose error is within so many times the tolerance keeps its turn. */
#define NEARLY_DONE 4
/* However small a pole is, its error must fall by this factor to show that it can be integrated. */
#define PROVING_FALL 16
#define SLIGHT_ERROR 1e-3 /* of the mass */
/* Noise this many times the tolerance will not be averaged away. */
#define HOPELESS_NOISE 16
enum {
  POINTS_AN_OUTLINE = 100,     /* which cost about as much */
  THREADS_A_GPU = 1000,        /* likewise */
  CALLBACK_STEP_POINTS = 2048, /* since its cost is unknown */
  MOST_STEP_REGIONS = 1 << 18,
  MOST_LIST_BYTES = 1 << 30,
  NOISE_STRIKES = 4,        /* each split of a noisy region gains only a factor of root 2 */
  DIVERGENT_STRIKES = 30,   /* a pole's mass that has not halved in so many splits, when no more can be made */
  POLE_STRIKES_AN_AXIS = 40 /* or in this many: x^-0.97, the worst that doubles can integrate so, halves in 33 */
};

typedef struct {
  job *work;
  integrand *f;
  const region_rule *rule;
  const goal *aim;
  region_list list;
  double seconds, evaluations; /* spent, as the goal counts them */
  estimate *result;
  bool is_nearly_done, is_over;
} refinement;

/* The regions of one step. Each pair are the halves of a parent. */
typedef struct {
  int64_t *parents;
  double *boxes;
  assessment *results;
} step;

double goal_tolerance(const goal *aim, double value, double mass) {
  return allowed_error(aim->absolute, aim->relative, value, mass);
}

void estimate_to_finding(const estimate *e, const integrand *f, finding *found) {
  *found = (finding){e->value, e->error, e->mass, e->verdict, .statistical = e->statistical};
  bool is_limit = e->verdict == TREADLE_EVALUATION_LIMIT || e->verdict == TREADLE_TIME_LIMIT;
  bool has_place = !is_limit && !isnan(e->point[0]) && (e->verdict != TREADLE_ROUNDING || e->cause);
  if (e->verdict != TREADLE_CONVERGED) finding_blame(found, e->verdict, e->cause, f, has_place ? e->point : NULL);
  if (f->callback && e->verdict == TREADLE_CONVERGED && e->mass == 0)
    finding_blame(found, TREADLE_UNRESOLVED, "every sample was 0, and a callback has no bounds to confirm it", f, NULL);
}

static double region_seconds(const refinement *run) {
  const job *work = run->work;
  return HOST_SECONDS_A_REGION + job_cost_seconds(run->f, POINTS_AN_OUTLINE) / work->threads +
         job_cost_seconds(run->f, run->rule->points) / (work->on_gpu ? THREADS_A_GPU : work->threads);
}

static void end_with(refinement *run, treadle_verdict verdict, const char *cause, const double *box, int axis) {
  int dimensions = run->list.dimensions;
  run->is_over = true;
  run->result->verdict = verdict;
  run->result->cause = cause;
  run->result->width = box[dimensions + axis] - box[axis];
  for (int v = 0; v < dimensions; v++) run->result->point[v] = place_in(box[v], box[dimensions + v], 0);
}

static void end_at_bad_point(refinement *run, const double *box, const assessment *found) {
  const region_rule *rule = run->rule;
  end_with(run, TREADLE_NOT_FINITE, found->bad_point < 0 ? "the integral overflows" : NULL, box, 0);
  uint64_t key = region_key(run->work->options.seed, box, rule->dimensions);
  for (int v = 0; found->bad_point >= 0 && v < rule->dimensions; v++) {
    double offset = found->is_sampled ? random_offset(key, found->bad_point, v)
                                      : rule->offsets[v * rule->points + found->bad_point];
    run->result->point[v] = place_in(box[v], box[rule->dimensions + v], offset);
  }
  const double *place = run->result->point;
  if (is_empty(formula_outline(integrand_evaluator(run->f, 0), place, place, false).range))
    run->result->cause = "the integrand is undefined";
}

/* `parent` is NULL for a region of the start. */
static region descend(const region *parent, const assessment *found, const double *box, int dimensions) {
  region child = {.found = *found, .reference_mass = found->mass};
  if (parent && found->is_noisy && parent->found.is_noisy && found->spread >= parent->found.spread / 4)
    child.strikes = (int16_t)(parent->strikes + 1);
  if (parent && !found->is_noisy && found->is_at_pole && found->mass > parent->reference_mass / 2) {
    child.strikes = (int16_t)(parent->strikes + 1);
    child.reference_mass = parent->reference_mass;
  }
  int most_strikes = found->is_noisy ? NOISE_STRIKES : POLE_STRIKES_AN_AXIS * dimensions;
  child.is_stalled = child.strikes >= most_strikes || is_too_narrow(box[found->axis], box[dimensions + found->axis]);
  return child;
}

/* A callback's own rounding errors are unknown. They show as a small error that both halves keep, which a jump's or a
 * singularity's is not. */
static void notice_noise(const region *parent, assessment *halves) {
  for (int i = 0; i < 2; i++)
    if (!(halves[i].error > parent->found.error / 8 && halves[i].error < SLIGHT_ERROR * halves[i].mass)) return;
  for (int i = 0; i < 2; i++) {
    halves[i].is_noisy = true;
    halves[i].spread = fmax(halves[i].spread, parent->found.spread / 2);
  }
}

static void store(refinement *run, int64_t index, const region *parent, const double *box, const assessment *found) {
  region *r = &run->list.regions[index];
  *r = descend(parent, found, box, run->list.dimensions);
  r->peak_error = isfinite(found->error) && found->is_spiked ? fmax(found->error, parent ? parent->peak_error : 0) : 0;
  r->is_unproven = run->list.dimensions > 1 && !run->f->callback && r->peak_error > DBL_MIN &&
                   found->error > r->peak_error / PROVING_FALL;
  memcpy(region_box(&run->list, index), box, 2 * (size_t)run->list.dimensions * sizeof *box);
}

/* Ends the run instead if a limit is met, and after it if a value is not finite. */
static treadle_status assess(refinement *run, const double *boxes, int64_t count, assessment *results) {
  job *work = run->work;
  int64_t evaluations = count * run->rule->points;
  run->seconds += (double)count * region_seconds(run);
  run->evaluations += (double)evaluations;
  bool is_spent = (run->aim->seconds > 0 && run->seconds > run->aim->seconds) ||
                  (run->aim->evaluations > 0 && run->evaluations > run->aim->evaluations);
  treadle_verdict limit = TREADLE_UNRESOLVED;
  if (!job_can_afford(work, evaluations, &limit) || (is_spent && !run->is_nearly_done)) {
    end_with(run, limit, NULL, boxes, 0);
    return TREADLE_OK;
  }
  region_task task = {run->rule, work->options.seed, count, boxes, results};
  JOB_RUN(work, assess_regions, run->f, evaluations, &task);
  if (!run->f->callback)
    work->cpu_seconds += job_cost_seconds(run->f, (double)count * POINTS_AN_OUTLINE) / work->threads;
  for (int64_t i = 0; i < count && !run->is_over; i++)
    if (results[i].bad_point >= 0 || !isfinite(results[i].value))
      end_at_bad_point(run, boxes + i * 2 * run->list.dimensions, &results[i]);
  return report_progress(work->context, "integrate", -1);
}

static int64_t step_regions(const refinement *run) {
  double affordable = run->work->options.most_evaluations ? (double)run->work->options.most_evaluations / 16 : INFINITY;
  double count = fmin(STEP_SECONDS / region_seconds(run), affordable / run->rule->points);
  if (run->f->callback) count = fmin(count, (double)CALLBACK_STEP_POINTS / run->rule->points);
  return (int64_t)fmin(fmax(count, run->f->callback ? 2 : 2 * run->work->threads), MOST_STEP_REGIONS);
}

static treadle_status start(refinement *run, const double *boxes, int64_t count, const step *room, int64_t most) {
  int64_t stride = 2 * (int64_t)run->list.dimensions;
  if (!region_list_reserve(&run->list, count)) return OUT_OF_MEMORY(run->work->context);
  for (int64_t first = 0; first < count && !run->is_over; first += most) {
    int64_t size = least(most, count - first);
    TRY(assess(run, boxes + first * stride, size, room->results));
    for (int64_t i = 0; i < size && !run->is_over; i++)
      store(run, run->list.count++, NULL, boxes + (first + i) * stride, &room->results[i]);
  }
  if (run->is_over) run->list.retired.error = INFINITY;
  return TREADLE_OK;
}

static void halve(const region_list *list, int64_t parent, double *halves) {
  int dimensions = list->dimensions, axis = (unsigned char)list->regions[parent].found.axis;
  double *second = halves + 2 * (int64_t)dimensions;
  const double *box = region_box(list, parent);
  for (int i = 0; i < 2 * dimensions; i++) halves[i] = second[i] = box[i];
  halves[dimensions + axis] = second[axis] = place_in(box[axis], box[dimensions + axis], 0);
}

static treadle_status split(refinement *run, const step *room, int64_t parents) {
  region_list *list = &run->list;
  int64_t stride = 2 * (int64_t)list->dimensions;
  if (!region_list_reserve(list, list->count + parents)) return OUT_OF_MEMORY(run->work->context);
  for (int64_t i = 0; i < parents; i++) halve(list, room->parents[i], room->boxes + 2 * i * stride);
  TRY(assess(run, room->boxes, 2 * parents, room->results));
  for (int64_t i = 0; i < parents && !run->is_over; i++) {
    region parent = list->regions[room->parents[i]];
    if (run->f->callback) notice_noise(&parent, &room->results[2 * i]);
    store(run, room->parents[i], &parent, room->boxes + 2 * i * stride, &room->results[2 * i]);
    store(run, list->count++, &parent, room->boxes + (2 * i + 1) * stride, &room->results[2 * i + 1]);
  }
  return TREADLE_OK;
}

static treadle_status open_step(refinement *run, int64_t regions, step *room) {
  size_t box_bytes = 2 * (size_t)run->list.dimensions * sizeof(double);
  room->boxes = allocate(regions, box_bytes + sizeof(assessment) + sizeof(int64_t));
  if (!room->boxes) return OUT_OF_MEMORY(run->work->context);
  room->results = (assessment *)(room->boxes + regions * 2 * run->list.dimensions);
  room->parents = (int64_t *)(room->results + regions);
  return TREADLE_OK;
}

static int64_t most_regions(const region_list *list) {
  return MOST_LIST_BYTES / (int64_t)(sizeof(region) + 2 * (size_t)list->dimensions * sizeof(double));
}

/* Splits the regions from a score up. */
static treadle_status run_round(refinement *run, const region_census *census, double threshold) {
  region_list *list = &run->list;
  int64_t count = list->count, most = least(count, step_regions(run) / 2), parents = 0;
  step room;
  TRY(open_step(run, 2 * most, &room));
  treadle_status status = TREADLE_OK;
  for (int64_t i = 0; i < count && status == TREADLE_OK && !run->is_over && list->count < most_regions(list); i++) {
    if (!list->regions[i].is_stalled && region_score(&list->regions[i], census) >= threshold)
      room.parents[parents++] = i;
    if (parents < most && (parents == 0 || i + 1 < count)) continue;
    status = split(run, &room, parents);
    parents = 0;
  }
  free(room.boxes);
  return status;
}

static void end_at_worst(refinement *run, const region_census *census, treadle_verdict verdict, const char *cause) {
  end_with(run, verdict, cause, region_box(&run->list, census->worst), run->list.regions[census->worst].found.axis);
}

static void end_stuck(refinement *run, const region_census *census) {
  const region *worst = &run->list.regions[census->worst];
  bool is_pole = worst->is_stalled && worst->found.is_at_pole && !worst->found.is_noisy;
  if (is_pole && worst->strikes >= DIVERGENT_STRIKES)
    end_at_worst(run, census, TREADLE_DIVERGENT, "the integral diverges, or all but does, near a pole");
  else if (is_pole)
    end_at_worst(run, census, TREADLE_UNRESOLVED, "a singularity could not be resolved");
  else
    end_at_worst(run, census, TREADLE_ROUNDING, NULL);
  if (region_score(worst, census) < DIFFUSE * census->error) run->result->width = INFINITY;
}

static treadle_status improve(refinement *run) {
  region_census census = region_list_census(&run->list);
  double tolerance = goal_tolerance(run->aim, (double)census.all.value, (double)census.all.mass);
  double stuck = census.stuck_error, loose = census.error - stuck;
  bool is_drowned = census.firm_noise > fmax(HOPELESS_NOISE * tolerance, census.error / 2);
  run->is_nearly_done = census.error < NEARLY_DONE * tolerance;
  if (census.error <= tolerance) {
    run->is_over = true;
  } else if (census.top_score == 0 || is_drowned || (stuck >= tolerance && !(loose > stuck))) {
    end_stuck(run, &census);
  } else if (run->list.count >= most_regions(&run->list)) {
    region_list_retire(&run->list, &census, region_list_threshold(&run->list, &census, (tolerance - stuck) / 2));
    census = region_list_census(&run->list);
    if (run->list.count > most_regions(&run->list) * 7 / 8)
      end_at_worst(run, &census, TREADLE_UNRESOLVED, "the regions outgrew their memory, with the most error");
  } else {
    /* The value may be far off as yet, and the tolerance with it, so a round aims at no more than an eighth. */
    return run_round(run, &census,
                     region_list_threshold(&run->list, &census, fmax((tolerance - stuck) / 2, loose / 8)));
  }
  return TREADLE_OK;
}

treadle_status refine(job *work, integrand *f, const region_rule *rule, const double *boxes, int64_t count,
                      const goal *aim, estimate *result) {
  *result = (estimate){0};
  refinement run = {work, f, rule, aim, .list.dimensions = rule->dimensions, .result = result};
  int64_t most = least(count, step_regions(&run));
  step room;
  TRY(open_step(&run, most, &room));
  treadle_status status = start(&run, boxes, count, &room, most);
  free(room.boxes);
  while (status == TREADLE_OK && !run.is_over) status = improve(&run);

  region_census census = region_list_census(&run.list);
  result->value = (double)census.all.value;
  result->error = census.error;
  result->mass = (double)census.all.mass;
  result->statistical = census.all.statistical;
  region_list_release(&run.list);
  return status;
}
