/* What the back ends' sums over a grid share on the host. */
#include "backend/grid.h"

#include "base/error.h"

int64_t rule_nodes(const axis_rule *rule) {
  int64_t nodes = rule->runs[0].count;
  for (int i = 1; i < rule->run_count; i++) nodes += rule->runs[i].count;
  return nodes;
}

double grid_points(const grid_task *task, int dimensions) { return pow((double)rule_nodes(task->rule), dimensions); }

static grid_axis axis_of(const grid_task *task, int axis) {
  double lower = task->lower[axis], upper = task->upper[axis];
  return (grid_axis){lower, lower / 2 + upper / 2, upper, (upper - lower) / task->rule->divisions};
}

void grid_plan(grid_task *task, int dimensions, int64_t strip_points, grid_layout *layout) {
  axis_rule *rule = task->rule;
  int64_t longest = 1, nodes = 0, pieces = 0, rows = 1;
  for (int i = 0; i < rule->run_count; i++) longest = greatest(longest, rule->runs[i].count);
  strip_points = least(strip_points, longest);
  for (grid_run *run = rule->runs; run < rule->runs + rule->run_count; run++) {
    run->first_node = nodes, run->first_piece = pieces;
    nodes += run->count, pieces += divide_up(run->count, strip_points);
  }
  for (int axis = 1; axis < dimensions; axis++) rows *= nodes;
  for (int axis = 0; axis < dimensions; axis++) layout->axes[axis] = axis_of(task, axis);
  layout->shape = (grid_shape){rule->divisions, nodes, rows, rows * pieces, rule->run_count, (int)strip_points};
  layout->runs = rule->runs;
  task->sums = grid_sums_empty();
}

void grid_merge(grid_sums *total, const grid_sums *part) {
  compensated_add(&total->sum, compensated_value(part->sum));
  compensated_add(&total->coarse_sum, compensated_value(part->coarse_sum));
  total->mass += part->mass;
  grid_note_fault(&total->fault, part->fault);
}

treadle_status grid_report(treadle_context *context, const grid_task *task, const grid_layout *layout, int64_t done) {
  double share = (double)done / (double)layout->shape.strips;
  return report_progress(context, "integrate", task->progress_from * (1 - share) + task->progress_to * share);
}

void grid_locate_fault(const grid_task *task, int dimensions, double *point) {
  const axis_rule *rule = task->rule;
  const grid_shape shape = {.divisions = rule->divisions, .nodes = rule_nodes(rule), .run_count = rule->run_count};
  int64_t row = task->sums.fault.row;
  point[dimensions - 1] = task->sums.fault.x;
  for (int axis = dimensions - 2; axis >= 0; axis--, row /= shape.nodes) {
    const grid_axis along = axis_of(task, axis);
    point[axis] = grid_node_at(&shape, &along, rule->runs, row % shape.nodes).x;
  }
}
