#include "train/bundle/search.h"

#include "base/error.h"

enum { MOST_PROBES = 30 };

#define GOOD_ENOUGH 0.1 /* what may be left, as a share of what has been gained */
#define MOST_GROWTH 8.0 /* of the length in one probe, until the minimum is bracketed */
#define EDGE_SHARE 0.01 /* of the bracket, that a probe keeps from its ends */

treadle_status ray_probe(ray *line, double length, ray_point *at) {
  sweep_sums sums;
  TRY(risk_tangent(line->risk, length, &sums));
  *at = (ray_point){length, ray_penalty(line, length) + sums.first,
                    line->weight_along_step + length * line->step_squared + sums.second, sums.first};
  if (!isfinite(at->objective + at->slope + sums.third)) at->objective = at->slope = INFINITY;
  if (at->objective < line->best.objective) line->best = *at;
  return TREADLE_OK;
}

/* The lowest point of the parabola that touches `near` and passes through `far`. */
static ray_point parabola_minimum(const ray *line, ray_point near, ray_point far) {
  double apart = far.length - near.length;
  double curvature =
      fmax(line->step_squared, 2 * (far.objective - near.objective - near.slope * apart) / (apart * apart));
  double move = -near.slope / curvature;
  return (ray_point){.length = near.length + move, .objective = near.objective + near.slope * move / 2};
}

/* The lowest point of two parabolas that touch the ends of a bracket, and join where the ends' tangents cross.
 * That is exact for a parabola, and closes in on a corner quickly wherever it lies. */
static ray_point spline_minimum(ray_point low, ray_point high) {
  double apart = high.length - low.length, chord = (high.objective - low.objective) / apart;
  double share = (high.slope - chord) / (high.slope - low.slope); /* of the way to the joint */
  ray_point from = chord > 0 ? low : high;
  double move = (chord > 0 ? share : share - 1) * apart * from.slope / (from.slope - chord);
  return (ray_point){.length = from.length + move, .objective = from.objective + from.slope * move / 2};
}

/* The point to probe next, and the objective that is hoped for there. A slope of NaN has not been measured. */
static ray_point forecast(const ray *line, ray_point before, ray_point low, ray_point high) {
  if (isinf(high.length)) {
    ray_point next = parabola_minimum(line, low, before);
    next.length = fmin(next.length, MOST_GROWTH * low.length);
    return next;
  }
  double edge = EDGE_SHARE * (high.length - low.length);
  if (isinf(high.objective)) return (ray_point){.length = low.length + edge * MOST_GROWTH, .objective = -INFINITY};
  ray_point next = isnan(low.slope) ? parabola_minimum(line, high, low) : spline_minimum(low, high);
  if (isnan(low.slope) && next.length < MOST_GROWTH * edge) return (ray_point){.length = 0, .objective = -INFINITY};
  next.length = fmin(fmax(next.length, low.length + edge), high.length - edge);
  return next;
}

treadle_status ray_search(ray *line, double guess, double negligible) {
  ray_point start = line->best, before = start, low = start, high = {.length = INFINITY}, next = {.length = guess};
  low.slope = NAN;
  for (int probe = 0; probe < MOST_PROBES; probe++) {
    ray_point at;
    TRY(ray_probe(line, next.length, &at));
    if (at.slope < 0)
      before = low, low = at;
    else
      high = at;
    if (high.length == 0) break;
    next = forecast(line, before, low, high);
    double gained = start.objective - line->best.objective, left = line->best.objective - next.objective;
    if (!(left > fmax(negligible, GOOD_ENOUGH * gained))) break;
  }
  return TREADLE_OK;
}
