/* The passes of multigrid.h, an element at a time. Both back ends compile this. An element is a node, or for
 * relaxation a pair of nodes along x. No element writes what another of the same pass reads. */
#ifndef TREADLE_BACKEND_MULTIGRID_PASSES_H
#define TREADLE_BACKEND_MULTIGRID_PASSES_H

#include "backend/multigrid.h"
#include "backend/multigrid_coarsening.h"

/* What the elements of one pass share. */
typedef struct {
  network level, coarse;
  int64_t extent[AXES];
  int colour;
} pass_view;

PORTABLE bool pass_spans_levels(pass_kind kind) { return kind <= PASS_PROLONG; }

PORTABLE int pass_total_count(pass_kind kind) {
#define PASS_COUNT(name, totals) totals,
  const int counts[] = {MULTIGRID_PASSES(PASS_COUNT)};
#undef PASS_COUNT
  return counts[kind];
}

PORTABLE pass_view pass_view_of(const network *levels, multigrid_pass pass) {
  pass_view view = {levels[pass.level], levels[pass.level + pass_spans_levels((pass_kind)pass.kind)], {0}, pass.colour};
  FOR_AXES(axis, AXES) { view.extent[axis] = view.coarse.cells[axis]; }
  if (pass.kind == PASS_BEGIN_PAIR || pass.kind == PASS_RELAX || pass.kind == PASS_FINISH)
    view.extent[0] = divide_up(view.extent[0], 2);
  return view;
}

PORTABLE int64_t pass_elements(const pass_view *view) { return view->extent[0] * view->extent[1] * view->extent[2]; }

/* The total of no elements. */
PORTABLE double pass_nothing(pass_kind kind) { return kind == PASS_RANGE ? -(double)INFINITY : 0; }

/* NaN is never lost. */
PORTABLE double pass_combine(pass_kind kind, double a, double b) {
  if (kind != PASS_RANGE) return a + b;
  return a > b || isnan(a) ? a : b;
}

/* The job's factor, or what conjugate gradients make of earlier totals. */
PORTABLE double pass_factor(pass_kind kind, const multigrid_job *job) {
  if (kind != PASS_ADVANCE && (kind != PASS_DIRECT || job->factor == 0)) return job->factor;
  int below = kind == PASS_ADVANCE ? (int)TOTALS_CURVATURE : TOTALS_OTHER_WORK - job->newest_work;
  return job->totals[job->newest_work].item[0] / job->totals[below].item[0];
}

PORTABLE void pass_along(pass_kind kind, const pass_view *view, const network_node *node, int dimensions, int axis) {
  if (kind == PASS_WEIGH) network_weigh(&view->level, &view->coarse, node, dimensions, axis);
  if (kind == PASS_COARSEN) network_coarsen(&view->level, &view->coarse, node, dimensions, axis);
  if (kind == PASS_RESTRICT) network_restrict(&view->level, &view->coarse, node, dimensions, axis);
  if (kind == PASS_PROLONG) network_prolong(&view->level, &view->coarse, node, axis);
}

PORTABLE void pass_between_levels(pass_kind kind, const pass_view *view, int dimensions, int64_t x, int64_t y,
                                  int64_t z) {
  network_node node = node_at(&view->coarse, x, y, z);
  if (dimensions == 1 || view->level.halved == 0) pass_along(kind, view, &node, dimensions, 0);
  if (dimensions > 1 && view->level.halved == 1) pass_along(kind, view, &node, dimensions, 1);
  if (dimensions > 2 && view->level.halved == 2) pass_along(kind, view, &node, dimensions, 2);
}

PORTABLE void rate_mix_into(rate_mix mix, double *sum, double heat) {
  *sum = mix.keep == 0 ? mix.add * heat : mix.keep * *sum + mix.add * heat;
}

PORTABLE void pass_rates(const multigrid_job *job, const network *n, const network_node *node, int dimensions,
                         pass_totals *totals) {
  const heat_balance *b = &job->balance;
  cell_heat heat = {{0}, 0, {0}, 0};
  if (!balance_holds(b, node->number)) heat = heat_into(b, n, node, dimensions, b->temperature[node->number], false);
  rate_mix_into(job->known, &b->known[node->number], heat.total);
  rate_mix_into(job->estimate, &b->estimate[node->number], heat.total);
  for (int way = 0; way < FLOWS; way++) totals->item[way] += heat.entering[way];
}

PORTABLE void pass_residual(const heat_balance *b, const network *n, const network_node *node, int dimensions,
                            pass_totals *totals) {
  cell_residual found = balance_residual(b, n, node, dimensions);
  n->load[node->number] = found.residual;
  totals->item[0] += found.residual * found.residual;
  totals->item[1] += found.known * found.known;
  totals->item[2] += found.terms * found.terms;
}

PORTABLE void pass_range(const multigrid_job *job, int64_t i, double *greatest_of) {
  double start = job->balance.start[i], end = job->balance.temperature[i];
  greatest_of[0] = pass_combine(PASS_RANGE, greatest_of[0], pass_combine(PASS_RANGE, start, end));
  greatest_of[1] = pass_combine(PASS_RANGE, greatest_of[1], pass_combine(PASS_RANGE, -start, -end));
  greatest_of[2] = pass_combine(PASS_RANGE, greatest_of[2], fabs(job->target[i]));
}

PORTABLE void pass_over_free_cell(pass_kind kind, const multigrid_job *job, const network *n, const network_node *node,
                                  int dimensions, pass_totals *totals) {
  if (balance_holds(&job->balance, node->number)) return;
  if (kind == PASS_FILL) job->target[node->number] = job->factor;
  if (kind == PASS_MEAN) totals->item[0] += job->balance.temperature[node->number], totals->item[1] += 1;
  if (kind != PASS_LEVEL) return;
  cell_heat heat = heat_into(&job->balance, n, node, dimensions, job->factor, true);
  double fall = heat.held_links + heat.wall[0] + heat.wall[1] + heat.wall[2];
  totals->item[0] += heat.total, totals->item[1] += heat.total * heat.total;
  totals->item[2] += heat.total * fall, totals->item[3] += fall * fall;
}

/* A back end passes a constant `kind`, which leaves one branch of this in its loop. */
PORTABLE void pass_element(pass_kind kind, int dimensions, const multigrid_job *job, const pass_view *view,
                           double factor, int64_t x, int64_t y, int64_t z, pass_totals *totals) {
  const network *n = &view->level;
  network_node node = node_at(n, x, y, z);
  int64_t i = node.number;
  switch (kind) {
  case PASS_WEIGH:
  case PASS_COARSEN:
  case PASS_RESTRICT:
  case PASS_PROLONG: pass_between_levels(kind, view, dimensions, x, y, z); break;
  case PASS_INVERT: network_invert(n, &node, dimensions); break;
  case PASS_BEGIN: network_begin(n, &node); break;
  case PASS_BEGIN_PAIR: network_begin_pair(n, x, y, z, dimensions); break;
  case PASS_RELAX: network_relax(n, x, y, z, dimensions, view->colour); break;
  case PASS_FINISH:
    network_relax(n, x, y, z, dimensions, view->colour);
    totals->item[0] += network_pair_work(n, x, y, z);
    break;
  case PASS_DIRECT: job->direction[i] = factor == 0 ? n->value[i] : n->value[i] + factor * job->direction[i]; break;
  case PASS_MULTIPLY: {
    double outflow = node_outflow(n, &node, dimensions, job->direction);
    totals->item[0] += job->direction[i] * outflow;
    n->value[i] = outflow;
    break;
  }
  case PASS_ADVANCE: {
    double load = n->load[i] - factor * n->value[i], moved = job->target[i] + factor * job->direction[i];
    n->load[i] = load, job->target[i] = moved;
    totals->item[0] += load * load;
    break;
  }
  case PASS_JOIN: balance_join(&job->balance, n, &node, dimensions); break;
  case PASS_GROUND: balance_ground(&job->balance, n, &node, dimensions); break;
  case PASS_RESIDUAL: pass_residual(&job->balance, n, &node, dimensions, totals); break;
  case PASS_LEVEL:
  case PASS_MEAN:
  case PASS_FILL: pass_over_free_cell(kind, job, n, &node, dimensions, totals); break;
  case PASS_RATES: pass_rates(job, n, &node, dimensions, totals); break;
  case PASS_BLEND:
    job->target[i] = factor == 0 ? job->origin[i] : job->origin[i] + factor * (job->target[i] - job->origin[i]);
    totals->item[0] += job->target[i] * job->target[i];
    break;
  case PASS_RANGE: pass_range(job, i, totals->item); break;
  }
}

#endif
