#include "integrate/qmc/peaks.h"

#include "base/memory.h"
#include "formula/parts.h"

#include <stdlib.h>

enum {
  GLANCE_POINTS = 256, /* that show a part's ordinary values */
  PROMINENCE = 4,      /* a part is searched if its bounds reach this much further from their mean than they do */
  RUNGS = 100,         /* places on each side of a point, each nearer by a factor of sqrt(2), down to rounding */
  MOST_SWEEPS = 16,    /* of a climb, each of which gains about a digit of the place */
  ELONGATION = 4,      /* both measures are rough, so only an extent of this many widths shows a slanting ridge */
  NEEDLE = 256,        /* in units of the resolution: a narrower peak is weighed by its bounds */
  NARROWEST = 8        /* in units of the resolution: a descent that gets this far has met a singularity */
};

/* A sweep that gains less has reached the top. */
#define USEFUL_GAIN 1.1

/* A function whose distance from `base` is to be made greatest: a part of the formula, or if that is NULL the
 * integrand. */
typedef struct {
  qmc_run *run;
  formula_evaluator *part;
  const formula *source; /* of the part */
  double base;
} terrain;

static double prominence(const terrain *land, double value) { return isfinite(value) ? fabs(value - land->base) : 0; }

static double most_prominence(const terrain *land, const interval *box) {
  interval values = formula_bound(land->part, box);
  return is_empty(values) ? 0 : fmax(values.high - land->base, land->base - values.low);
}

static double most_in_slab(const terrain *land, interval *box, int axis, double low, double high) {
  box[axis] = between(low, high);
  return most_prominence(land, box);
}

static void whole_box(const qmc_run *run, interval *box) {
  for (int v = 0; v < run->dimensions; v++) box[v] = between(run->over->lower[v], run->over->upper[v]);
}

/* Shaves off the ends of one axis that cannot reach half the top, and fixes it at the middle of the rest, whose extent
 * is returned. If the middle falls short, there are two tops or the bounds are loose, and the better half is kept. */
static double fix_axis(const terrain *land, interval *box, int axis) {
  double low = box[axis].low, high = box[axis].high, top = most_prominence(land, box);
  while (high - low > NARROWEST * run_resolution(land->run, axis)) {
    double quarter = (high - low) / 4, middle = low + 2 * quarter;
    if (most_in_slab(land, box, axis, low, low + quarter) < top / 2) {
      low += quarter;
    } else if (most_in_slab(land, box, axis, high - quarter, high) < top / 2) {
      high -= quarter;
    } else {
      if (most_in_slab(land, box, axis, middle, middle) >= top / 2) break;
      double below = most_in_slab(land, box, axis, low, middle), above = most_in_slab(land, box, axis, middle, high);
      *(below >= above ? &high : &low) = middle;
      top = fmax(below, above);
    }
  }
  box[axis] = point(low + (high - low) / 2);
  return high - low;
}

static double rung_distance(const qmc_run *run, int axis, int rung) { return run_range(run, axis) * exp2(-0.5 * rung); }

/* How far from the centre one side's values stay above half of `height`. The rungs come from the far end inwards. */
static double half_height_reach(const terrain *land, int axis, const double *values, double height) {
  int rung = RUNGS;
  while (rung > 0 && prominence(land, values[rung - 1]) >= height / 2) rung--;
  return rung_distance(land->run, axis, rung) * sqrt(M_SQRT2);
}

/* Moves to a clearly better place on the line along `axis`, or else to the middle of the stretch at half height. */
static treadle_status climb_axis(const terrain *land, int axis, peak *top, bool *has_gained) {
  enum { CENTRE = 2 * RUNGS };
  qmc_run *run = land->run;
  double places[CENTRE + 1], values[CENTRE + 1], centre = places[CENTRE] = run_inside(run, axis, top->centre.x[axis]);
  for (int rung = 0; rung < RUNGS; rung++) {
    places[rung] = run_inside(run, axis, centre - rung_distance(run, axis, rung));
    places[RUNGS + rung] = run_inside(run, axis, centre + rung_distance(run, axis, rung));
  }
  TRY(run_evaluate_line(run, land->part, &top->centre, axis, places, CENTRE + 1, values));
  int best = CENTRE;
  for (int i = 0; i < CENTRE; i++)
    if (prominence(land, values[i]) > prominence(land, values[best])) best = i;

  double height = prominence(land, values[CENTRE]), middle_value = 0;
  double low = run_inside(run, axis, centre - half_height_reach(land, axis, values, height));
  double high = run_inside(run, axis, centre + half_height_reach(land, axis, values + RUNGS, height));
  double middle = low + (high - low) / 2, best_height = prominence(land, values[best]);
  TRY(run_evaluate_line(run, land->part, &top->centre, axis, &middle, 1, &middle_value));
  top->centre.x[axis] = prominence(land, middle_value) >= best_height ? middle : places[best];
  top->widths[axis] = fmax(high - low, run_resolution(run, axis));
  *has_gained = *has_gained || best_height > USEFUL_GAIN * height;
  return TREADLE_OK;
}

/* The widths are those of a last sweep, which starts at the top. */
static treadle_status climb(const terrain *land, peak *top) {
  bool has_gained = true;
  for (int sweep = 0; (has_gained || sweep < 2) && sweep < MOST_SWEEPS; sweep++) {
    has_gained = false;
    for (int v = 0; v < land->run->dimensions; v++) {
      top->widths[v] = run_range(land->run, v);
      if (!land->part || formula_uses_variable(land->source, v)) TRY(climb_axis(land, v, top, &has_gained));
    }
  }
  return TREADLE_OK;
}

static bool is_same_peak(const qmc_run *run, const peak *a, const peak *b) {
  for (int v = 0; v < run->dimensions; v++) {
    double narrower = fmin(a->widths[v], b->widths[v]), wider = fmax(a->widths[v], b->widths[v]);
    if (wider > 2 * narrower || fabs(a->centre.x[v] - b->centre.x[v]) > narrower / 2) return false;
  }
  return true;
}

/* `extents` are what a descent left of each axis, and NULL without one. */
static treadle_status record_peak(qmc_run *run, peak *top, const double *extents, peak_list *peaks) {
  top->elongation = 1;
  for (int v = 0; v < run->dimensions; v++) {
    if (top->widths[v] <= NEEDLE * run_resolution(run, v) / ELONGATION) return TREADLE_OK; /* a hazard, not a peak */
    if (extents && extents[v] > ELONGATION * top->widths[v]) top->elongation *= extents[v] / top->widths[v];
  }
  TRY(run_evaluate(run, &top->centre, &top->height));
  top->height = isfinite(top->height) ? fabs(top->height) : 0;
  for (peak *known = peaks->items; known < peaks->items + peaks->count; known++) {
    if (!is_same_peak(run, known, top)) continue;
    known->elongation = fmax(known->elongation, top->elongation);
    return TREADLE_OK;
  }
  if (peaks->count < MOST_PEAKS)
    peaks->items[peaks->count++] = *top;
  else
    run_stop(run, TREADLE_UNRESOLVED, "the integrand has too many narrow features to follow; one is", &top->centre);
  return TREADLE_OK;
}

/* Bounds see a peak that is too narrow for any sample to land on. */
static void weigh_needle(const qmc_run *run, const box_point *centre, const double *extents, hazards *met) {
  interval values = run_bound_near(run, centre, NEEDLE);
  double mass = values.high - values.low;
  for (int v = 0; v < run->dimensions; v++) mass *= extents[v];
  if (!(mass > 0) || isinf(mass)) return;
  if (mass > met->unreachable) met->unreachable_place = *centre;
  met->unreachable += mass;
}

static treadle_status descend(const terrain *land, bool backwards, peak_list *peaks, hazards *met) {
  qmc_run *run = land->run;
  interval box[TREADLE_MOST_DIMENSIONS];
  double extents[TREADLE_MOST_DIMENSIONS] = {0};
  bool is_narrowest[TREADLE_MOST_DIMENSIONS] = {false}, is_singular = false, is_needle = false;
  peak top = {.height = 0};
  whole_box(run, box);
  for (int i = 0; i < run->dimensions && run_can_afford(run, 0); i++) {
    int v = backwards ? run->dimensions - 1 - i : i;
    extents[v] = fix_axis(land, box, v);
    top.centre.x[v] = box[v].low;
    is_needle |= extents[v] <= NEEDLE * run_resolution(run, v);
    is_singular |= is_narrowest[v] = extents[v] <= NARROWEST * run_resolution(run, v);
  }
  if (run->has_stopped) return TREADLE_OK;
  if (is_needle) weigh_needle(run, &top.centre, extents, met);
  if (is_singular) TRY(hazards_weigh_singularity(run, &top.centre, is_narrowest, met));

  /* Loose bounds may lead to no feature at all, and the climb to another, which the extents do not describe. */
  double found = 0, reached = 0;
  TRY(run_evaluate_line(run, land->part, &top.centre, 0, top.centre.x, 1, &found));
  TRY(climb(land, &top));
  TRY(run_evaluate_line(run, land->part, &top.centre, 0, top.centre.x, 1, &reached));
  if (!(prominence(land, reached) > 0)) return TREADLE_OK;
  return record_peak(run, &top, prominence(land, found) >= prominence(land, reached) / 4 ? extents : NULL, peaks);
}

static treadle_status search_part(terrain land, const double *const *glance, peak_list *peaks, hazards *met) {
  double values[GLANCE_POINTS], seen = 0;
  qmc_run *run = land.run;
  formula_evaluate(land.part, glance, GLANCE_POINTS, values);
  for (int i = 0; i < GLANCE_POINTS; i++) land.base += isfinite(values[i]) ? values[i] / GLANCE_POINTS : 0;
  for (int i = 0; i < GLANCE_POINTS; i++) seen = fmax(seen, prominence(&land, values[i]));
  interval box[TREADLE_MOST_DIMENSIONS];
  whole_box(run, box);
  if (most_prominence(&land, box) <= PROMINENCE * seen) return TREADLE_OK;
  TRY(descend(&land, false, peaks, met));
  return run->dimensions > 1 ? descend(&land, true, peaks, met) : TREADLE_OK;
}

typedef struct {
  int parts[FORMULA_MOST_NODES];
  double places[TREADLE_MOST_DIMENSIONS][GLANCE_POINTS];
} search_room;

static treadle_status search_parts(qmc_run *run, search_room *room, peak_list *peaks, hazards *met) {
  treadle_context *context = run->work->context;
  const integrand *f = &run->over->f;
  const double *glance[TREADLE_MOST_DIMENSIONS];
  for (int v = 0; v < run->dimensions; v++) {
    glance[v] = room->places[v];
    for (int i = 0; i < GLANCE_POINTS; i++)
      room->places[v][i] = run_inside(run, v, run->over->lower[v] + run_range(run, v) * run_random_fraction(run));
  }
  int count = formula_list_parts(f->weighted, room->parts);
  treadle_status status = TREADLE_OK;
  for (int i = 0; i < count && status == TREADLE_OK && run_can_afford(run, 0); i++) {
    formula *part = NULL;
    formula_evaluator *evaluator = NULL;
    status = formula_extract_part(context, f->weighted, room->parts[i], &part);
    if (status == TREADLE_OK) status = formula_evaluator_create(context, part, f->parameters, &evaluator);
    if (status == TREADLE_OK) status = search_part((terrain){run, evaluator, part, 0}, glance, peaks, met);
    formula_evaluator_destroy(evaluator);
    formula_destroy(part);
  }
  return status;
}

treadle_status peaks_find(qmc_run *run, const box_point *start, peak_list *peaks, hazards *met) {
  if (start) {
    peak top = {.centre = *start};
    TRY(climb(&(terrain){.run = run}, &top));
    TRY(record_peak(run, &top, NULL, peaks));
  }
  if (run->over->f.callback) return TREADLE_OK;
  search_room *room = allocate(1, sizeof *room);
  treadle_status status = room ? search_parts(run, room, peaks, met) : OUT_OF_MEMORY(run->work->context);
  free(room);
  return status;
}
