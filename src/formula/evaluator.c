/* Walks a formula's graph: over a block of points at a time for values, and over intervals for bounds. */
#include "formula/graph.h"
#include "formula/kernels.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"
#include "base/vector_level.h"

#include <stdlib.h>
#include <string.h>

/* Enough points to hide the cost of a call for each operation, and few enough for 32 blocks to fit the first cache. */
enum { BLOCK_POINTS = 128, NO_BLOCK = -1 };

typedef struct {
  int last_use;         /* the last varying node that reads it; 0, a leaf, if none does; past the end for a result */
  int block;            /* its room in `blocks` */
  int next_spare;       /* while blocks are assigned, links the nodes whose blocks are free again */
  const double *values; /* at the current points: in its block, or for a variable in the caller's array */
  outline over_box;     /* plain bounds use only its range */
} node_state;

struct formula_evaluator {
  const formula *source;
  formula_kernel *const *kernels;
  double (*blocks)[BLOCK_POINTS];
  node_state states[];
};

static formula_kernel *const *best_kernels(void) {
#ifdef __x86_64__
  vector_level level = vector_level_best();
  if (level == VECTOR_AVX512) return formula_kernels_avx512;
  if (level == VECTOR_AVX2) return formula_kernels_avx2;
#endif
  return formula_kernels_plain;
}

static void find_last_uses(const formula *f, node_state *states) {
  for (int i = 0; i < f->node_count; i++)
    for (int k = 0; f->nodes[i].varies && k < operand_count(f->nodes[i].kind); k++)
      states[f->nodes[i].operands[k]].last_use = i;
  for (int k = 0; k < f->result_count; k++) states[f->results[k]].last_use = f->node_count;
}

/* Pushes the varying operands that node `index` is the last to read on the list `spare`, and returns the new list. */
static int retire_operands(const formula *f, node_state *states, int index, int spare) {
  const node *n = &f->nodes[index];
  for (int k = 0; k < operand_count(n->kind); k++) {
    int operand = n->operands[k];
    if (!f->nodes[operand].varies || states[operand].last_use != index) continue;
    states[operand].last_use = 0; /* it may be an operand twice */
    states[operand].next_spare = spare;
    spare = operand;
  }
  return spare;
}

/* Varying nodes reuse blocks, so a long formula stays in the cache. The others are filled once, and keep theirs.
 * Returns the number of blocks. */
static int assign_blocks(const formula *f, node_state *states) {
  int count = 0, spare = NO_NODE;
  find_last_uses(f, states);
  for (int i = 0; i < f->node_count; i++) {
    if (!f->nodes[i].varies) {
      states[i].block = states[i].last_use ? count++ : NO_BLOCK;
      continue;
    }
    states[i].block = spare == NO_NODE ? count++ : states[spare].block;
    if (spare != NO_NODE) spare = states[spare].next_spare;
    spare = retire_operands(f, states, i, spare);
  }
  return count;
}

treadle_status formula_evaluator_create(treadle_context *context, const formula *f, const double *parameters,
                                        formula_evaluator **result) {
  *result = NULL;
  formula_evaluator *evaluator = allocate_zeroed(1, sizeof *evaluator + (size_t)f->node_count * sizeof(node_state));
  if (evaluator) evaluator->blocks = allocate(assign_blocks(f, evaluator->states), sizeof *evaluator->blocks);
  if (!evaluator || !evaluator->blocks) {
    free(evaluator);
    return OUT_OF_MEMORY(context);
  }
  evaluator->source = f;
  evaluator->kernels = best_kernels();
  formula_set_parameters(evaluator, parameters);
  *result = evaluator;
  return TREADLE_OK;
}

void formula_evaluator_destroy(formula_evaluator *evaluator) {
  if (evaluator) free(evaluator->blocks);
  free(evaluator);
}

/* `earlier` holds the values of the nodes before it. */
static double scalar_value(const node *n, const double *earlier, const double *parameters) {
  if (n->kind == LEAF_CONSTANT) return n->constant;
  if (n->kind == LEAF_PARAMETER) return parameters[n->input];
  const int *at = n->operands;
  return operation_value(n->kind, earlier[at[0]], earlier[at[1]], earlier[at[2]]);
}

double formula_scalar(const formula *f, const double *parameters) {
  double values[FORMULA_MOST_NODES], value = NAN;
  for (int i = 0; i < f->node_count; i++) value = values[i] = scalar_value(&f->nodes[i], values, parameters);
  return value;
}

void formula_set_parameters(formula_evaluator *evaluator, const double *parameters) {
  const formula *f = evaluator->source;
  double scalars[FORMULA_MOST_NODES];
  for (int i = 0; i < f->node_count; i++) {
    if (f->nodes[i].varies) continue;
    node_state *state = &evaluator->states[i];
    double value = scalars[i] = scalar_value(&f->nodes[i], scalars, parameters);
    state->over_box = outline_constant(value);
    if (state->block == NO_BLOCK) continue;
    for (int k = 0; k < BLOCK_POINTS; k++) evaluator->blocks[state->block][k] = value;
    state->values = evaluator->blocks[state->block];
  }
}

/* Repeats the last point, rather than leave in the spare lanes anything that is slow to work on. */
static const double *padded(double *block, const double *values, int count, int lanes) {
  for (int i = 0; i < lanes; i++) block[i] = values[least(i, count - 1)];
  return block;
}

/* When the points fill whole vectors, nothing is copied: kernels read and write the caller's arrays. */
static void evaluate_block(formula_evaluator *evaluator, const double *const *variables, int64_t first, int count,
                           double *const *results) {
  const formula *f = evaluator->source;
  node_state *states = evaluator->states;
  int lanes = (int)round_up(count, KERNEL_LANES);
  for (int i = 0; i < f->node_count; i++) {
    const node *n = &f->nodes[i];
    if (!n->varies) continue;
    double *block = evaluator->blocks[states[i].block];
    if (n->kind == LEAF_VARIABLE) {
      const double *given = variables[n->input] + first;
      states[i].values = count == lanes ? given : padded(block, given, count, lanes);
      continue;
    }
    for (int k = 0; count == lanes && k < f->result_count; k++)
      if (i == f->results[k]) block = results[k] + first;
    const int *at = n->operands;
    evaluator->kernels[n->kind](block, states[at[0]].values, states[at[1]].values, states[at[2]].values, lanes);
    states[i].values = block;
  }
  for (int k = 0; k < f->result_count; k++) {
    const double *values = states[f->results[k]].values;
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): each result has its values, and an array for them */
    if (values != results[k] + first) memcpy(results[k] + first, values, (size_t)count * sizeof *values);
  }
}

void formula_evaluate_all(formula_evaluator *evaluator, const double *const *variables, int64_t count,
                          double *const *results) {
  for (int64_t first = 0; first < count; first += BLOCK_POINTS)
    evaluate_block(evaluator, variables, first, (int)least(BLOCK_POINTS, count - first), results);
}

void formula_evaluate(formula_evaluator *evaluator, const double *const *variables, int64_t count, double *values) {
  formula_evaluate_all(evaluator, variables, count, (double *[FORMULA_MOST_RESULTS]){values});
}

interval formula_bound(formula_evaluator *evaluator, const interval *box) {
  const formula *f = evaluator->source;
  node_state *states = evaluator->states;
  for (int i = 0; i < f->node_count; i++) {
    const node *n = &f->nodes[i];
    const int *at = n->operands;
    if (n->kind == LEAF_VARIABLE)
      states[i].over_box.range = box[n->input];
    else if (n->varies)
      states[i].over_box.range = operation_bounds(n->kind, states[at[0]].over_box.range, states[at[1]].over_box.range,
                                                  states[at[2]].over_box.range);
  }
  return states[f->node_count - 1].over_box.range;
}

outline formula_outline(formula_evaluator *evaluator, const double *lower, const double *upper, bool skims_waves) {
  const formula *f = evaluator->source;
  node_state *states = evaluator->states;
  for (int i = 0; i < f->node_count; i++) {
    const node *n = &f->nodes[i];
    const int *at = n->operands;
    if (n->kind == LEAF_VARIABLE)
      states[i].over_box = outline_variable(n->input, lower[n->input], upper[n->input]);
    else if (n->varies)
      states[i].over_box = operation_outline(n->kind, &states[at[0]].over_box, &states[at[1]].over_box,
                                             &states[at[2]].over_box, skims_waves);
  }
  return states[f->node_count - 1].over_box;
}
