/* Adaptive cubature: cuts the box at the formula's breaks, refines it, and checks that infinite ranges have died away.
 */
#include "base/memory.h"
#include "integrate/breaks.h"
#include "integrate/refine.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_SEARCHED_BOXES = 2048,
  SEARCH_COST = 200000,        /* in formula_cost() for all of them */
  MOST_BREAKS = 256,           /* along an axis */
  MOST_START_POINTS = 1 << 26, /* in all the first regions */
  WIDE_START_REGIONS = 64
};

typedef struct {
  double *boxes;
  int64_t count;
  int dimensions;
} box_list;

/* Replaces each box by its slices between `count` rising cuts along the axis. */
static treadle_status slice(treadle_context *context, box_list *list, int axis, const double *cuts, int count) {
  int64_t stride = 2 * (int64_t)list->dimensions;
  double *sliced = allocate(list->count * (count + 1) * stride, sizeof *sliced), *box = sliced;
  if (!sliced) return OUT_OF_MEMORY(context);
  for (int64_t i = 0; i < list->count; i++)
    for (int k = 0; k <= count; k++, box += stride) {
      memcpy(box, list->boxes + i * stride, (size_t)stride * sizeof *box);
      if (k > 0) box[axis] = cuts[k - 1];
      if (k < count) box[list->dimensions + axis] = cuts[k];
    }
  free(list->boxes);
  list->boxes = sliced;
  list->count *= count + 1;
  return TREADLE_OK;
}

/* An axis without breaks is cut evenly, for a wide start. */
static treadle_status cut_axis(const job *work, const integrand *f, const double *box, int axis, int most,
                               box_list *list) {
  double lower = box[axis], upper = box[f->dimensions + axis], cuts[MOST_BREAKS];
  break_list breaks = {0};
  treadle_status status = find_breaks(work, f, box, axis, most, &breaks);
  int count = 0, pieces = (int)fmax(2, floor(pow(WIDE_START_REGIONS * (f->callback ? 16 : 1), 1.0 / f->dimensions)));
  for (int i = 0; i < breaks.count; i++) {
    double place = break_place(&breaks.points[i], lower, upper);
    if (place > lower && place < upper) cuts[count++] = place;
  }
  free(breaks.points);
  if (count == 0 && pieces - 1 <= most)
    for (; count < pieces - 1; count++) cuts[count] = place_in(lower, upper, (2.0 * count + 2) / pieces - 1);
  return status == TREADLE_OK ? slice(work->context, list, axis, cuts, count) : status;
}

static treadle_status refine_box(job *work, integrand *f, const region_rule *rule, const double *box, const goal *aim,
                                 estimate *result) {
  box_list list = {allocate(2 * (int64_t)f->dimensions, sizeof *box), 1, f->dimensions};
  if (!list.boxes) return OUT_OF_MEMORY(work->context);
  memcpy(list.boxes, box, 2 * (size_t)f->dimensions * sizeof *box);
  int64_t points =
      work->options.most_evaluations ? least(work->options.most_evaluations / 8, MOST_START_POINTS) : MOST_START_POINTS;
  treadle_status status = TREADLE_OK;
  for (int axis = 0; axis < f->dimensions && status == TREADLE_OK; axis++)
    status = cut_axis(work, f, box, axis, (int)least(MOST_BREAKS, points / rule->points / list.count - 1), &list);
  if (status == TREADLE_OK) status = refine(work, f, rule, list.boxes, list.count, aim, result);
  free(list.boxes);
  return status;
}

/* Adds what may lie beyond one end of an axis to the error. */
static treadle_status check_rim(job *work, integrand *f, const region_rule *rule, const double *box, int face,
                                const goal *aim, estimate *result) {
  int dimensions = f->dimensions;
  double rim[2 * MOST_RULE_DIMENSIONS], tolerance = goal_tolerance(aim, result->value, result->mass);
  memcpy(rim, box, 2 * (size_t)dimensions * sizeof *box);
  rim[(face + dimensions) % (2 * dimensions)] = box[face] * (1 - RIM_SHARE);
  goal rough = {tolerance / (64 * RIM_WEIGHT * dimensions), 0.25, aim->seconds / 8, aim->evaluations / 8};
  estimate outer;
  TRY(refine(work, f, rule, rim, 1, &rough, &outer));
  result->error += RIM_WEIGHT * (outer.mass + outer.error);
  if (result->error <= tolerance) return TREADLE_OK;
  if (outer.verdict == TREADLE_CONVERGED) {
    bool diverges = outer.mass > RIM_SHARE / (4 * dimensions) * result->mass;
    outer.verdict = diverges ? TREADLE_DIVERGENT : TREADLE_UNRESOLVED;
    outer.cause =
        diverges ? "the integral diverges: the integrand has not died away" : "the integrand has not died away";
    for (int v = 0; v < dimensions; v++) outer.point[v] = place_in(box[v], box[dimensions + v], 0);
    outer.point[face % dimensions] = box[face];
  }
  result->verdict = outer.verdict;
  result->cause = outer.cause;
  memcpy(result->point, outer.point, sizeof outer.point);
  return TREADLE_OK;
}

/* Searches, breadth first, for a box in which the formula has no value, and which samples might well miss. */
static treadle_status find_undefined(treadle_context *context, const integrand *f, const double *whole,
                                     estimate *result) {
  int dimensions = f->dimensions, count = 1,
      most = (int)fmin(MOST_SEARCHED_BOXES, SEARCH_COST / (1 + formula_cost(f->weighted)));
  double(*boxes)[2 * MOST_RULE_DIMENSIONS] = allocate(most + 2, sizeof *boxes);
  if (!boxes) return OUT_OF_MEMORY(context);
  memcpy(boxes[0], whole, sizeof *boxes);
  for (int i = 0; i < count && result->verdict == TREADLE_CONVERGED; i++) {
    outline o = integrand_outline(f, 0, boxes[i]);
    if (is_empty(o.range)) {
      *result = (estimate){.verdict = TREADLE_NOT_FINITE, .cause = "the integrand is undefined"};
      for (int v = 0; v < dimensions; v++) result->point[v] = place_in(boxes[i][v], boxes[i][dimensions + v], 0);
    }
    if (!o.range.maybe_undefined || !o.singular || count >= most) continue;
    for (int half = 0; half < 2; half++) {
      memcpy(boxes[count], boxes[i], sizeof *boxes);
      boxes[count++][half ? o.axis : dimensions + o.axis] =
          place_in(boxes[i][o.axis], boxes[i][dimensions + o.axis], 0);
    }
  }
  free(boxes);
  return TREADLE_OK;
}

treadle_status integrate_cubature(job *work, domain *over, const bool *is_infinite, const region_rule *rule,
                                  const goal *aim, finding *found) {
  integrand *f = &over->f;
  double box[2 * MOST_RULE_DIMENSIONS] = {0};
  bool has_rims = false;
  for (int v = 0; v < f->dimensions; v++) {
    box[v] = over->lower[v];
    box[f->dimensions + v] = over->upper[v];
    has_rims |= is_infinite[v];
  }
  goal inner = *aim;
  if (has_rims) inner.absolute *= 0.75, inner.relative *= 0.75;
  estimate result = {0};
  TRY(find_undefined(work->context, f, box, &result));
  if (result.verdict == TREADLE_CONVERGED) TRY(refine_box(work, f, rule, box, &inner, &result));
  for (int face = 0; face < 2 * f->dimensions && result.verdict == TREADLE_CONVERGED; face++)
    if (is_infinite[face % f->dimensions] && box[face] != 0) TRY(check_rim(work, f, rule, box, face, aim, &result));
  estimate_to_finding(&result, f, found);
  return TREADLE_OK;
}
