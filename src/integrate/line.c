#include "integrate/line.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
  /* The wide start. Without bounds, it is all that stands between a narrow peak and a wrong answer. */
  FORMULA_PANELS = 16,
  CALLBACK_PANELS = 1021, /* a prime, to keep out of step with any period */
  MOST_BREAKS = 1024,     /* bisection finds any others at about the same cost */
  MOST_ADDED_ANCHORS = 16,
  GUESSED_PARTS = 256, /* that share the tolerance in a first pass */
  MOST_PASSES = 3
};

/* Trouble in a region narrower than this share of its place may be due to the spacing of the doubles there. */
#define CRAMPED 1e-4
/* Other trouble this near an end or 0, as a share of the span, is put down to that point. */
#define NEAR_AN_END 1e-3

double line_tolerance(const line_pass *pass, double more) {
  if (pass->known_tolerance > 0) return pass->known_tolerance;
  return fmax(pass->whole.absolute, pass->whole.relative * fabs(pass->value_so_far + more));
}

void estimate_add(estimate *sum, const estimate *part) {
  estimate before = *sum;
  bool is_worse =
      part->verdict != TREADLE_CONVERGED && (before.verdict == TREADLE_CONVERGED || part->error > before.error);
  if (!is_final(&before) && (is_final(part) || is_worse)) *sum = *part;
  sum->value = before.value + part->value;
  sum->error = before.error + part->error;
  sum->mass = before.mass + part->mass;
}

/* A finite range, and where it is to be cut. */
typedef struct {
  line_pass *pass;
  integrand *f;
  double lower, upper;
  int panels;
  bool may_anchor;
  break_list breaks;
} span;

/* The stretch between two breaks, less the zones that belong to singular ones. */
typedef struct {
  double lower, upper;
  line_end ends[2]; /* with a `start` of 0 where there is no zone */
} stretch;

static bool is_anchor(const span *s, int index) {
  return s->may_anchor && index >= 0 && index < s->breaks.count && s->breaks.points[index].is_singular;
}

static double edge_of(const span *s, int index, bool faces_up) {
  if (index < 0 || index == s->breaks.count) return index < 0 ? s->lower : s->upper;
  const break_point *b = &s->breaks.points[index];
  if (is_anchor(s, index)) return break_place(b, s->lower, s->upper);
  return fmin(fmax(faces_up ? b->last : b->first, s->lower), s->upper);
}

/* The one below break `index`. */
static stretch stretch_below(const span *s, int index) {
  double edges[2] = {edge_of(s, index - 1, true), edge_of(s, index, false)}, middle = place_in(edges[0], edges[1], 0);
  stretch result = {.lower = edges[0], .upper = edges[1]};
  for (int side = 0; side < 2 && edges[0] < edges[1]; side++) {
    if (!is_anchor(s, index - 1 + side)) continue;
    const break_point *b = &s->breaks.points[index - 1 + side];
    result.ends[side] =
        (line_end){edges[side], side ? -1 : 1, fabs(middle - edges[side]), between(b->first, b->last), false};
    *(side ? &result.upper : &result.lower) = middle;
  }
  return result;
}

static int64_t add_panels(double *boxes, int64_t count, double lower, double upper, int panels) {
  for (int i = 0; i < panels && lower < upper; i++) {
    boxes[2 * count] = i ? boxes[2 * count - 1] : lower;
    boxes[2 * count + 1] = i + 1 < panels ? place_in(lower, upper, (2.0 * i + 2) / panels - 1) : upper;
    count++;
  }
  return count;
}

/* Everything but the zones. The blur of a kink or a jump is a region of its own, which its bounds settle. */
static treadle_status integrate_regular(const span *s, estimate *result) {
  line_pass *pass = s->pass;
  int panels = (int)divide_up(s->panels, s->breaks.count + 1);
  double *boxes = allocate((int64_t)(s->breaks.count + 1) * (panels + 1), 2 * sizeof *boxes);
  if (!boxes) return OUT_OF_MEMORY(pass->work->context);
  int64_t count = 0;
  for (int i = 0; i <= s->breaks.count; i++) {
    stretch part = stretch_below(s, i);
    bool is_roomy = part.upper - part.lower > 1e3 * panels * DBL_EPSILON * fabs(part.lower);
    count = add_panels(boxes, count, part.lower, part.upper, is_roomy ? panels : 1);
    count = add_panels(boxes, count, edge_of(s, i, false), edge_of(s, i, true), 1);
  }
  bool is_first = pass->known_tolerance == 0;
  goal aim = {.absolute = line_tolerance(pass, 0) / (is_first ? GUESSED_PARTS : 2 * (double)pass->parts),
              .relative = is_first ? pass->whole.relative / 2 : 0};
  pass->parts += is_first;
  *result = (estimate){0};
  treadle_status status = count ? refine(pass->work, s->f, pass->rule, boxes, count, &aim, result) : TREADLE_OK;
  free(boxes);
  return status;
}

static treadle_status integrate_zones(const span *s, estimate *result) {
  for (int i = 0; i <= s->breaks.count; i++) {
    stretch part = stretch_below(s, i);
    for (int side = 0; side < 2 && !is_final(result); side++) {
      if (part.ends[side].start == 0) continue;
      estimate zone;
      TRY(integrate_end(s->pass, s->f, &part.ends[side], &zone));
      s->pass->value_so_far += zone.value;
      estimate_add(result, &zone);
    }
  }
  return TREADLE_OK;
}

/* Where refinement came to a halt in one spot, that spot becomes an anchor: a callback's singularity, or a peak too
 * narrow for the doubles around it. False if that would not help. */
static bool find_anchor(const span *s, const estimate *halted, break_point *anchor) {
  bool is_stuck = halted->verdict >= TREADLE_ROUNDING && halted->verdict <= TREADLE_DIVERGENT;
  double place = halted->point[0], near = NEAR_AN_END * (s->upper - s->lower), reach = fmin(4 * halted->width, near);
  if (!s->may_anchor || !is_stuck) return false;
  bool is_cramped = halted->width < CRAMPED * fabs(place), snaps = false;
  const double likely[] = {s->lower, s->upper, fmin(fmax(0, s->lower), s->upper)};
  for (int i = 0; i < 3 && (is_cramped || s->f->callback || halted->width < CRAMPED * near); i++)
    if (fabs(halted->point[0] - likely[i]) < (is_cramped ? reach : near)) place = likely[i], snaps = true;
  if (!is_cramped && !snaps) return false;
  *anchor = (break_point){place, place, true};
  for (int i = 0; i < s->breaks.count; i++)
    if (s->breaks.points[i].first <= place + reach && s->breaks.points[i].last >= place - reach) return false;
  return true;
}

/* Too many breaks may be crowding towards a singularity, whose shells will each find their own. */
static void keep_only_anchors(span *s) {
  int kept = 0;
  for (int i = 0; i < s->breaks.count; i++)
    if (is_anchor(s, i)) s->breaks.points[kept++] = s->breaks.points[i];
  if (kept) s->breaks.count = kept;
}

static treadle_status integrate_cut(span *s, estimate *result) {
  TRY(find_breaks(s->pass->work, s->f, (double[]){s->lower, s->upper}, 0, MOST_BREAKS, &s->breaks));
  if (s->breaks.count > MOST_BREAKS / 2) keep_only_anchors(s);
  double value_before = s->pass->value_so_far;
  for (int added = 0;; added++) {
    break_point anchor;
    TRY(integrate_regular(s, result));
    bool may_retry = added < MOST_ADDED_ANCHORS && find_anchor(s, result, &anchor);
    s->pass->value_so_far = value_before + result->value;
    if (!may_retry) TRY(integrate_zones(s, result));
    s->pass->value_so_far = value_before;
    if (!may_retry) return TREADLE_OK;
    TRY(add_break(s->pass->work->context, &s->breaks, anchor));
  }
}

treadle_status integrate_span(line_pass *pass, integrand *f, double lower, double upper, int panels, bool may_anchor,
                              estimate *result) {
  span s = {pass, f, lower, upper, panels, may_anchor, {0}};
  treadle_status status = integrate_cut(&s, result);
  free(s.breaks.points);
  return status;
}

/* A tail starts from 1, or from twice a finite limit that lies beyond that. */
static treadle_status integrate_whole(line_pass *pass, domain *over, estimate *result) {
  double lower = over->lower[0], upper = over->upper[0];
  double core[2] = {isinf(lower) ? fmin(-1, 2 * upper) : lower, isinf(upper) ? fmax(1, 2 * lower) : upper};
  pass->value_so_far = 0;
  TRY(integrate_span(pass, &over->f, core[0], core[1], over->f.callback ? CALLBACK_PANELS : FORMULA_PANELS, true,
                     result));
  for (int side = 0; side < 2 && !is_final(result); side++) {
    if (!isinf(side ? upper : lower)) continue;
    estimate tail;
    pass->value_so_far = result->value;
    TRY(integrate_end(pass, &over->f, &(line_end){0, side ? 1 : -1, fabs(core[side]), point(0), true}, &tail));
    estimate_add(result, &tail);
  }
  return TREADLE_OK;
}

treadle_status integrate_line(job *work, domain *over, const region_rule *rule, finding *found) {
  line_pass pass = {work, rule, .whole = {work->options.absolute_tolerance, work->options.relative_tolerance}};
  estimate best = {0};
  for (int i = 0; i < MOST_PASSES; i++) {
    estimate result;
    TRY(integrate_whole(&pass, over, &result));
    bool gains = i == 0 || (!is_final(&result) && result.error < best.error);
    if (gains) best = result;
    double tolerance = goal_tolerance(&pass.whole, best.value, best.mass);
    if (is_final(&best)) break;
    if (best.error <= tolerance) best.verdict = TREADLE_CONVERGED;
    if (best.error <= tolerance) break;

    /* If each part met its goal, then they cancel, and need tighter ones. */
    bool may_gain =
        gains && (best.verdict == TREADLE_CONVERGED || best.error < GUESSED_PARTS * tolerance) && tolerance > 0;
    if (best.verdict == TREADLE_CONVERGED)
      best = (estimate){best.value, best.error, best.mass, TREADLE_ROUNDING, .point = {NAN}};
    if (is_final(&result)) best.verdict = result.verdict, best.cause = result.cause, best.point[0] = result.point[0];
    if (!may_gain) break;
    pass.known_tolerance = tolerance;
  }
  estimate_to_finding(&best, &over->f, found);
  return TREADLE_OK;
}
