#include "formula/recentre.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

/* A value this much smaller than its operands has cancelled, and is better made from its offset. */
#define CANCELLED 0.25

/* The node `whole` is `base` plus the node `offset`. */
typedef struct {
  double base;
  int whole, offset;
  interval bounds; /* over the doubt */
} parted;

static int sum(graph *g, int a, int b) { return graph_binary(g, OPERATION_ADD, a, b); }
static int less(graph *g, int a, int b) { return graph_binary(g, OPERATION_SUBTRACT, a, b); }
static int times(graph *g, int a, int b) { return graph_binary(g, OPERATION_MULTIPLY, a, b); }
static int over(graph *g, int a, int b) { return graph_binary(g, OPERATION_DIVIDE, a, b); }
static int scaled(graph *g, double factor, int a) { return times(g, graph_constant(g, factor), a); }
static int plus(graph *g, double term, int a) { return term == 0 ? a : sum(g, graph_constant(g, term), a); }

static int relative_logarithm(graph *g, const parted *a) {
  return graph_unary(g, OPERATION_LOG1P, over(g, a->offset, graph_constant(g, a->base)));
}

/* f(base + t) - f(base) = f'(base) odd(t) + 2 f''(base) odd(t / 2)^2, where odd is sin or sinh. */
static int wave_offset(graph *g, operation odd, double first, double second, int t) {
  int half = graph_unary(g, OPERATION_SQUARE, graph_unary(g, odd, scaled(g, 0.5, t)));
  return sum(g, scaled(g, first, graph_unary(g, odd, t)), scaled(g, 2 * second, half));
}

/* The sine or cosine at the point. At a crest the slope must vanish exactly, or a double root would part in two. */
static double wave_at(operation kind, const parted *a) {
  return contains(operation_bounds(kind, a->bounds, a->bounds, a->bounds), 0) ? 0
                                                                              : operation_value(kind, a->base, 0, 0);
}

/* NO_NODE where there is no better form than the difference. */
static int offset_of(graph *g, operation kind, const parted *a, const parted *b, const parted *result) {
  double base = result->base;
  switch (kind) {
  case OPERATION_ADD:
  case OPERATION_SUBTRACT: return graph_binary(g, kind, a->offset, b->offset);
  case OPERATION_NEGATE: return graph_unary(g, kind, a->offset);
  case OPERATION_MULTIPLY: return sum(g, times(g, a->offset, b->whole), scaled(g, a->base, b->offset));
  case OPERATION_DIVIDE: return over(g, less(g, a->offset, scaled(g, base, b->offset)), b->whole);
  case OPERATION_SQUARE: return times(g, a->offset, plus(g, a->base, a->whole));
  case OPERATION_CUBE:
    return times(g, a->offset, plus(g, a->base * a->base, times(g, a->whole, plus(g, a->base, a->whole))));
  case OPERATION_SQRT: return base > 0 ? over(g, a->offset, plus(g, base, result->whole)) : NO_NODE;
  case OPERATION_EXP: return base > 1e-100 ? scaled(g, base, graph_unary(g, OPERATION_EXPM1, a->offset)) : NO_NODE;
  case OPERATION_LOG: return relative_logarithm(g, a);
  case OPERATION_POWER:
    if (!(a->base > 0) || g->nodes[b->whole].varies) return NO_NODE;
    return scaled(g, base, graph_unary(g, OPERATION_EXPM1, times(g, b->whole, relative_logarithm(g, a))));
  case OPERATION_SIN: return wave_offset(g, OPERATION_SIN, wave_at(OPERATION_COS, a), -base, a->offset);
  case OPERATION_COS: return wave_offset(g, OPERATION_SIN, -wave_at(OPERATION_SIN, a), -base, a->offset);
  case OPERATION_COSH: return wave_offset(g, OPERATION_SINH, sinh(a->base), base, a->offset);
  default: return NO_NODE;
  }
}

static bool may_cancel(operation kind, const parted *a, const parted *b, double base) {
  if (kind == OPERATION_ADD || kind == OPERATION_SUBTRACT)
    return fabs(base) < CANCELLED * fmin(fabs(a->base), fabs(b->base));
  if (kind == OPERATION_SIN || kind == OPERATION_COS || kind == OPERATION_LOG)
    return fabs(base) < CANCELLED * fmin(1, fabs(a->base));
  return false;
}

static parted part_operation(graph *g, operation kind, const parted *a, const parted *b, const parted *c) {
  if (kind == OPERATION_TAN && a->base != 0) {
    parted sine = part_operation(g, OPERATION_SIN, a, a, a), cosine = part_operation(g, OPERATION_COS, a, a, a);
    return part_operation(g, OPERATION_DIVIDE, &sine, &cosine, &sine);
  }
  parted result = {operation_value(kind, a->base, b->base, c->base),
                   graph_apply(g, kind, (int[]){a->whole, b->whole, c->whole}), NO_NODE,
                   operation_bounds(kind, a->bounds, b->bounds, c->bounds)};
  if (!g->nodes[result.whole].varies) {
    result.offset = graph_constant(g, 0);
    return result;
  }
  if (!isfinite(result.base)) return (parted){0, result.whole, result.whole, result.bounds};

  bool cancels = may_cancel(kind, a, b, result.base);
  if (cancels && contains(result.bounds, 0)) result.base = 0;
  result.offset = offset_of(g, kind, a, b, &result);
  if (result.offset == NO_NODE) result.offset = plus(g, -result.base, result.whole);
  if (cancels) result.whole = plus(g, result.base, result.offset);
  return result;
}

treadle_status graph_recentre(treadle_context *context, graph *g, const formula *f, const double *parameters,
                              double centre, interval doubt, int offset, int *root) {
  parted *parts = allocate(f->node_count, sizeof *parts);
  if (!parts) return OUT_OF_MEMORY(context);
  for (int i = 0; i < f->node_count; i++) {
    const node *n = &f->nodes[i];
    double constant = n->kind == LEAF_PARAMETER ? parameters[n->input] : n->constant;
    if (n->kind == LEAF_VARIABLE)
      parts[i] = (parted){centre, plus(g, centre, offset), offset, doubt};
    else if (!operand_count(n->kind))
      parts[i] = (parted){constant, graph_constant(g, constant), graph_constant(g, 0), point(constant)};
    else
      parts[i] = part_operation(g, n->kind, &parts[n->operands[0]], &parts[n->operands[1]], &parts[n->operands[2]]);
    *root = parts[i].whole;
  }
  free(parts);
  return TREADLE_OK;
}
