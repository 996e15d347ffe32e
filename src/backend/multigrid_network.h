/* One level of a multigrid, and the work of a cycle on it, a node at a time. Both back ends compile this.
 *
 * A level is a box of nodes, each joined to its neighbours and to the ground by conductances. Its matrix takes values
 * to the heat that leaves each node. The next level keeps the even nodes along one axis:
 *
 *   fine     0 --- 1 --- 2 --- 3 --- 4      node 1 takes own[0] of coarse node 0's value, and next[0] of node 1's
 *   coarse   0 --------- 1 --------- 2
 *
 * Every axis is a ring, whose closing link is 0 unless the body is periodic, so no node is a special case. */
#ifndef TREADLE_BACKEND_MULTIGRID_NETWORK_H
#define TREADLE_BACKEND_MULTIGRID_NETWORK_H

#include "data/field.h"

#include <math.h>

/* Its fixed length lets compilers unroll it, so that a node's coordinates stay in registers. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `axis` */
#define FOR_AXES(axis, dimensions)                                                                                     \
  for (int axis = 0; (axis) < AXES; (axis)++)                                                                          \
    if ((axis) < (dimensions))
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
  int64_t cells[AXES];
  int halved;         /* the axis along which the next level is coarser */
  bool relaxes;       /* if not, it only hands loads down and values up */
  int colours;        /* neighbours differ in colour, which takes three if there is a seam */
  int64_t seam[AXES]; /* the last node of a periodic axis of odd length; else -1 */
  double *link[AXES]; /* to the next node along the axis */
  bool is_even;       /* if so, links along an axis are all `even_link` but the last, and need not be read */
  double even_link[AXES], last_link[AXES];
  double *ground;     /* infinite for a held node, whose value is always 0 */
  float *wall[AXES];  /* the part of `ground` that is reached along the axis */
  double *inverse;    /* of the diagonal */
  double *own, *next; /* for the node of the finer level that was dropped after this one; 0 if there is none */
  double *load, *value;
} network;

typedef struct {
  int64_t at[AXES], number, lower[AXES], upper[AXES];
} network_node;

PORTABLE int64_t network_nodes(const network *n) { return n->cells[0] * n->cells[1] * n->cells[2]; }

PORTABLE network_node node_at(const network *n, int64_t x, int64_t y, int64_t z) {
  network_node node = {{x, y, z}, x + n->cells[0] * (y + n->cells[1] * z), {0}, {0}};
  int64_t stride = 1;
  FOR_AXES(axis, AXES) {
    int64_t last = n->cells[axis] - 1;
    node.lower[axis] = node.number + (node.at[axis] == 0 ? last * stride : -stride);
    node.upper[axis] = node.number + (node.at[axis] == last ? -last * stride : stride);
    stride *= n->cells[axis];
  }
  return node;
}

/* The node of the finer level that lies `shift` places, from -1 to 1, after the one that was kept. */
PORTABLE network_node node_under(const network *fine, const network_node *coarse, int axis, int shift) {
  int64_t along = 2 * coarse->at[axis] + shift;
  along = along < 0 ? fine->cells[axis] - 1 : along == fine->cells[axis] ? 0 : along;
  return node_at(fine, axis == 0 ? along : coarse->at[0], axis == 1 ? along : coarse->at[1],
                 axis == 2 ? along : coarse->at[2]);
}

/* A rod's odd nodes have the last colour. Relaxed last, they leave an error that the next level holds exactly. */
PORTABLE int node_colour(const network *n, int64_t x, int64_t y, int64_t z) {
  if (n->colours == 2) return (int)((x + y + z) & 1);
  int odd = (int)((x & 1) + (y & 1) + (z & 1));
  return (2 * odd + (x == n->seam[0]) + (y == n->seam[1]) + (z == n->seam[2])) % 3;
}

PORTABLE bool node_is_held(const network *n, int64_t number) { return n->ground[number] == (double)INFINITY; }

PORTABLE double link_below(const network *n, const network_node *node, int axis) {
  if (!n->is_even) return n->link[axis][node->lower[axis]];
  return node->at[axis] == 0 ? n->last_link[axis] : n->even_link[axis];
}

PORTABLE double link_above(const network *n, const network_node *node, int axis) {
  if (!n->is_even) return n->link[axis][node->number];
  return node->at[axis] == n->cells[axis] - 1 ? n->last_link[axis] : n->even_link[axis];
}

/* A row of the matrix times `values`. Differences keep a weak ground from being rounded away beside strong links. */
PORTABLE double node_outflow(const network *n, const network_node *node, int dimensions, const double *values) {
  int64_t i = node->number;
  double here = values[i], outflow = n->ground[i] * here;
  FOR_AXES(axis, dimensions) {
    outflow += link_below(n, node, axis) * (here - values[node->lower[axis]]) +
               link_above(n, node, axis) * (here - values[node->upper[axis]]);
  }
  return node_is_held(n, i) ? 0 : outflow;
}

/* Relaxes the first colour, starting from values of 0. */
PORTABLE void network_begin(const network *n, const network_node *node) {
  int64_t i = node->number;
  n->value[i] = node_colour(n, node->at[0], node->at[1], node->at[2]) == 0 ? n->load[i] * n->inverse[i] : 0;
}

/* If `is_first`, a node has the value that network_begin() would give the first colour. */
PORTABLE double node_value(const network *n, int64_t number, bool is_first) {
  return is_first ? n->load[number] * n->inverse[number] : n->value[number];
}

/* Along an axis of one node, the neighbour is the node itself and the link is 0. */
PORTABLE double node_relaxed(const network *n, network_node node, int dimensions, bool is_first) {
  double inflow = n->load[node.number];
  FOR_AXES(axis, dimensions) {
    inflow += link_below(n, &node, axis) * node_value(n, node.lower[axis], is_first) +
              link_above(n, &node, axis) * node_value(n, node.upper[axis], is_first);
  }
  return inflow * n->inverse[node.number];
}

/* Relaxes both of two colours, starting from values of 0, for a pair of nodes along x. */
PORTABLE void network_begin_pair(const network *n, int64_t pair, int64_t y, int64_t z, int dimensions) {
  int64_t first = 2 * pair + ((y + z) & 1), second = first ^ 1, row = node_at(n, 0, y, z).number;
  double relaxed = second < n->cells[0] ? node_relaxed(n, node_at(n, second, y, z), dimensions, true) : 0;
  if (first < n->cells[0]) n->value[row + first] = node_value(n, row + first, true);
  if (second < n->cells[0]) n->value[row + second] = relaxed;
}

/* Gauss-Seidel for whichever of a pair of nodes along x has the colour. */
PORTABLE void network_relax(const network *n, int64_t pair, int64_t y, int64_t z, int dimensions, int colour) {
  int64_t x = 2 * pair + (node_colour(n, 2 * pair, y, z) != colour);
  if (x == n->cells[0] || (n->colours > 2 && node_colour(n, x, y, z) != colour)) return;
  network_node node = node_at(n, x, y, z);
  n->value[node.number] = node_relaxed(n, node, dimensions, false);
}

PORTABLE double network_pair_work(const network *n, int64_t pair, int64_t y, int64_t z) {
  int64_t i = node_at(n, 2 * pair, y, z).number;
  return n->load[i] * n->value[i] + (2 * pair + 1 < n->cells[0] ? n->load[i + 1] * n->value[i + 1] : 0);
}

/* What is left of a fine node's load. The colour that was relaxed last has none. */
PORTABLE double node_leftover(const network *fine, network_node node, int dimensions) {
  if (!fine->relaxes) return fine->load[node.number];
  if (node_colour(fine, node.at[0], node.at[1], node.at[2]) == fine->colours - 1) return 0;
  return fine->load[node.number] - node_outflow(fine, &node, dimensions, fine->value);
}

PORTABLE void network_restrict(const network *fine, const network *coarse, const network_node *node, int dimensions,
                               int axis) {
  coarse->load[node->number] =
      node_leftover(fine, node_under(fine, node, axis, 0), dimensions) +
      coarse->own[node->number] * node_leftover(fine, node_under(fine, node, axis, 1), dimensions) +
      coarse->next[node->lower[axis]] * node_leftover(fine, node_under(fine, node, axis, -1), dimensions);
}

PORTABLE void network_prolong(const network *fine, const network *coarse, const network_node *node, int axis) {
  network_node kept = node_under(fine, node, axis, 0);
  int64_t i = node->number, dropped = kept.upper[axis];
  double here = coarse->value[i], after = coarse->own[i] * here + coarse->next[i] * coarse->value[node->upper[axis]];
  bool has_dropped = kept.at[axis] + 1 < fine->cells[axis];
  if (fine->relaxes) here += fine->value[kept.number];
  if (fine->relaxes && has_dropped) after += fine->value[dropped];
  fine->value[kept.number] = here;
  if (has_dropped) fine->value[dropped] = after;
}

#endif
