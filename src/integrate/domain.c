/* Turns an integral into one over a box. Each change of variable becomes part of the formula, so that bounds and
 * compiled kernels cover it too. */
#include "integrate/domain.h"

#include "base/memory.h"
#include "integrate/problem.h"

#include <stdlib.h>

/* The user's variable and its derivative, as nodes in the box's variable, which runs from `lower` to `upper`. */
typedef struct {
  int coordinate, slope;
  double lower, upper;
} axis_map;

static axis_map map_half_line(graph *g, int u, tail_map tails, double horizon) {
  if (tails == TAILS_HYPERBOLIC)
    return (axis_map){graph_unary(g, OPERATION_SINH, u), graph_unary(g, OPERATION_COSH, u), 0, asinh(horizon)};
  int one = graph_constant(g, 1);
  int stretch = graph_binary(g, OPERATION_DIVIDE, one, graph_binary(g, OPERATION_SUBTRACT, one, u));
  return (axis_map){graph_binary(g, OPERATION_MULTIPLY, u, stretch), graph_unary(g, OPERATION_SQUARE, stretch), 0, 1};
}

static axis_map map_whole_line(graph *g, int u, tail_map tails, double horizon) {
  axis_map map = map_half_line(g, u, tails, horizon);
  map.lower = -map.upper;
  if (tails == TAILS_HYPERBOLIC) return map;
  int one = graph_constant(g, 1), square = graph_unary(g, OPERATION_SQUARE, u);
  int stretch = graph_binary(g, OPERATION_DIVIDE, one, graph_binary(g, OPERATION_SUBTRACT, one, square));
  map.coordinate = graph_binary(g, OPERATION_MULTIPLY, u, stretch);
  map.slope = graph_binary(g, OPERATION_MULTIPLY, graph_binary(g, OPERATION_ADD, one, square),
                           graph_unary(g, OPERATION_SQUARE, stretch));
  return map;
}

/* `nodes` are the two limits and `ends` their values, NaN if they vary. They are not reversed, unless they vary. */
static axis_map map_axis(graph *g, int u, const int *nodes, const double *ends, tail_map tails, double horizon) {
  bool varies = isnan(ends[LOWER]) || isnan(ends[UPPER]), is_finite = !isinf(ends[LOWER]) && !isinf(ends[UPPER]);
  if (!varies && (is_finite || tails == TAILS_KEPT)) return (axis_map){u, graph_constant(g, 1), ends[0], ends[1]};
  if (is_finite) {
    int width = graph_binary(g, OPERATION_SUBTRACT, nodes[UPPER], nodes[LOWER]);
    int offset = graph_binary(g, OPERATION_MULTIPLY, width, u);
    return (axis_map){ends[LOWER] == 0 ? offset : graph_binary(g, OPERATION_ADD, nodes[LOWER], offset), width, 0, 1};
  }
  if (isinf(ends[LOWER]) && isinf(ends[UPPER])) return map_whole_line(g, u, tails, horizon);
  axis_map map = map_half_line(g, u, tails, horizon);
  map.coordinate = isinf(ends[UPPER]) ? graph_binary(g, OPERATION_ADD, nodes[LOWER], map.coordinate)
                                      : graph_binary(g, OPERATION_SUBTRACT, nodes[UPPER], map.coordinate);
  return map;
}

static treadle_status map_axes(treadle_context *context, graph *g, const problem *parsed, const extent *over,
                               tail_map tails, double horizon, domain *mapped) {
  int coordinates[TREADLE_MOST_DIMENSIONS], weight = graph_constant(g, 1);
  for (int v = 0; v < parsed->source.dimensions; v++) {
    const double *given = over->ends[v];
    int reversed = given[LOWER] > given[UPPER] || given[LOWER] == INFINITY || given[UPPER] == -INFINITY, nodes[2];
    double ends[2] = {given[reversed], given[!reversed]};
    for (int side = LOWER; side <= UPPER; side++) {
      const limit *end = &parsed->limits[v][side ^ reversed];
      nodes[side] = end->given ? graph_import(g, end->given, coordinates) : graph_constant(g, end->number);
    }
    axis_map map = map_axis(g, graph_input(g, LEAF_VARIABLE, v), nodes, ends, tails, horizon);
    coordinates[v] = map.coordinate;
    mapped->lower[v] = map.lower;
    mapped->upper[v] = map.upper;
    weight = graph_binary(g, OPERATION_MULTIPLY, weight, map.slope);
    if (reversed) weight = graph_unary(g, OPERATION_NEGATE, weight);
  }
  if (parsed->integrand)
    weight = graph_binary(g, OPERATION_MULTIPLY, graph_import(g, parsed->integrand, coordinates), weight);
  return integrand_from_graph(context, g, weight, coordinates, &mapped->f);
}

treadle_status problem_domain(treadle_context *context, const problem *parsed, const extent *over, tail_map tails,
                              double horizon, domain *mapped) {
  const treadle_integral *source = &parsed->source;
  mapped->f = (integrand){.dimensions = source->dimensions,
                          .parameter_count = source->parameter_count,
                          .parameters = over->parameters,
                          .callback = source->callback,
                          .user = source->user};
  graph *g = graph_create();
  treadle_status status = g ? map_axes(context, g, parsed, over, tails, horizon, mapped) : OUT_OF_MEMORY(context);
  free(g);
  return status;
}

treadle_status integrand_from_graph(treadle_context *context, const graph *g, int weighted, const int *coordinates,
                                    integrand *f) {
  f->coordinates = allocate_zeroed(f->dimensions, sizeof(formula *));
  if (!f->coordinates) return OUT_OF_MEMORY(context);
  for (int v = 0; v < f->dimensions; v++) TRY(graph_finish(context, g, coordinates[v], &f->coordinates[v]));
  TRY(graph_finish(context, g, weighted, &f->weighted));
  return integrand_prepare(context, f, 1);
}
