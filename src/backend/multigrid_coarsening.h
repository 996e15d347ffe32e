/* Makes a coarser network from a finer one, a coarse node at a time. Both back ends compile this.
 *
 * Along the halved axis, a dropped node is eliminated exactly, as resistors are in series: so a layer keeps its
 * resistance wherever it lies, and a rod's levels are cyclic reduction. Its links across that axis are shared between
 * the kept nodes on either side, in parallel, so that every level has the stencil of the first. */
#ifndef TREADLE_BACKEND_MULTIGRID_COARSENING_H
#define TREADLE_BACKEND_MULTIGRID_COARSENING_H

#include "backend/multigrid_network.h"

/* The shares of its two kept neighbours in the value of a dropped node, as one of those neighbours sees them. */
typedef struct {
  double near, far;
} node_weights;

/* A wall across the axis is left out: like a link across it, it pulls on the kept neighbours just as much. */
PORTABLE void network_weigh(const network *fine, const network *coarse, const network_node *node, int dimensions,
                            int axis) {
  network_node kept = node_under(fine, node, axis, 0);
  int64_t dropped = kept.upper[axis];
  double before = fine->link[axis][kept.number], after = fine->link[axis][dropped], ground = fine->ground[dropped];
  FOR_AXES(across, dimensions) {
    if (across != axis) ground -= fine->wall[across][dropped];
  }
  double total = before + after + (ground > 0 ? ground : 0);
  bool follows = kept.at[axis] + 1 < fine->cells[axis] && !node_is_held(fine, dropped) && total > 0;
  coarse->own[node->number] = follows ? before / total : 0;
  coarse->next[node->number] = follows ? after / total : 0;
}

PORTABLE node_weights weights_beside(const network *coarse, int64_t number, bool is_after) {
  double own = coarse->own[number], next = coarse->next[number];
  node_weights weights = {is_after ? own : next, is_after ? next : own};
  return weights;
}

/* The near side's share of the link between two dropped nodes. Their mean weight keeps slanting layers connected, which
 * their product or the lesser of them does not. */
PORTABLE double share_of_link(node_weights a, node_weights b) {
  double sum_a = a.near + a.far, sum_b = b.near + b.far, lesser = sum_a < sum_b ? sum_a : sum_b;
  return lesser > 0 ? (a.near + b.near) / (sum_a + sum_b) * lesser : 0;
}

/* Where `b` is held down more than `a`, the link between them grounds a's neighbours. This is the near one's share. */
PORTABLE double share_grounded(node_weights a, node_weights b) {
  double sum = a.near + a.far, excess = sum - (b.near + b.far);
  return excess > 0 ? excess * excess * a.near / sum : 0;
}

typedef struct {
  double link[AXES], wall[AXES], ground;
} node_conductances;

/* Adds what a kept node inherits from the dropped node after it, or from the one before. */
PORTABLE void node_inherit(const network *fine, const network *coarse, const network_node *node, int dimensions,
                           int axis, bool is_after, node_conductances *sum) {
  network_node dropped = node_under(fine, node, axis, is_after ? 1 : -1);
  if (dropped.at[axis] % 2 == 0) return; /* the two ends of an axis of odd length are both kept */
  if (node_is_held(fine, dropped.number)) {
    double link = fine->link[axis][is_after ? dropped.lower[axis] : dropped.number];
    sum->ground += link, sum->wall[axis] += link;
    return;
  }
  int64_t shift = is_after ? 0 : node->lower[axis] - node->number;
  node_weights weights = weights_beside(coarse, node->number + shift, is_after);
  sum->ground += weights.near * fine->ground[dropped.number];
  FOR_AXES(across, dimensions) {
    sum->wall[across] += weights.near * fine->wall[across][dropped.number];
    if (across == axis) continue;
    node_weights above = weights_beside(coarse, node->upper[across] + shift, is_after);
    node_weights below = weights_beside(coarse, node->lower[across] + shift, is_after);
    double up = fine->link[across][dropped.number], down = fine->link[across][dropped.lower[across]];
    double grounded = up * share_grounded(weights, above) + down * share_grounded(weights, below);
    sum->link[across] += up * share_of_link(weights, above);
    sum->ground += grounded, sum->wall[across] += grounded;
  }
}

PORTABLE void network_coarsen(const network *fine, const network *coarse, const network_node *node, int dimensions,
                              int axis) {
  network_node kept = node_under(fine, node, axis, 0);
  node_conductances sum = {{0}, {0}, fine->ground[kept.number]};
  FOR_AXES(a, dimensions) { sum.link[a] = fine->link[a][kept.number], sum.wall[a] = fine->wall[a][kept.number]; }
  if (kept.at[axis] + 1 < fine->cells[axis]) sum.link[axis] *= coarse->next[node->number];
  if (coarse->cells[axis] == 1) sum.link[axis] = 0;
  node_inherit(fine, coarse, node, dimensions, axis, true, &sum);
  node_inherit(fine, coarse, node, dimensions, axis, false, &sum);
  coarse->ground[node->number] = sum.ground;
  FOR_AXES(a, dimensions) {
    coarse->link[a][node->number] = sum.link[a];
    coarse->wall[a][node->number] = (float)sum.wall[a];
  }
}

PORTABLE void network_invert(const network *n, const network_node *node, int dimensions) {
  double diagonal = n->ground[node->number];
  FOR_AXES(axis, dimensions) { diagonal += link_below(n, node, axis) + link_above(n, node, axis); }
  n->inverse[node->number] = diagonal > 0 ? 1 / diagonal : 0;
}

#endif
