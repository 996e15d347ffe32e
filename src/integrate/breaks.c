/* The search bisects the doubles by their rank, so it takes at most 64 steps to any of them, 0 included. */
#include "integrate/breaks.h"

#include <stdlib.h>
#include <string.h>

/* A break takes about 130 outlines to find. */
enum { FRUITLESS_OUTLINES = 2000, OUTLINES_A_LOOK = 32 /* at the clock */ };

/* The search goes so many doubles past each limit, since a singularity at pi is not at the double nearest to it. */
enum { OVERREACH = 2 };

/* A run longer than this share of its place is no point, but a stretch where something has underflowed. */
#define WIDEST_BLUR 1e-6

typedef struct {
  const job *work;
  formula_evaluator *evaluator;
  double lower[MOST_RULE_DIMENSIONS], upper[MOST_RULE_DIMENSIONS];
  int axis, patience;
  bool is_late;
  bool is_singular; /* as the last outline was */
} search;

static int64_t rank_of(double x) {
  int64_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  return bits < 0 ? -(bits & INT64_MAX) : bits;
}

static double at_rank(int64_t rank) {
  int64_t bits = rank < 0 ? -rank : rank;
  double x = 0;
  memcpy(&x, &bits, sizeof x);
  return rank < 0 ? -x : x;
}

static uint64_t distance(int64_t first, int64_t last) { return (uint64_t)last - (uint64_t)first; }
static int64_t halfway(int64_t first, int64_t last) { return first + (int64_t)(distance(first, last) / 2); }

static bool may_break(search *s, int64_t first, int64_t last) {
  s->lower[s->axis] = at_rank(first);
  s->upper[s->axis] = at_rank(last);
  outline o = formula_outline(s->evaluator, s->lower, s->upper, false);
  treadle_verdict limit;
  if (--s->patience % OUTLINES_A_LOOK == 0 && !job_can_afford(s->work, 0, &limit)) s->is_late = true;
  s->is_singular = o.singular;
  return o.breaks >> s->axis & 1;
}

/* Sets `found` to the first rank that may have a break within two doubles above it. Neighbours overlap, since the kink
 * of abs(x) is inside neither [-1, 0] nor [0, 1]. */
static bool find_first(search *s, int64_t first, int64_t last, int64_t *found) {
  if (s->patience <= 0 || s->is_late || !may_break(s, first, last)) return false;
  *found = first;
  if (distance(first, last) <= 2) return true;
  int64_t middle = halfway(first, last);
  return find_first(s, first, middle + 1, found) || find_first(s, middle, last, found);
}

static int64_t two_above(int64_t rank, int64_t last) { return least(rank + 2, last); }

/* The end of the run that starts at `first`. */
static int64_t find_last(search *s, int64_t first, int64_t last) {
  int64_t inside = first, outside = last;
  for (uint64_t step = 1; step && step < distance(inside, last) && outside == last; step *= 2) {
    int64_t next = (int64_t)((uint64_t)inside + step);
    *(may_break(s, next, two_above(next, last)) ? &inside : &outside) = next;
  }
  while (distance(inside, outside) > 1) {
    int64_t middle = halfway(inside, outside);
    *(may_break(s, middle, two_above(middle, last)) ? &inside : &outside) = middle;
  }
  return two_above(inside, last);
}

static treadle_status keep_run(treadle_context *context, search *s, int64_t first, int64_t last, break_list *breaks) {
  may_break(s, first, last);
  bool is_singular = s->is_singular;
  for (int i = 0; i < 2 && !is_singular; i++) { /* the overlap of the search is no part of a switch's blur */
    if (first < last && !may_break(s, first, first + 1)) first++;
    if (first < last && !may_break(s, last - 1, last)) last--;
  }
  interval run = between(at_rank(first), at_rank(last));
  if (!contains(run, 0) && width(run) > WIDEST_BLUR * magnitude(run)) return TREADLE_OK;
  return add_break(context, breaks, (break_point){run.low, run.high, is_singular});
}

treadle_status find_breaks(const job *work, const integrand *f, const double *box, int axis, int most,
                           break_list *breaks) {
  if (f->callback) return TREADLE_OK;
  search s = {.work = work, .evaluator = integrand_evaluator(f, 0), .axis = axis, .patience = FRUITLESS_OUTLINES};
  memcpy(s.lower, box, (size_t)f->dimensions * sizeof *box);
  memcpy(s.upper, box + f->dimensions, (size_t)f->dimensions * sizeof *box);
  s.lower[axis] = fmax(s.lower[axis], -DBL_MAX / 2);
  s.upper[axis] = fmin(s.upper[axis], DBL_MAX / 2);
  int64_t first = rank_of(s.lower[axis]) - OVERREACH, last = rank_of(s.upper[axis]) + OVERREACH, found = 0;
  for (int runs = 0; runs < most && first < last && find_first(&s, first, last, &found); runs++) {
    int64_t end = find_last(&s, found, last);
    TRY(report_progress(work->context, "integrate", -1));
    TRY(keep_run(work->context, &s, found, end, breaks));
    first = end + 1;
    s.patience = FRUITLESS_OUTLINES;
  }
  return TREADLE_OK;
}

treadle_status add_break(treadle_context *context, break_list *breaks, break_point added) {
  if (breaks->count == breaks->capacity) {
    int capacity = 2 * breaks->capacity + 8;
    break_point *points = realloc(breaks->points, (size_t)capacity * sizeof *points);
    if (!points) return OUT_OF_MEMORY(context);
    breaks->points = points;
    breaks->capacity = capacity;
  }
  int after = breaks->count;
  while (after > 0 && breaks->points[after - 1].first > added.last) after--;
  int at = after;
  while (at > 0 && breaks->points[at - 1].last >= added.first) at--;
  memmove(&breaks->points[at + 1], &breaks->points[after], (size_t)(breaks->count - after) * sizeof added);
  breaks->points[at] = added;
  breaks->count += at + 1 - after;
  return TREADLE_OK;
}

double break_place(const break_point *b, double lower, double upper) {
  if (b->first <= 0 && b->last >= 0) return fmin(fmax(0, lower), upper);
  if (b->first <= lower) return lower;
  return b->last >= upper ? upper : place_in(b->first, b->last, 0);
}
