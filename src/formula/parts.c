#include "formula/parts.h"

#include "base/error.h"
#include "formula/graph.h"

#include <stdlib.h>

enum { IS_TERM = 1, IS_FACTOR = 2 };

static bool is_sum(const node *n) { return n->kind == OPERATION_ADD || n->kind == OPERATION_SUBTRACT; }

int formula_list_parts(const formula *f, int *parts) {
  unsigned char roles[FORMULA_MOST_NODES] = {0};
  int root = f->node_count - 1, count = 0;
  roles[root] = IS_FACTOR;
  for (int i = root; i >= 0; i--) {
    const node *n = &f->nodes[i];
    if (i == root || (roles[i] && n->varies && operand_count(n->kind) && !is_sum(n))) parts[count++] = i;
    bool is_outer_product = roles[i] & IS_FACTOR && (n->kind == OPERATION_MULTIPLY || n->kind == OPERATION_DIVIDE);
    if (n->kind == OPERATION_IF) roles[n->operands[0]] |= IS_TERM;
    for (int k = 0; k < 2; k++) {
      if (is_sum(n)) roles[n->operands[k]] |= IS_TERM;
      if (is_outer_product) roles[n->operands[k]] |= IS_FACTOR;
    }
  }
  return count;
}

/* The nodes are distinct, so they keep their indices. */
treadle_status formula_extract_part(treadle_context *context, const formula *f, int part, formula **result) {
  *result = NULL;
  graph *g = graph_create();
  if (!g) return OUT_OF_MEMORY(context);
  for (int i = 0; i <= part; i++) graph_intern(g, f->nodes[i]);
  treadle_status status = graph_finish(context, g, part, result);
  free(g);
  return status;
}
