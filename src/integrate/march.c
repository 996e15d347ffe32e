#include "integrate/march.h"

#include "formula/recentre.h"
#include "integrate/domain.h"

#include <stdlib.h>

/* erfc is 2e-17 at 6, half of this, so the step is complete at both of its ends. */
#define CUT_OFF_STEEPNESS 12
#define NEGLIGIBLE_SHARE 1e-5 /* of the tolerance */

static int cut_off(graph *g, int t, double from, double to) {
  int from_middle = graph_binary(g, OPERATION_SUBTRACT, t, graph_constant(g, place_in(from, to, 0)));
  int scaled = graph_binary(g, OPERATION_DIVIDE, from_middle, graph_constant(g, (to - from) / CUT_OFF_STEEPNESS));
  return graph_binary(g, OPERATION_MULTIPLY, graph_constant(g, 0.5), graph_unary(g, OPERATION_ERFC, scaled));
}

static treadle_status build(const march *m, graph *g, bool recentres, double from, double to, integrand *f) {
  treadle_context *context = m->pass->work->context;
  const line_end *end = &m->end;
  int t = graph_input(g, LEAF_VARIABLE, 0), offset = end->direction > 0 ? t : graph_unary(g, OPERATION_NEGATE, t);
  int x = end->centre == 0 ? offset : graph_binary(g, OPERATION_ADD, graph_constant(g, end->centre), offset);
  int coordinate = graph_import(g, m->source->coordinates[0], &x), weighted = 0;
  if (recentres)
    TRY(graph_recentre(context, g, m->source->weighted, f->parameters, end->centre, end->doubt, offset, &weighted));
  else
    weighted = graph_import(g, m->source->weighted, &x);
  if (from != to) weighted = graph_binary(g, OPERATION_MULTIPLY, weighted, cut_off(g, t, from, to));
  if (g->is_full && recentres && from == to) return TREADLE_OK;
  return integrand_from_graph(context, g, weighted, &coordinate, f);
}

treadle_status march_integrand(const march *m, bool recentres, double from, double to, integrand *f) {
  const integrand *source = m->source;
  *f = (integrand){1,
                   source->parameter_count,
                   source->parameters,
                   .callback = source->callback,
                   .user = source->user,
                   .origin = fabs(m->end.centre),
                   .is_passing = true};
  graph *g = graph_create();
  treadle_status status = g ? build(m, g, recentres, from, to, f) : OUT_OF_MEMORY(m->pass->work->context);
  free(g);
  return status;
}

double march_next(const march *m, double t, double factor) {
  return m->end.is_tail ? fmin(t * factor, m->horizon) : fmax(t / factor, m->horizon);
}

static outline outline_between(const integrand *f, double from, double to, bool skims_waves) {
  double lower = fmin(from, to), upper = fmax(from, to);
  return formula_outline(integrand_evaluator(f, 0), &lower, &upper, skims_waves);
}

/* Far from the centre, it is the offsets that cancel. */
static double find_crossover(const march *m) {
  double t = m->t;
  while (t > m->horizon) {
    outline plain = outline_between(&m->shifted, t, 0.99 * t, false);
    outline recentred = outline_between(&m->recentred, t, 0.99 * t, false);
    bool is_usable = !recentred.range.maybe_undefined || plain.range.maybe_undefined;
    if (is_usable && (recentred.noise <= 4 * plain.noise || t < 1e-6 * fabs(m->end.centre))) return t;
    t /= 4;
  }
  return 0;
}

treadle_status march_open(march *m) {
  TRY(march_integrand(m, false, 0, 0, &m->shifted));
  if (!m->end.is_tail && !m->source->callback) TRY(march_integrand(m, true, 0, 0, &m->recentred));
  if (m->recentred.weighted) m->crossover = find_crossover(m);
  return TREADLE_OK;
}

integrand *march_outline(march *m, double from, double to, bool skims_waves, outline *found) {
  integrand *f = fmax(from, to) <= m->crossover ? &m->recentred : &m->shifted;
  *found = outline_between(f, from, to, skims_waves);
  return f;
}

double march_negligible(const march *m) { return NEGLIGIBLE_SHARE * line_tolerance(m->pass, 0) + DBL_MIN; }
