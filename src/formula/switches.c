/* Finds where a formula may have a kink or a jump. */
#include "formula/graph.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

/* Whether a node is constant between jumps that are already listed. Such a node makes no new switch: if(x < 1, a, b)
 * switches at x - 1 alone. */
static bool is_stepwise(const node *n, const bool *stepwise) {
  if (!operand_count(n->kind)) return !n->varies;
  switching kind = OPERATIONS[n->kind].switches;
  if (kind == JUMP_AT_TIE || kind == JUMP_AT_WHOLE || kind == JUMP_AT_HALF || n->kind == OPERATION_SIGN) return true;
  return stepwise[n->operands[0]] && stepwise[n->operands[1]] && stepwise[n->operands[2]];
}

static bool is_zero(const node *n) { return n->kind == LEAF_CONSTANT && n->constant == 0; }

/* One form for x < 1 and 1 < x, and one for x < 0 and abs(x), so that each is listed once. */
static switch_site tie_site(const formula *f, int a, int b, bool jumps) {
  bool in_order = f->nodes[a].varies == f->nodes[b].varies ? a < b : f->nodes[a].varies;
  int left = in_order ? a : b, right = in_order ? b : a;
  return (switch_site){{SWITCH_AT_ZERO, jumps}, left, is_zero(&f->nodes[right]) ? NO_NODE : right, OPERATION_SUBTRACT};
}

static switch_site site_of(const formula *f, const node *n, switching kind) {
  int a = n->operands[0], b = n->operands[1];
  switch (kind) {
  case KINK_AT_TIE:
  case JUMP_AT_TIE: return tie_site(f, a, b, kind == JUMP_AT_TIE);
  case JUMP_AT_WRAP: return (switch_site){{SWITCH_AT_INTEGERS, true}, a, b, OPERATION_DIVIDE};
  case JUMP_AT_WHOLE: return (switch_site){{SWITCH_AT_INTEGERS, true}, a, .right = NO_NODE};
  case JUMP_AT_HALF: return (switch_site){{SWITCH_AT_HALVES, true}, a, .right = NO_NODE};
  default: return (switch_site){{SWITCH_AT_ZERO, kind == JUMP_AT_ZERO}, a, .right = NO_NODE};
  }
}

static void add_site(formula *f, switch_site site) {
  for (int i = 0; i < f->switch_count; i++) {
    switch_site *known = &f->switches[i];
    if (known->left == site.left && known->right == site.right && known->description.place == site.description.place) {
      known->description.jumps |= site.description.jumps;
      return;
    }
  }
  f->switches[f->switch_count++] = site;
}

bool find_switches(formula *f) {
  bool *stepwise = allocate_zeroed(f->node_count, sizeof *stepwise);
  f->switches = allocate(f->node_count, sizeof *f->switches);
  bool has_memory = stepwise && f->switches;
  for (int i = 0; has_memory && i < f->node_count; i++) {
    const node *n = &f->nodes[i];
    stepwise[i] = is_stepwise(n, stepwise);
    if (!operand_count(n->kind) || OPERATIONS[n->kind].switches == SMOOTH) continue;
    switch_site site = site_of(f, n, OPERATIONS[n->kind].switches);
    bool moves = !stepwise[site.left] || (site.right != NO_NODE && !stepwise[site.right]);
    if (moves && site.left != site.right) add_site(f, site);
  }
  free(stepwise);
  return has_memory;
}

int formula_switch_count(const formula *f) { return f->switch_count; }
formula_switch formula_switch_at(const formula *f, int index) { return f->switches[index].description; }

/* The nodes are distinct, so they keep their indices. The one that switches is left out, which makes room for a join.
 */
treadle_status formula_switch_expression(treadle_context *context, const formula *f, int index, formula **result) {
  *result = NULL;
  graph *g = allocate_zeroed(1, sizeof *g);
  if (!g) return OUT_OF_MEMORY(context);
  const switch_site *site = &f->switches[index];
  for (int i = 0; i <= site->left || i <= site->right; i++) graph_intern(g, f->nodes[i]);
  int root = site->right == NO_NODE ? site->left : graph_binary(g, site->join, site->left, site->right);
  treadle_status status = graph_finish(context, g, root, result);
  free(g);
  return status;
}
