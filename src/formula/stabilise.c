/* Sums, products and quotients of exponentials and positive numbers are carried as their logarithms too, so that log()
 * of one never has to form it. That covers the usual spellings of the logistic loss, cross-entropy and log(cosh()). */
#include "formula/calculus.h"

#include "base/error.h"
#include "base/memory.h"
#include "formula/graph.h"

#include <stdlib.h>

typedef struct {
  graph nodes;
  int copy[FORMULA_MOST_NODES];      /* of each node of the old formula */
  int logarithm[FORMULA_MOST_NODES]; /* likewise; NO_NODE if it is not of that kind */
} rewriting;

static bool is_number(const node *n, double value) { return n->kind == LEAF_CONSTANT && n->constant == value; }

/* Leaves out a 0, the logarithm of 1, which the graph's own rules may not. */
static int difference(graph *g, int a, int b) {
  return is_number(&g->nodes[a], 0) ? graph_unary(g, OPERATION_NEGATE, b) : graph_binary(g, OPERATION_SUBTRACT, a, b);
}

/* log(exp(a) + exp(b)) = max(a, b) + log1p(exp(-|a - b|)) */
static int logarithm_of_sum(graph *g, int a, int b) {
  int apart = is_number(&g->nodes[a], 0) ? b : difference(g, a, b);
  int ratio = graph_unary(g, OPERATION_EXP, graph_unary(g, OPERATION_NEGATE, graph_unary(g, OPERATION_ABS, apart)));
  return graph_binary(g, OPERATION_ADD, graph_binary(g, OPERATION_MAX, a, b), graph_unary(g, OPERATION_LOG1P, ratio));
}

static int logarithm_of_cosh(graph *g, int a) {
  int of_twice = logarithm_of_sum(g, a, graph_unary(g, OPERATION_NEGATE, a));
  return difference(g, of_twice, graph_constant(g, M_LN2));
}

/* 1 - a / (a + b) is b / (a + b), which does not cancel. */
static int logarithm_of_complement(rewriting *r, const formula *f, const node *n) {
  const node *share = &f->nodes[n->operands[1]];
  if (!is_number(&f->nodes[n->operands[0]], 1) || share->kind != OPERATION_DIVIDE) return NO_NODE;
  int part = share->operands[0], whole = share->operands[1];
  const node *sum = &f->nodes[whole];
  if (sum->kind != OPERATION_ADD || r->logarithm[whole] == NO_NODE) return NO_NODE;
  for (int k = 0; k < 2; k++)
    if (sum->operands[k] == part) return difference(&r->nodes, r->logarithm[sum->operands[1 - k]], r->logarithm[whole]);
  return NO_NODE;
}

static int logarithm_of(rewriting *r, const formula *f, const node *n) {
  graph *g = &r->nodes;
  if (n->kind == LEAF_CONSTANT && n->constant > 0 && isfinite(n->constant)) return graph_constant(g, log(n->constant));
  if (operand_count(n->kind) == 0) return NO_NODE;
  int a = r->copy[n->operands[0]], b = r->copy[n->operands[1]];
  int log_a = r->logarithm[n->operands[0]], log_b = r->logarithm[n->operands[1]];
  bool has_both = log_a != NO_NODE && log_b != NO_NODE;
  switch (n->kind) {
  case OPERATION_EXP: return a;
  case OPERATION_EXP2: return graph_binary(g, OPERATION_MULTIPLY, a, graph_constant(g, M_LN2));
  case OPERATION_COSH: return logarithm_of_cosh(g, a);
  case OPERATION_POWER: return log_a != NO_NODE ? graph_binary(g, OPERATION_MULTIPLY, log_a, b) : NO_NODE;
  case OPERATION_ADD: return has_both ? logarithm_of_sum(g, log_a, log_b) : NO_NODE;
  case OPERATION_SUBTRACT: return logarithm_of_complement(r, f, n);
  case OPERATION_MULTIPLY: return has_both ? graph_binary(g, OPERATION_ADD, log_a, log_b) : NO_NODE;
  case OPERATION_DIVIDE: return has_both ? difference(g, log_a, log_b) : NO_NODE;
  default: return NO_NODE;
  }
}

/* Whether it is -abs(x), as in a form that is stable already. */
static bool is_at_most_zero(const graph *g, int index) {
  const node *n = &g->nodes[index];
  return n->kind == OPERATION_NEGATE && g->nodes[n->operands[0]].kind == OPERATION_ABS;
}

static int stable_copy(rewriting *r, const node *n) {
  graph *g = &r->nodes;
  if (operand_count(n->kind) == 0) return graph_intern(g, *n);
  int known = r->logarithm[n->operands[0]];
  if (known != NO_NODE) {
    if (n->kind == OPERATION_LOG) return known;
    if (n->kind == OPERATION_LOG2) return graph_binary(g, OPERATION_MULTIPLY, known, graph_constant(g, M_LOG2E));
    if (n->kind == OPERATION_LOG10) return graph_binary(g, OPERATION_MULTIPLY, known, graph_constant(g, M_LOG10E));
    if (n->kind == OPERATION_LOG1P && !is_at_most_zero(g, known))
      return logarithm_of_sum(g, graph_constant(g, 0), known);
  }
  return graph_apply(g, n->kind, (int[]){r->copy[n->operands[0]], r->copy[n->operands[1]], r->copy[n->operands[2]]});
}

treadle_status formula_stabilise(treadle_context *context, const formula *f, formula **result) {
  *result = NULL;
  rewriting *r = allocate(1, sizeof *r);
  if (!r) return OUT_OF_MEMORY(context);
  graph_clear(&r->nodes);
  int root = 0;
  for (int i = 0; i < f->node_count; i++) {
    root = r->copy[i] = stable_copy(r, &f->nodes[i]);
    r->logarithm[i] = logarithm_of(r, f, &f->nodes[i]);
  }
  treadle_status status = graph_finish(context, &r->nodes, root, result);
  free(r);
  return status;
}
