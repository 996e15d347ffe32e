#include "heat/implicit/forcing.h"

#include "base/error.h"
#include "formula/graph.h"
#include "formula/parts.h"

/* A formula may stray from the parabola through its samples by this share of their range. Error control, which sees the
 * samples, asks for far more than that of a smooth one. */
static const double STRAY_SHARE = 0.1;

enum {
  LEAST_DEPTH = 5, /* of halvings: a pulse on a slope shows once it is taller than the rise in one piece */
  MOST_DEPTH = 52,
  MOST_STRETCHES = 128,
  MOST_PIECES = 512 /* bounds that stay loose, however short the piece, prove nothing */
};

/* A heater that comes on while another is running changes neither the least nor the greatest value over all places. Its
 * switch shows in the parts that depend on time alone. */
static treadle_status watch_parts(treadle_context *context, const formula *f, forcing_watch *watch) {
  bool uses_place[FORMULA_MOST_NODES] = {false}, meets_place[FORMULA_MOST_NODES] = {false};
  for (int i = 0; i < f->node_count; i++) {
    const node *n = &f->nodes[i];
    uses_place[i] = n->kind == LEAF_VARIABLE && n->input != TIME_VARIABLE;
    for (int k = 0; k < operand_count(n->kind); k++) uses_place[i] |= uses_place[n->operands[k]];
    for (int k = 0; k < operand_count(n->kind); k++) meets_place[n->operands[k]] |= uses_place[i];
  }
  for (int i = 0; i < f->node_count && watch->part_count < MOST_WATCHED_PARTS; i++) {
    if (uses_place[i] || !meets_place[i] || !f->nodes[i].varies || f->nodes[i].kind == LEAF_VARIABLE) continue;
    watched_formula *item = &watch->items[watch->count++];
    watch->part_count++;
    TRY(formula_extract_part(context, f, i, &item->part));
    TRY(formula_evaluator_create(context, item->part, NULL, &item->evaluator));
  }
  return TREADLE_OK;
}

static treadle_status watch_formula(treadle_context *context, const mesh *grid, const formula *f, int face,
                                    forcing_watch *watch) {
  if (!f || !formula_uses_variable(f, TIME_VARIABLE)) return TREADLE_OK;
  watched_formula *item = &watch->items[watch->count];
  for (int axis = 0; axis < AXES; axis++) {
    double half = mesh_spacing(grid, axis) / 2;
    item->box[axis] = between(half, fmax(half, grid->lengths[axis] - half));
  }
  if (face >= 0) item->box[face / 2] = point(face % 2 ? grid->lengths[face / 2] : 0);
  TRY(formula_evaluator_create(context, f, NULL, &item->evaluator));
  watch->count++;
  return watch_parts(context, f, watch);
}

treadle_status forcing_watch_open(treadle_context *context, const body *b, forcing_watch *watch) {
  for (int face = 0; face < FACES; face++) {
    TRY(watch_formula(context, &b->grid, b->faces[face].gain, face, watch));
    TRY(watch_formula(context, &b->grid, b->faces[face].transfer, face, watch));
    TRY(watch_formula(context, &b->grid, b->faces[face].emission, face, watch));
  }
  TRY(watch_formula(context, &b->grid, b->source_pulse, -1, watch));
  return watch_formula(context, &b->grid, b->moving_source, -1, watch);
}

void forcing_watch_close(forcing_watch *watch) {
  for (int i = 0; i < watch->count; i++) {
    formula_evaluator_destroy(watch->items[i].evaluator);
    formula_destroy(watch->items[i].part);
  }
}

/* One formula over one step, in which times are shares of the step. What is followed is the least and the greatest of
 * its values over all places. */
typedef struct {
  watched_formula formula;
  double start, dt, middle;
  interval samples[3];
  double margin;
  int pieces;
} pulse_search;

static interval bound_during(watched_formula *f, double first, double last) {
  f->box[TIME_VARIABLE] = between(first, last);
  return formula_bound(f->evaluator, f->box);
}

static interval bound_of_piece(pulse_search *s, double first, double last) {
  return bound_during(&s->formula, s->start + first * s->dt, s->start + last * s->dt);
}

static interval expected_at(const pulse_search *s, double share) {
  double middle = share * (share - 1) / (s->middle * (s->middle - 1)),
         last = share * (share - s->middle) / (1 - s->middle);
  const interval *at = s->samples;
  return between(at[0].low + middle * (at[1].low - at[0].low) + last * (at[2].low - at[0].low),
                 at[0].high + middle * (at[1].high - at[0].high) + last * (at[2].high - at[0].high));
}

/* Bounds only say where to look. It takes a time at which the formula does stray to shorten a step. */
static bool strays(pulse_search *s, double first, double last, int depth) {
  if (depth > MOST_DEPTH || ++s->pieces > MOST_PIECES) return false;
  if (depth >= LEAST_DEPTH) {
    interval bound = bound_of_piece(s, first, last), a = expected_at(s, first), b = expected_at(s, last);
    if (bound.low >= fmin(a.low, b.low) - s->margin && bound.high <= fmax(a.high, b.high) + s->margin) return false;
  }
  double centre = (first + last) / 2;
  interval found = bound_of_piece(s, centre, centre), expected = expected_at(s, centre);
  if (fabs(found.low - expected.low) > s->margin || fabs(found.high - expected.high) > s->margin) return true;
  return strays(s, first, centre, depth + 1) || strays(s, centre, last, depth + 1);
}

static bool is_followed(const watched_formula *f, const forcing_question *question, double negligible, double dt) {
  pulse_search s = {.formula = *f, .start = question->start, .dt = dt, .middle = question->middle};
  const double shares[] = {0, s.middle, 1};
  double range = 0;
  for (int i = 0; i < 3; i++) {
    s.samples[i] = bound_of_piece(&s, shares[i], shares[i]);
    if (is_empty(s.samples[i]) || is_unbounded(s.samples[i])) return true; /* evaluating it will say what is wrong */
    range = fmax(range, fmax(fabs(s.samples[i].low - s.samples[0].low), fabs(s.samples[i].high - s.samples[0].high)));
    negligible = fmax(negligible, question->tolerance * magnitude(s.samples[i]));
  }
  s.margin = STRAY_SHARE * range + negligible;
  return !strays(&s, 0, 1, 0);
}

double forcing_longest_step(const forcing_watch *watch, const forcing_question *question, double dt) {
  for (int i = 0; i < watch->count; i++) {
    watched_formula f = watch->items[i];
    double size = magnitude(bound_during(&f, question->start, question->until));
    double negligible = isfinite(size) ? question->tolerance * size : 0, followed = 0;
    if (is_followed(&f, question, negligible, dt)) continue;
    while (dt - followed > question->resolution) {
      double trial = (followed + dt) / 2;
      *(is_followed(&f, question, negligible, trial) ? &followed : &dt) = trial;
    }
    dt = followed;
  }
  return dt;
}

treadle_status forcing_shortest_stretch(treadle_context *context, const body *b, double end, double *shortest,
                                        bool *is_complete) {
  forcing_watch watch = {0};
  forcing_question question = {.until = end, .middle = 0.5, .tolerance = 1e-3, .resolution = 1e-10 * end};
  treadle_status status = forcing_watch_open(context, b, &watch);
  *shortest = INFINITY;
  for (int i = 0; status == TREADLE_OK && i < MOST_STRETCHES && question.start < end; i++) {
    double rest = end - question.start, stretch = forcing_longest_step(&watch, &question, rest);
    if (stretch < rest && stretch > 4 * question.resolution) *shortest = fmin(*shortest, stretch);
    question.start += stretch + 2 * question.resolution;
  }
  *is_complete = question.start >= end;
  forcing_watch_close(&watch);
  return status;
}
