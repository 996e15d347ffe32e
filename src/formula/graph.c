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

/* Numbers the nodes that `root` needs from 1, leaving the others 0, and returns their count. */
static int number_needed(const graph *g, int root, int *numbers) {
  numbers[root] = 1;
  for (int i = root; i >= 0; i--)
    for (int k = 0; numbers[i] && k < operand_count(g->nodes[i].kind); k++) numbers[g->nodes[i].operands[k]] = 1;
  int count = 0;
  for (int i = 0; i <= root; i++)
    if (numbers[i]) numbers[i] = ++count;
  return count;
}

static formula *copy_needed(const graph *g, int root, int *numbers) {
  formula *f = allocate_zeroed(1, sizeof *f + (size_t)number_needed(g, root, numbers) * sizeof(node));
  for (int i = 0; f && i <= root; i++) {
    if (!numbers[i]) continue;
    node copy = g->nodes[i];
    for (int k = 0; operand_count(copy.kind) && k < MOST_OPERANDS; k++)
      copy.operands[k] = numbers[copy.operands[k]] - 1;
    f->nodes[f->node_count++] = copy;
  }
  return f;
}

treadle_status graph_finish(treadle_context *context, const graph *g, int root, formula **result) {
  int *numbers = allocate_zeroed(root + 1, sizeof *numbers);
  formula *f = numbers ? copy_needed(g, root, numbers) : NULL;
  free(numbers);
  if (!f || !find_switches(f)) {
    formula_destroy(f);
    return OUT_OF_MEMORY(context);
  }
  *result = f;
  return TREADLE_OK;
}

void formula_destroy(formula *f) {
  if (f) free(f->switches);
  free(f);
}

bool formula_uses_variable(const formula *f, int variable) {
  for (int i = 0; i < f->node_count; i++)
    if (f->nodes[i].kind == LEAF_VARIABLE && f->nodes[i].input == variable) return true;
  return false;
}
