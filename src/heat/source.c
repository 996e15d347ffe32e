/* Parts a source into a shape and a pulse where it can, since a shape is evaluated once and steps can then be fused. */
#include "heat/setup.h"

#include "base/memory.h"
#include "formula/graph.h"

#include <stdlib.h>

enum { USES_PLACE = 1, USES_TIME = 2, USES_BOTH = 3, MOST_FACTORS = 64 };

typedef struct {
  const formula *f;
  graph *g; /* holds the formula's nodes, under their own indices */
  uint8_t uses[FORMULA_MOST_NODES];
  int shape, pulse, visits;
} factoring;

static bool is_zero(const node *n) { return n->kind == LEAF_CONSTANT && n->constant == 0; }

/* Multiplies or divides by a node. False if it mixes place and time in any other way. */
static bool take_factor(factoring *parts, int index, operation how) {
  const node *n = &parts->f->nodes[index];
  const int *at = n->operands;
  graph *g = parts->g;
  if (parts->uses[index] != USES_BOTH) {
    int *product = parts->uses[index] == USES_TIME ? &parts->pulse : &parts->shape;
    *product = graph_binary(g, how, *product, index);
    return true;
  }
  if (++parts->visits > MOST_FACTORS) return false;
  operation inverse = how == OPERATION_MULTIPLY ? OPERATION_DIVIDE : OPERATION_MULTIPLY;
  if (n->kind == OPERATION_MULTIPLY || n->kind == OPERATION_DIVIDE)
    return take_factor(parts, at[0], how) && take_factor(parts, at[1], n->kind == OPERATION_DIVIDE ? inverse : how);
  if (n->kind == OPERATION_NEGATE) {
    parts->shape = graph_unary(g, OPERATION_NEGATE, parts->shape);
    return take_factor(parts, at[0], how);
  }
  /* if(t < 10, shape, 0), but not where the branch that is left might be undefined at other times. */
  bool is_switch = n->kind == OPERATION_IF && how == OPERATION_MULTIPLY && parts->uses[at[0]] == USES_TIME &&
                   !(parts->uses[at[1]] & USES_TIME) && is_zero(&parts->f->nodes[at[2]]);
  if (!is_switch) return false;
  parts->pulse = graph_binary(g, how, parts->pulse, graph_binary(g, OPERATION_UNEQUAL, at[0], at[2]));
  return take_factor(parts, at[1], how);
}

static treadle_status separate(const heat_setup *setup, factoring *parts, body *b, formula **shape) {
  const formula *f = parts->f;
  for (int i = 0; i < f->node_count; i++) {
    const node *n = &f->nodes[i];
    graph_intern(parts->g, *n);
    parts->uses[i] = n->kind != LEAF_VARIABLE ? 0 : n->input == TIME_VARIABLE ? USES_TIME : USES_PLACE;
    for (int k = 0; k < operand_count(n->kind); k++) parts->uses[i] |= parts->uses[n->operands[k]];
  }
  int one = parts->shape = parts->pulse = graph_constant(parts->g, 1);
  if (!take_factor(parts, f->node_count - 1, OPERATION_MULTIPLY))
    return graph_finish(setup->context, parts->g, f->node_count - 1, &b->moving_source);
  if (parts->pulse != one) TRY(graph_finish(setup->context, parts->g, parts->pulse, &b->source_pulse));
  TRY(graph_finish(setup->context, parts->g, parts->shape, shape));
  return heat_formula_values(setup, setup->problem->source.origin, *shape, &b->source);
}

treadle_status heat_make_source(const heat_setup *setup, body *b) {
  const case_value *given = &setup->problem->source;
  if (!given->formula) return heat_cell_values(setup, given, 0, &b->source);
  formula *f = NULL, *shape = NULL;
  treadle_status status = heat_parse(setup, given->origin, given->formula, true, &f);
  factoring parts = {.f = f, .g = graph_create()};
  if (status == TREADLE_OK) status = parts.g ? separate(setup, &parts, b, &shape) : OUT_OF_MEMORY(setup->context);
  free(parts.g);
  formula_destroy(f);
  formula_destroy(shape);
  return status;
}
