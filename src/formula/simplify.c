/* Simplifies each operation as it is added. A rule must hold at NaN, the infinities and both zeros, which rules out
 * 0*x, x - x, x + 0, x^0 and x^0.5 = sqrt(x). Nothing is reassociated, and only integer powers round differently. */
#include "formula/graph.h"

/* Multiplying out loses up to one unit in the last place for each factor. */
enum { MOST_EXPANDED_POWER = 16 };

static bool is_constant(const graph *g, int index, double value) {
  const node *n = &g->nodes[index];
  return n->kind == LEAF_CONSTANT && n->constant == value && !signbit(n->constant);
}

/* Prefers squares and cubes to general products, because their bounds are tight. */
static int multiply_out(graph *g, int base, int exponent) {
  if (exponent == 1) return base;
  if (exponent % 2 == 0) return graph_unary(g, OPERATION_SQUARE, multiply_out(g, base, exponent / 2));
  if (exponent % 3 == 0) return graph_unary(g, OPERATION_CUBE, multiply_out(g, base, exponent / 3));
  return graph_binary(g, OPERATION_MULTIPLY, base, multiply_out(g, base, exponent - 1));
}

/* The reciprocal comes first, so that no step overflows unless the result does. */
static int expand_power(graph *g, int base, const node *exponent) {
  double size = fabs(exponent->constant);
  if (exponent->kind != LEAF_CONSTANT || size != floor(size) || size < 1 || size > MOST_EXPANDED_POWER) return NO_NODE;
  if (exponent->constant < 0) base = graph_binary(g, OPERATION_DIVIDE, graph_constant(g, 1), base);
  return multiply_out(g, base, (int)size);
}

static int simplify_product(graph *g, int a, int b) {
  if (is_constant(g, a, 1)) return b;
  if (is_constant(g, b, 1)) return a;
  return a == b ? graph_unary(g, OPERATION_SQUARE, a) : NO_NODE;
}

/* A simpler node with the same meaning, or NO_NODE. */
static int rewrite(graph *g, const node *n) {
  int a = n->operands[0], b = n->operands[1], c = n->operands[2];
  const node *first = &g->nodes[a];
  switch (n->kind) {
  case OPERATION_POWER: return expand_power(g, a, &g->nodes[b]);
  case OPERATION_MULTIPLY: return simplify_product(g, a, b);
  case OPERATION_DIVIDE: return is_constant(g, b, 1) ? a : NO_NODE;
  case OPERATION_SUBTRACT: return is_constant(g, b, 0) ? a : NO_NODE;
  case OPERATION_NEGATE: return first->kind == OPERATION_NEGATE ? first->operands[0] : NO_NODE;
  case OPERATION_IF:
    if (first->kind != LEAF_CONSTANT || isnan(first->constant)) return NO_NODE;
    return first->constant != 0 ? b : c;
  default: return NO_NODE;
  }
}

int graph_apply(graph *g, operation kind, const int *operands) {
  /* One order for operands that commute lets x*y and y*x share a node. */
  bool swaps = (kind == OPERATION_ADD || kind == OPERATION_MULTIPLY) && operands[0] > operands[1];
  node wanted = {.kind = kind};
  bool all_constant = true;
  double values[MOST_OPERANDS];
  for (int i = 0; i < MOST_OPERANDS; i++) {
    int position = i < operand_count(kind) ? i : 0;
    wanted.operands[i] = operands[swaps ? 1 - position : position];
    const node *operand = &g->nodes[wanted.operands[i]];
    wanted.varies |= operand->varies;
    all_constant &= operand->kind == LEAF_CONSTANT;
    values[i] = operand->constant;
  }
  if (all_constant) return graph_constant(g, operation_value(kind, values[0], values[1], values[2]));
  int simpler = rewrite(g, &wanted);
  return simpler != NO_NODE ? simpler : graph_intern(g, wanted);
}
