/* A formula as a graph: a list of nodes in which operands come before their uses, and no node comes twice.
 * One pass in order evaluates it, bounds it, or could write it out as source code. */
#ifndef TREADLE_FORMULA_GRAPH_H
#define TREADLE_FORMULA_GRAPH_H

#include "formula/formula.h"
#include "formula/operations.h"

typedef struct {
  operation kind;
  int operands[MOST_OPERANDS]; /* those that it does not take repeat the first, so all are safe to read */
  int input;                   /* which variable or parameter */
  bool varies;                 /* it depends on a variable */
  double constant;
} node;

enum { NO_NODE = -1 };

/* The results need all the nodes. Unless the formula was joined, it has one, which is the last node. */
struct formula {
  int node_count, result_count;
  int results[FORMULA_MOST_RESULTS];
  node nodes[];
};

/* A graph under construction, to be released with free(). Past FORMULA_MOST_NODES it sets `is_full` and returns
 * node 0, so that a caller need check only once for several steps. */
typedef struct {
  int count;
  bool is_full;
  uint16_t buckets[2 * FORMULA_MOST_NODES]; /* a hash table of nodes, counted from 1 */
  node nodes[FORMULA_MOST_NODES];
} graph;

/* An empty graph, or NULL if memory ran out. */
graph *graph_create(void);
void graph_clear(graph *g);

/* Each returns the index of a node, which is an old one if it can be. */
int graph_constant(graph *g, double value);
int graph_input(graph *g, operation leaf, int input);
int graph_intern(graph *g, node wanted);

/* Adds an operation, simplified. In simplify.c. */
int graph_apply(graph *g, operation kind, const int *operands);

static inline int graph_unary(graph *g, operation kind, int a) { return graph_apply(g, kind, (int[MOST_OPERANDS]){a}); }

static inline int graph_binary(graph *g, operation kind, int a, int b) {
  return graph_apply(g, kind, (int[MOST_OPERANDS]){a, b});
}

/* Adds the formula `f`, with node variables[v] in the place of each variable v; NULL keeps its own. */
int graph_import(graph *g, const formula *f, const int *variables);

/* The formula whose result is node `root`. Fails if the graph is full. */
treadle_status graph_finish(treadle_context *context, const graph *g, int root, formula **result);

#endif
