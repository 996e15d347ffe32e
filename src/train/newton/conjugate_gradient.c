/* Preconditioned conjugate gradients for (I + X'DX) step = -gradient.
 * Its scalars stay with the back end; the host reads only the residuals, once a step, to see which columns go on. */
#include "base/error.h"
#include "train/newton/newton.h"

enum { MOST_STEPS = 1000 };

/* Far from the optimum the Hessian will soon change, so the squared residual need only fall to this share. */
#define FORCING 0.05
/* The residual predicts the next gradient. Solving to this share of the aim leaves room for that to be off. */
#define AIM_MARGIN 0.8

/* The preconditioner is 1 + a share of the diagonal of X'DX. The whole diagonal would spread out the many eigenvalues
 * that the penalty holds near 1; a small share still evens out columns of very different scale. A squared hinge has
 * about ten times the logistic loss's curvature. */
#define LOGISTIC_SHARE 0.03
#define HINGE_SHARE 0.003

static treadle_status run_with_ratio(const objective *f, sweep job, sums_slot numerator, sums_slot denominator) {
  job.numerator = objective_slot(f, numerator);
  job.denominator = objective_slot(f, denominator);
  return objective_run(f, &job);
}

static treadle_status start(objective *f, const column_set *columns, sweep_sums first[MOST_WIDTH]) {
  const sweep_vectors *v = &f->vector;
  TRY(matrix_multiply(f->x, &(product){PRODUCT_DIAGONAL, *columns, .in = v->curvature, .out = v->preconditioner}));
  sweep job = objective_sweep(f, SWEEP_CG_START, columns, SUMS_EVEN);
  for (int c = 0; c < f->width; c++)
    job.factor[c] = f->problem->smoothness == LOSS_SMOOTH ? LOGISTIC_SHARE : HINGE_SHARE;
  TRY(objective_run(f, &job));
  return objective_read(f, SUMS_EVEN, first);
}

/* Moves along the direction. The new residual's squares, preconditioned and plain, go to the slot `next`. */
static treadle_status advance(objective *f, const column_set *columns, sums_slot last, sums_slot next) {
  const sweep_vectors *v = &f->vector;
  TRY(matrix_multiply(f->x, &(product){PRODUCT_NORMAL, *columns, v->direction, v->curvature, v->product}));
  placement_count_pair(f->place, columns->count);
  sweep curvature = objective_sweep(f, SWEEP_CG_CURVATURE, columns, SUMS_OTHER);
  TRY(objective_run(f, &curvature));
  return run_with_ratio(f, objective_sweep(f, SWEEP_CG_UPDATE, columns, next), last, SUMS_OTHER);
}

/* A residual of NaN ends a column too; the line search then refuses its step. */
static column_set unsolved(const objective *f, const column_set *columns, const sweep_sums *first,
                           const sweep_sums *now) {
  column_set going = {0};
  for (int k = 0; k < columns->count; k++) {
    int c = columns->member[k];
    if (now[c].first > FORCING * first[c].first && now[c].second / 2 > AIM_MARGIN * fit_aim(&f->fit[c]))
      column_set_add(&going, c);
  }
  return going;
}

treadle_status conjugate_gradient(objective *f, const column_set *columns, bool *laboured) {
  sweep_sums first[MOST_WIDTH], now[MOST_WIDTH];
  column_set going = *columns;
  TRY(start(f, &going, first));
  for (int step = 0; step < MOST_STEPS; step++) {
    sums_slot last = step % 2 ? SUMS_ODD : SUMS_EVEN, next = step % 2 ? SUMS_EVEN : SUMS_ODD;
    TRY(report_progress(f->place->context, "solve", f->progress));
    TRY(advance(f, &going, last, next));
    TRY(objective_read(f, next, now));
    going = unsolved(f, &going, first, now);
    if (going.count == 0 || placement_must_move(f->place, f->x)) return TREADLE_OK;
    TRY(run_with_ratio(f, objective_sweep(f, SWEEP_CG_DIRECTION, &going, SUMS_NONE), next, last));
  }
  *laboured = true;
  return TREADLE_OK;
}
