/* Preconditioned conjugate gradients for (ridge + X'DX) step = -gradient.
 * Its scalars stay with the back end; the host reads only the residuals, once a step, to see which columns go on.
 *
 * Under an L1 penalty, weights that the solution takes through 0 are pinned there, and the rest are solved for again.
 */
#include "base/error.h"
#include "train/newton/steps.h"

enum { MOST_STEPS = 1000, MOST_CLIPS = 5 };

/* Far from the optimum the Hessian will soon change, so the squared residual need only fall to this share. */
#define FORCING 0.05
/* Of the step's squares: weights that cross 0 by less are simply cut off there. */
#define HARMLESS_CLIP 0.01

/* The preconditioner is the ridge + a share of the diagonal of X'DX. The whole diagonal would spread out the many
 * eigenvalues that the penalty holds near 1; a small share still evens out columns of very different scale. A squared
 * hinge has about ten times the logistic loss's curvature. */
#define LOGISTIC_SHARE 0.03
#define HINGE_SHARE 0.003
#define L1_SHARE 0.1 /* where the ridge is only the damping */

static treadle_status run_with_ratio(const objective *f, sweep job, sums_slot numerator, sums_slot denominator) {
  job.numerator = objective_slot(f, numerator);
  job.denominator = objective_slot(f, denominator);
  return objective_run(f, &job);
}

static treadle_status start(objective *f, const column_set *columns, sweep_sums first[MOST_WIDTH]) {
  const sweep_vectors *v = objective_vectors(f);
  double share = f->problem->smoothness == LOSS_SMOOTH ? LOGISTIC_SHARE : HINGE_SHARE;
  if (f->problem->penalty.l2 == 0) share = L1_SHARE;
  for (int k = 0; k < columns->count; k++) {
    const newton_column *own = &f->column[columns->member[k]];
    objective_setting(f, columns->member[k])->damping = own->caution * sqrt(own->now.squares);
  }
  TRY(objective_multiply(f, PRODUCT_DIAGONAL, columns, v->curvature, v->preconditioner));
  TRY(objective_apply(f, SWEEP_CG_START, columns, share, SUMS_EVEN));
  return objective_read(f, SUMS_EVEN, first);
}

/* Waits for the residuals in a slot, and drops the columns that are solved. A residual of NaN ends a column too; the
 * line search then refuses its step. */
static treadle_status drop_solved(const objective *f, sums_slot slot, const sweep_sums *first, column_set *going) {
  sweep_sums now[MOST_WIDTH];
  TRY(objective_read(f, slot, now));
  column_set unsolved = {0};
  for (int k = 0; k < going->count; k++) {
    int c = going->member[k];
    if (now[c].first > FORCING * first[c].first && now[c].second > residual_goal(f, c)) column_set_add(&unsolved, c);
  }
  *going = unsolved;
  return TREADLE_OK;
}

/* Goes on from a direction whose residual's squares are in SUMS_EVEN. */
static treadle_status iterate(objective *f, column_set going, const sweep_sums *first, bool *laboured) {
  for (int step = 0; going.count > 0 && !placement_must_move(f->place, f->x); step++) {
    sums_slot last = step % 2 ? SUMS_ODD : SUMS_EVEN, next = step % 2 ? SUMS_EVEN : SUMS_ODD;
    *laboured |= step == MOST_STEPS;
    if (step == MOST_STEPS || (step > 0 && fit_is_late(f->fit))) break;
    TRY(report_progress(f->place->context, "solve", f->progress));
    TRY(objective_bend(f, &going));
    TRY(objective_apply(f, SWEEP_CG_CURVATURE, &going, 0, SUMS_OTHER));
    TRY(run_with_ratio(f, objective_sweep(f, SWEEP_CG_UPDATE, &going, next), last, SUMS_OTHER));
    TRY(drop_solved(f, next, first, &going));
    TRY(run_with_ratio(f, objective_sweep(f, SWEEP_CG_DIRECTION, &going, SUMS_NONE), next, last));
  }
  return TREADLE_OK;
}

/* Pins the weights that cross 0. Columns for which that matters get their new residuals, and the others are dropped. */
static treadle_status clip(objective *f, const sweep_sums *first, column_set *going) {
  sweep_sums squares[MOST_WIDTH];
  TRY(objective_apply(f, SWEEP_CG_CLIP, going, 0, SUMS_OTHER));
  TRY(objective_read(f, SUMS_OTHER, squares));
  column_set clipped = {0};
  for (int k = 0; k < going->count; k++) {
    int c = going->member[k];
    if (squares[c].first > HARMLESS_CLIP * squares[c].second) column_set_add(&clipped, c);
  }
  *going = clipped;
  if (going->count == 0) return TREADLE_OK;
  TRY(objective_bend(f, going));
  TRY(objective_apply(f, SWEEP_CG_UPDATE, going, 1, SUMS_EVEN));
  TRY(drop_solved(f, SUMS_EVEN, first, going));
  return objective_apply(f, SWEEP_CG_DIRECTION, going, 0, SUMS_NONE);
}

treadle_status conjugate_gradient(objective *f, const column_set *columns, bool *laboured) {
  sweep_sums first[MOST_WIDTH];
  column_set going = *columns;
  TRY(start(f, &going, first));
  TRY(iterate(f, going, first, laboured));
  for (int clips = 0; f->problem->penalty.l1 > 0 && going.count > 0 && clips < MOST_CLIPS; clips++) {
    TRY(clip(f, first, &going));
    TRY(iterate(f, going, first, laboured));
  }
  return TREADLE_OK;
}
