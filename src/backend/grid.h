/* sum_grid: a product rule's weighted sum of the integrand. grid_layout.h explains the terms. */
#ifndef TREADLE_BACKEND_GRID_H
#define TREADLE_BACKEND_GRID_H

#include "backend/grid_layout.h"
#include "backend/integration.h"

/* A rule along one axis. Its weights are positive. */
enum { MOST_RUNS = 129 };
typedef struct {
  double divisions;
  int run_count;
  grid_run runs[MOST_RUNS];
} axis_rule;

struct grid_task {
  const double *lower, *upper;
  axis_rule *rule;                   /* the number of points must fit 63 bits */
  double point_seconds;              /* on one thread of a CPU, to space the reports of progress */
  double progress_from, progress_to; /* the part of the whole job that this is */
  grid_sums sums;                    /* the result */
};

/* Only the terms within a strip are added plainly, in chains of at most this many. With the integrand's own rounding,
 * the sum is good to GRID_ROUNDING * DBL_EPSILON * mass. */
enum { LONGEST_CHAIN = 32, LONGEST_STRIP = 512, GRID_ROUNDING = 32 };

int64_t rule_nodes(const axis_rule *rule);

/* The point of the box at which the result's fault lies. */
void grid_locate_fault(const grid_task *task, int dimensions, double *point);

/* The rest is for the back ends. */

/* What to aim for between two reports of progress, at which the user can cancel. */
#define SLICE_SECONDS 0.05

typedef struct {
  grid_shape shape;
  const grid_run *runs;
  grid_axis axes[TREADLE_MOST_DIMENSIONS];
} grid_layout;

/* Cuts the runs into strips of at most `strip_points`, and empties the task's sums. */
void grid_plan(grid_task *task, int dimensions, int64_t strip_points, grid_layout *layout);

double grid_points(const grid_task *task, int dimensions);
void grid_merge(grid_sums *total, const grid_sums *part);
treadle_status grid_report(treadle_context *context, const grid_task *task, const grid_layout *layout, int64_t done);

treadle_status cpu_sum_grid(treadle_context *context, int threads, const integrand *f, grid_task *task);
treadle_status gpu_sum_grid(treadle_context *context, int threads, const integrand *f, grid_task *task);

#endif
