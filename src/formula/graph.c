#include "formula/graph.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Constants are told apart by their bits: 0 is not -0, and NaN is itself. */
static uint64_t constant_bits(const node *n) {
  uint64_t bits = 0;
  memcpy(&bits, &n->constant, sizeof bits);
  return bits;
}

static bool are_same(const node *a, const node *b) {
  return a->kind == b->kind && a->input == b->input && constant_bits(a) == constant_bits(b) &&
         memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15); /* 2^64 over the golden ratio */
  return hash ^ hash >> 32;
}

static uint64_t hash_of(const node *n) {
  uint64_t hash = mix(mix(mix(0, n->kind), constant_bits(n)), (uint64_t)n->input);
  for (int i = 0; i < MOST_OPERANDS; i++) hash = mix(hash, (uint64_t)n->operands[i]);
  return hash;
}

void graph_clear(graph *g) { memset(g, 0, offsetof(graph, nodes)); }

graph *graph_create(void) {
  graph *g = allocate(1, sizeof *g);
  if (g) graph_clear(g);
  return g;
}

int graph_intern(graph *g, node wanted) {
  const size_t bucket_count = sizeof g->buckets / sizeof *g->buckets;
  size_t at = hash_of(&wanted) % bucket_count;
  for (; g->buckets[at]; at = (at + 1) % bucket_count)
    if (are_same(&g->nodes[g->buckets[at] - 1], &wanted)) return g->buckets[at] - 1;
  if (g->count == FORMULA_MOST_NODES) {
    g->is_full = true;
    return 0;
  }
  g->nodes[g->count++] = wanted;
  g->buckets[at] = (uint16_t)g->count;
  return g->count - 1;
}

int graph_constant(graph *g, double value) { return graph_intern(g, (node){.kind = LEAF_CONSTANT, .constant = value}); }

int graph_input(graph *g, operation leaf, int input) {
  return graph_intern(g, (node){.kind = leaf, .input = input, .varies = leaf == LEAF_VARIABLE});
}

int graph_import(graph *g, const formula *f, const int *variables) {
  uint16_t copies[FORMULA_MOST_NODES];
  int copy = 0;
  for (int i = 0; i < f->node_count; i++) {
    const node *n = &f->nodes[i];
    int operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < operand_count(n->kind); k++) operands[k] = copies[n->operands[k]];
    if (n->kind == LEAF_VARIABLE && variables)
      copy = variables[n->input];
    else
      copy = operand_count(n->kind) ? graph_apply(g, n->kind, operands) : graph_intern(g, *n);
    copies[i] = (uint16_t)copy;
  }
  return copy;
}

/* Numbers the nodes that the roots need from 1, leaving the others 0, and returns their count. */
static int number_needed(const graph *g, const int *roots, int root_count, int *numbers) {
  for (int k = 0; k < root_count; k++) numbers[roots[k]] = 1;
  for (int i = g->count - 1; i >= 0; i--)
    for (int k = 0; numbers[i] && k < operand_count(g->nodes[i].kind); k++) numbers[g->nodes[i].operands[k]] = 1;
  int count = 0;
  for (int i = 0; i < g->count; i++)
    if (numbers[i]) numbers[i] = ++count;
  return count;
}

static formula *copy_needed(const graph *g, const int *roots, int root_count, int *numbers) {
  formula *f = allocate_zeroed(1, sizeof *f + (size_t)number_needed(g, roots, root_count, numbers) * sizeof(node));
  if (!f) return NULL;
  for (int i = 0; i < g->count; i++) {
    if (!numbers[i]) continue;
    node copy = g->nodes[i];
    for (int k = 0; operand_count(copy.kind) && k < MOST_OPERANDS; k++)
      copy.operands[k] = numbers[copy.operands[k]] - 1;
    f->nodes[f->node_count++] = copy;
  }
  for (int k = 0; k < root_count; k++) f->results[f->result_count++] = numbers[roots[k]] - 1;
  return f;
}

static treadle_status finish(treadle_context *context, const graph *g, const int *roots, int root_count,
                             formula **result) {
  if (g->is_full)
    return FAIL(context, TREADLE_ERROR_INPUT, "with its limits or derivatives, the formula has over %d distinct terms",
                FORMULA_MOST_NODES);
  int *numbers = allocate_zeroed(g->count, sizeof *numbers);
  formula *f = numbers ? copy_needed(g, roots, root_count, numbers) : NULL;
  free(numbers);
  if (!f) return OUT_OF_MEMORY(context);
  *result = f;
  return TREADLE_OK;
}

treadle_status graph_finish(treadle_context *context, const graph *g, int root, formula **result) {
  return finish(context, g, &root, 1, result);
}

treadle_status formula_join(treadle_context *context, const formula *const *parts, int count, formula **result) {
  *result = NULL;
  graph *g = graph_create();
  if (!g) return OUT_OF_MEMORY(context);
  int roots[FORMULA_MOST_RESULTS];
  for (int k = 0; k < count; k++) roots[k] = graph_import(g, parts[k], NULL);
  treadle_status status = finish(context, g, roots, count, result);
  free(g);
  return status;
}

void formula_destroy(formula *f) { free(f); }

bool formula_uses_variable(const formula *f, int variable) {
  for (int i = 0; i < f->node_count; i++)
    if (f->nodes[i].kind == LEAF_VARIABLE && f->nodes[i].input == variable) return true;
  return false;
}

/* The table lists arithmetic, then vectorised functions, then those that run a value at a time. */
static double cost_of(operation kind) {
  if (kind == OPERATION_POWER || kind == OPERATION_MOD) return 30;
  if (kind == OPERATION_DIVIDE || kind == OPERATION_SQRT) return 4;
  if (kind < OPERATION_SQRT) return 1;
  return kind < OPERATION_GAMMA ? 10 : 200;
}

double formula_cost(const formula *f) {
  double cost = 0;
  for (int i = 0; i < f->node_count; i++)
    if (f->nodes[i].varies && operand_count(f->nodes[i].kind)) cost += cost_of(f->nodes[i].kind);
  return cost;
}

bool formula_may_jump(const formula *f) {
  for (const node *n = f->nodes; n < f->nodes + f->node_count; n++) {
    bool only_kinks = n->kind == OPERATION_MIN || n->kind == OPERATION_MAX || n->kind == OPERATION_ABS;
    bool switches = (n->kind >= OPERATION_LESS && n->kind <= OPERATION_MOD) || n->kind == OPERATION_ATAN2;
    if (n->varies && switches && !only_kinks) return true;
  }
  return false;
}
