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
    bool is_outer_product = roles[i] & IS_FACTOR && (n->kind == OPERATION_MULTIPLY || n->kind == OPERATION_DIVIDE);
    /* A long chain of sums or of products is listed by its links, not by every partial result. */
    bool is_partial = is_sum(n) || (roles[i] == IS_FACTOR && n->kind == OPERATION_MULTIPLY);
    bool is_outermost = i == root || i == f->nodes[root].operands[0] || i == f->nodes[root].operands[1];
    if (n->varies && operand_count(n->kind) && (is_outermost || (roles[i] && !is_partial))) parts[count++] = i;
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
