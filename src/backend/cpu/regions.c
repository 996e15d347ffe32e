/* Applies a rule to regions. With few points a region, the outline takes most of the time; with many, the formula. */
#include "backend/regions.h"
#include "backend/integration.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <omp.h>
#include <stdlib.h>

enum {
  BATCH_REGIONS = 64,     /* evaluated together, so that small rules fill the interpreter's blocks */
  BATCH_POINTS = 2048,    /* unless that is more than this, which would leave the first cache */
  POINTS_A_THREAD = 16384 /* fewer are not worth waking one for */
};

/* Anything may lie between a callback's points, as at a pole. Its noise is that of rounding the points' places. */
static outline outline_samples(const integrand *f, const double *values, int count, const double *box) {
  int dimensions = f->dimensions;
  interval seen = point(0);
  for (int i = 0; i < count; i++)
    if (isfinite(values[i])) seen = interval_hull(i ? seen : EMPTY, point(values[i]));
  outline result = {.range = REALS, .singular = true, .noise = DBL_EPSILON * magnitude(seen)};
  for (int axis = 0; axis < dimensions; axis++) {
    interval side = between(box[axis], box[dimensions + axis]);
    result.noise += DBL_EPSILON * width(seen) * ((f->origin + magnitude(side)) / width(side));
  }
  return result;
}

static void place_points(const region_task *task, const double *box, bool at_random, double *places, int stride) {
  const region_rule *rule = task->rule;
  uint64_t key = at_random ? region_key(task->seed, box, rule->dimensions) : 0;
  for (int axis = 0; axis < rule->dimensions; axis++, places += stride) {
    const double *offsets = rule->offsets + (int64_t)axis * rule->points;
    double lower = box[axis], upper = box[rule->dimensions + axis];
    if (at_random)
      for (int i = 0; i < rule->points; i++) places[i] = place_in(lower, upper, random_offset(key, i, axis));
    else
      for (int i = 0; i < rule->points; i++) places[i] = place_in(lower, upper, offsets[i]);
  }
}

static double dot(const double *a, const double *b, int count) {
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

static region_sums sum_points(const region_rule *rule, double *values, bool at_random) {
  region_sums sums = {0};
  for (int i = rule->points - 1; i >= 0; i--) {
    if (isfinite(values[i])) continue;
    values[i] = 0;
    sums.first_bad = i;
    sums.bad_count++;
  }
  double mean = 0, mass = 0, equal_weight = 1.0 / rule->points;
#pragma omp simd reduction(+ : mean, mass)
  for (int i = 0; i < rule->points; i++) {
    mean += values[i] * equal_weight;
    mass += fabs(values[i] * (at_random ? equal_weight : rule->weights[i]));
  }
  sums.mass = mass;
  sums.columns[COLUMN_VALUE] = mean;
  for (int column = 0; !at_random && column < COLUMN_AXES + rule->dimensions; column++)
    sums.columns[column] = dot(rule->weights + (int64_t)column * rule->points, values, rule->points);
  return sums;
}

/* `room` holds `count` regions' points, once for each axis and once for the values. False if cancelled. */
static bool assess_batch(const integrand *f, int thread, const region_task *task, int64_t first, int count,
                         double *room) {
  const region_rule *rule = task->rule;
  const int dimensions = rule->dimensions, stride = count * rule->points;
  const double *boxes = task->boxes + first * 2 * dimensions, *variables[MOST_RULE_DIMENSIONS];
  outline outlines[BATCH_REGIONS];
  for (int64_t i = 0; i < count; i++) {
    const double *box = boxes + i * 2 * dimensions;
    outlines[i] = f->callback ? outline_constant(0) : integrand_outline(f, thread, box);
    place_points(task, box, needs_sampling(&outlines[i], dimensions), room + i * rule->points, stride);
  }
  for (int axis = 0; axis < dimensions; axis++) variables[axis] = room + (int64_t)axis * stride;
  double *values = room + (int64_t)dimensions * stride;
  if (!integrand_evaluate(f, thread, variables, stride, values)) return false;
  for (int64_t i = 0; i < count; i++, values += rule->points) {
    const double *box = boxes + i * 2 * dimensions;
    if (f->callback) outlines[i] = outline_samples(f, values, rule->points, box);
    region_sums sums = sum_points(rule, values, needs_sampling(&outlines[i], dimensions));
    task->results[first + i] = judge_region(rule, box, &sums, &outlines[i]);
  }
  return true;
}

treadle_status cpu_assess_regions(treadle_context *context, int threads, const integrand *f, region_task *task) {
  const region_rule *rule = task->rule;
  int batch = (int)least(task->count, greatest(1, least(BATCH_REGIONS, BATCH_POINTS / rule->points)));
  int64_t room = (int64_t)batch * rule->points * (rule->dimensions + 1);
  threads = threads_for(threads, task->count * rule->points, POINTS_A_THREAD);
  double *rooms = allocate(threads * room, sizeof *rooms);
  if (!rooms) return OUT_OF_MEMORY(context);
  bool going = true;
  if (threads == 1) {
    for (int64_t first = 0; going && first < task->count; first += batch)
      going = assess_batch(f, 0, task, first, (int)least(batch, task->count - first), rooms);
  } else {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t first = 0; first < task->count; first += batch) {
      int thread = omp_get_thread_num();
      assess_batch(f, thread, task, first, (int)least(batch, task->count - first), rooms + thread * room);
    }
  }
  free(rooms);
  return going ? TREADLE_OK : FAIL(context, TREADLE_CANCELLED, "cancelled");
}
