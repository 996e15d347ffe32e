/* The heat balance of body.h in a back end's memory, a cell at a time. Both back ends compile this.
 * All heat is in watts a cubic metre. A steady solution, or a stage of a step, brings to 0 each free cell's
 *
 *   residual = (the heat that flows in) + known - inertia * capacity * (temperature - start) */
#ifndef TREADLE_BACKEND_MULTIGRID_BALANCE_H
#define TREADLE_BACKEND_MULTIGRID_BALANCE_H

#include "backend/multigrid_network.h"
#include "backend/wall.h"

typedef struct {
  double uniform;
  const double *cells; /* NULL if all are `uniform` */
} balance_values;

typedef struct {
  face_kind kind;
  bool varies_in_place;
  face_terms uniform, *cells;
} balance_face;

typedef struct {
  double per_metre[AXES]; /* cells */
  balance_values conductivity, capacity, source;
  double pulse; /* the source's factor */
  const uint8_t *held;
  balance_face faces[FACES];
  double absolute_offset;

  double *temperature;
  double inertia;                   /* 0 for a steady solution, */
  double *start, *known, *estimate; /* which has none of these */
} heat_balance;

/* The ways in which heat enters the body: the faces, and then these. */
enum { FLOW_SOURCE = FACES, FLOW_HELD, FLOWS };

typedef struct {
  double entering[FLOWS];
  double total;      /* of those, and of what free neighbours give */
  double wall[AXES]; /* how fast the faces' heat falls as the cell warms */
  double held_links; /* likewise for the held neighbours' */
} cell_heat;

PORTABLE double balance_value(balance_values values, int64_t cell) {
  return values.cells ? values.cells[cell] : values.uniform;
}

PORTABLE bool balance_holds(const heat_balance *b, int64_t cell) { return b->held && b->held[cell]; }

/* From a cell to the next along the axis, or if it `is_last`, round to the first. */
PORTABLE double balance_link(const heat_balance *b, const network *n, int axis, bool is_last, double conductivity) {
  bool is_ring = b->faces[2 * axis].kind == FACE_PERIODIC && n->cells[axis] > 1;
  return is_ring || !is_last ? conductivity * b->per_metre[axis] * b->per_metre[axis] : 0;
}

PORTABLE void balance_join(const heat_balance *b, const network *n, const network_node *node, int dimensions) {
  FOR_AXES(axis, dimensions) {
    double conductivity =
        harmonic_mean(balance_value(b->conductivity, node->number), balance_value(b->conductivity, node->upper[axis]));
    n->link[axis][node->number] = balance_link(b, n, axis, node->at[axis] + 1 == n->cells[axis], conductivity);
  }
}

PORTABLE void heat_from_face(const heat_balance *b, const network *n, const network_node *node, int face,
                             double temperature, cell_heat *heat) {
  const balance_face *side = &b->faces[face];
  int axis = face / 2, first = axis == 0 ? 1 : 0, second = axis == 2 ? 1 : 2;
  if (node->at[axis] != (face % 2 ? n->cells[axis] - 1 : 0)) return;
  face_terms given = side->uniform;
  if (side->varies_in_place) given = side->cells[node->at[first] + n->cells[first] * node->at[second]];
  double inner = 2 * balance_value(b->conductivity, node->number) * b->per_metre[axis];
  face_flow flow = flow_through(side->kind, given, inner, temperature, b->absolute_offset);
  heat->entering[face] = flow.flux * b->per_metre[axis];
  heat->total += heat->entering[face];
  heat->wall[axis] += flow.conductance * b->per_metre[axis];
}

PORTABLE void heat_from_neighbour(const heat_balance *b, int64_t neighbour, double link, double temperature,
                                  bool is_level, cell_heat *heat) {
  bool is_held = balance_holds(b, neighbour);
  double flow = is_level && !is_held ? 0 : link * (b->temperature[neighbour] - temperature);
  heat->total += flow;
  if (is_held) heat->entering[FLOW_HELD] += flow, heat->held_links += link;
}

/* Into a free cell at `temperature`. If `is_level`, all free cells are taken to be at that temperature. */
PORTABLE cell_heat heat_into(const heat_balance *b, const network *n, const network_node *node, int dimensions,
                             double temperature, bool is_level) {
  cell_heat heat = {{0}, b->pulse * balance_value(b->source, node->number), {0}, 0};
  heat.entering[FLOW_SOURCE] = heat.total;
  FOR_AXES(axis, dimensions) {
    heat_from_neighbour(b, node->lower[axis], link_below(n, node, axis), temperature, is_level, &heat);
    heat_from_neighbour(b, node->upper[axis], link_above(n, node, axis), temperature, is_level, &heat);
    heat_from_face(b, n, node, 2 * axis, temperature, &heat);
    heat_from_face(b, n, node, 2 * axis + 1, temperature, &heat);
  }
  return heat;
}

/* Makes the network's matrix the slope of the residual, negated. */
PORTABLE void balance_ground(const heat_balance *b, const network *n, const network_node *node, int dimensions) {
  int64_t i = node->number;
  cell_heat heat = heat_into(b, n, node, dimensions, b->temperature[i], true);
  double ground = b->inertia > 0 ? b->inertia * balance_value(b->capacity, i) : 0;
  FOR_AXES(axis, dimensions) { ground += heat.wall[axis], n->wall[axis][i] = (float)heat.wall[axis]; }
  n->ground[i] = balance_holds(b, i) ? (double)INFINITY : ground;
}

typedef struct {
  double residual, known;
  double terms; /* the size of what was rounded in finding the residual */
} cell_residual;

PORTABLE cell_residual balance_residual(const heat_balance *b, const network *n, const network_node *node,
                                        int dimensions) {
  int64_t i = node->number;
  cell_residual found = {0, 0, 0};
  if (balance_holds(b, i)) return found;
  double temperature = b->temperature[i], diagonal = 0, walls = 0;
  cell_heat heat = heat_into(b, n, node, dimensions, temperature, false);
  found.residual = heat.total;
  if (b->inertia > 0) {
    diagonal = b->inertia * balance_value(b->capacity, i);
    found.known = b->known[i];
    found.residual += found.known - diagonal * (temperature - b->start[i]);
  }
  FOR_AXES(axis, dimensions) {
    diagonal += link_below(n, node, axis) + link_above(n, node, axis);
    walls += heat.wall[axis];
    found.terms += fabs(heat.entering[2 * axis]) + fabs(heat.entering[2 * axis + 1]);
  }
  found.terms += (diagonal + walls) * fabs(temperature) + walls * b->absolute_offset + fabs(found.known) +
                 fabs(heat.entering[FLOW_SOURCE]);
  return found;
}

#endif
