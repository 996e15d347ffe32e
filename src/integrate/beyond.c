#include "integrate/beyond.h"

#include "formula/graph.h"
#include "formula/parts.h"

enum {
  QUARTERS = 2,      /* halvings of a shell for its bounds, so that a slow decay does not count as a feature */
  CLEAR_SIGNAL = 16, /* times the noise */
  MOST_PHASES = 8,
  PHASE_POINTS = 8, /* in a shell */
  FAST_RADIANS = 25 /* between two of them; a slower phase may be one that merely wobbles */
};

#define LEAST_FALL 0.999
#define SLACK_OF_MIDDLE 1e-13 /* as a share of the bounds */

static outline outline_over(march *m, double from, double to) {
  outline o;
  march_outline(m, from, to, true, &o);
  return o;
}

static bool is_negligible(march *m, const outline *o, double from, double to) {
  return !is_empty(o->range) && magnitude(o->range) * fabs(to - from) <= march_negligible(m);
}

static bool is_over(march *m, double t) {
  outline rest = outline_over(m, t, m->horizon);
  return t == m->horizon || is_negligible(m, &rest, t, m->horizon);
}

static bool has_signal(march *m, double t) {
  outline o = outline_over(m, t, t);
  return least_magnitude(o.range) > CLEAR_SIGNAL * o.noise && least_magnitude(o.range) * t > march_negligible(m);
}

/* Where values are lost, bounds touch poles everywhere, or overflow, and that is no feature. */
static bool has_feature(march *m, double from, double to, int halvings) {
  outline o = outline_over(m, from, to);
  double middle = sqrt(from) * sqrt(to);
  if (is_empty(o.range)) return true;
  if (is_negligible(m, &o, from, to) || (o.rough * fabs(to - from) <= march_negligible(m) && !is_at_pole(&o)))
    return false;
  if (halvings > 0) return has_feature(m, from, middle, halvings - 1) || has_feature(m, middle, to, halvings - 1);
  if (is_at_pole(&o)) return !outline_over(m, from, from).singular && !outline_over(m, to, to).singular;
  return isfinite(o.rough) && !(o.rough <= 4 * o.noise && isfinite(o.noise));
}

double beyond_find_signal(march *m) {
  double t = march_next(m, m->t, 2);
  while (!m->source->callback && !is_over(m, t)) {
    if (has_signal(m, t) || has_feature(m, t, march_next(m, t, 2), QUARTERS)) return t;
    t = march_next(m, t, 2);
  }
  return NAN;
}

/* The operands of the formula's waves. */
typedef struct {
  formula *phases[MOST_PHASES];
  int count;
} phase_list;

static treadle_status list_phases(treadle_context *context, const formula *f, phase_list *list) {
  for (const node *n = f->nodes; n < f->nodes + f->node_count && list->count < MOST_PHASES; n++) {
    bool has_order = n->kind == OPERATION_BESSEL_J || n->kind == OPERATION_BESSEL_Y;
    bool is_wave =
        n->kind == OPERATION_SIN || n->kind == OPERATION_COS || (n->kind >= OPERATION_J0 && n->kind <= OPERATION_Y1);
    if (!n->varies || (!is_wave && !has_order)) continue;
    TRY(formula_extract_part(context, f, n->operands[has_order], &list->phases[list->count]));
    list->count++;
  }
  return TREADLE_OK;
}

/* Notes the direction of a step of a phase. False if it is the opposite of an earlier one. */
static bool keeps_direction(double step, double size, double *direction) {
  if (!(fabs(step) > FAST_RADIANS + 1e-9 * size)) return true;
  if (*direction == 0) *direction = step;
  return (*direction > 0) == (step > 0);
}

/* A wave adds up to something where its phase stands still, and a product of two where their sum or difference does. */
static treadle_status find_turning_phase(const march *m, const phase_list *list, double end, double *where) {
  formula_evaluator *evaluators[MOST_PHASES] = {0};
  treadle_status status = TREADLE_OK;
  for (int i = 0; i < list->count && status == TREADLE_OK; i++)
    status = formula_evaluator_create(m->pass->work->context, list->phases[i], m->source->parameters, &evaluators[i]);
  double directions[MOST_PHASES][MOST_PHASES] = {{0}}, before[MOST_PHASES], after[MOST_PHASES];
  double ratio = exp2((m->end.is_tail ? 1.0 : -1.0) / PHASE_POINTS), t = m->end.is_tail ? m->t / 2 : m->t * 2;
  for (int k = 0; status == TREADLE_OK && isnan(*where) && (t < end) == m->end.is_tail; k++) {
    for (int i = 0; i < list->count; i++) formula_evaluate(evaluators[i], (const double *[]){&t}, 1, &after[i]);
    for (int i = 0; k > 0 && i < list->count; i++)
      for (int j = 0; j < list->count; j++) {
        double step = after[i] - before[i] + (i < j ? -1 : 1) * (after[j] - before[j]);
        if (!keeps_direction(step, fabs(after[i]) + fabs(after[j]), &directions[i][j])) *where = t;
      }
    for (int i = 0; i < list->count; i++) before[i] = after[i];
    t *= ratio;
  }
  for (int i = 0; i < list->count; i++) formula_evaluator_destroy(evaluators[i]);
  return status;
}

treadle_status beyond_survey_waves(march *m, wave_outlook *outlook) {
  *outlook = (wave_outlook){NAN, NAN, 0, false};
  if (m->source->callback) return TREADLE_OK;
  double next = m->t, held = INFINITY;
  for (int shell = 0; isnan(outlook->feature) && !is_over(m, next); shell++) {
    double t = next;
    next = march_next(m, t, 2);
    outline o = outline_over(m, t, next);
    bool has_stopped = o.turns == 0 && next != m->horizon && has_signal(m, t);
    if (has_stopped || has_feature(m, t, next, QUARTERS)) outlook->feature = t;
    double middle = fabs(o.range.low / 2 + o.range.high / 2), holds = middle * fabs(next - t);
    if (!(middle > SLACK_OF_MIDDLE * magnitude(o.range) + o.noise) || holds <= march_negligible(m) ||
        next == m->horizon)
      continue;
    if (holds > LEAST_FALL * held && isnan(outlook->swell)) outlook->swell = t;
    if (shell == 0) outlook->first_held = holds;
    outlook->never_falls = shell > 0 && outlook->first_held > 0 && holds > outlook->first_held / 2;
    held = holds;
  }
  phase_list list = {0};
  treadle_status status = list_phases(m->pass->work->context, m->shifted.weighted, &list);
  if (status == TREADLE_OK) status = find_turning_phase(m, &list, next, &outlook->feature);
  for (int i = 0; i < list.count; i++) formula_destroy(list.phases[i]);
  return status;
}

bool beyond_is_harmonic(march *m) {
  double near = m->end.is_tail ? 1e70 : 1e-70, far = near * near;
  if (m->source->callback || (m->end.start < near) != m->end.is_tail) return false;
  double least = least_magnitude(outline_over(m, far, far / LEAST_FALL).range) * far;
  double last = magnitude(outline_over(m, m->horizon, m->horizon).range) * m->horizon;
  return least > 0 && isfinite(least) && least > 0.99 * magnitude(outline_over(m, near, near).range) * near &&
         !(last < least / 2);
}
