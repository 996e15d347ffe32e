/* The vector work of training, and of the caller's own vectors.
 *
 * A sweep applies a function of sweep_elements.h to every row, or every weight, of each chosen column, and adds up the
 * three numbers that it returns. The sums stay in the back end's memory, where the next sweep can use them. */
#ifndef TREADLE_BACKEND_SWEEPS_H
#define TREADLE_BACKEND_SWEEPS_H

#include "backend/loss.h"
#include "backend/vectors.h"
#include "base/compensated.h"

#include <stdbool.h>

/* A row that leaves a hinge keeps this share of its curvature from each step to the next, until that is below the
 * second share of the cost. Dropped at once, such rows come back and cut the next step short, again and again. */
#define FADING_CURVATURE 0.1
#define FADED_CURVATURE 1e-3

/* clang-format off */
#define SWEEPS_OF_CLASSES(SWEEP)  SWEEP(CLASS_LOSS) SWEEP(CLASS_ALONG_LINE) SWEEP(CLASS_BEND) SWEEP(CLASS_TANGENT)
#define SWEEPS_OF_SCORES(SWEEP)   SWEEP(MOVE_SCORES) SWEEP(ADVANCE_SCORES) SWEEP(LIFT_SCORES) SWEEP(RENEW_SHIFTS)
#define SWEEPS_OF_WEIGHTS(SWEEP)  SWEEP(GRADIENT) SWEEP(VIOLATION) SWEEP(TRIAL) SWEEP(MOVE_WEIGHTS) \
                                  SWEEP(ADVANCE_WEIGHTS) SWEEP(LIFT_BIAS) SWEEP(SHRINK) SWEEP(PRUNE) \
                                  SWEEP(CG_START) SWEEP(CG_CURVATURE) SWEEP(CG_UPDATE) SWEEP(CG_DIRECTION) SWEEP(CG_CLIP)
#define SWEEPS_OF_OPERANDS(SWEEP) SWEEP(AXPY) SWEEP(SCALE) SWEEP(SUM) SWEEP(DOT) SWEEP(SQUARES)

#define SWEEP_KIND(name) SWEEP_##name,
typedef enum {
  SWEEP_LOSS, SWEEP_ALONG_LINE, SWEEP_TANGENT, SWEEP_BLUNT_TANGENT,
  SWEEPS_OF_CLASSES(SWEEP_KIND) SWEEPS_OF_SCORES(SWEEP_KIND) SWEEPS_OF_WEIGHTS(SWEEP_KIND)
  SWEEPS_OF_OPERANDS(SWEEP_KIND)
} sweep_kind;
#undef SWEEP_KIND
/* clang-format on */

PORTABLE bool sweep_has_loss(sweep_kind kind) { return kind < SWEEP_CLASS_LOSS; }
PORTABLE bool sweep_is_tangent(sweep_kind kind) { return kind == SWEEP_TANGENT || kind == SWEEP_BLUNT_TANGENT; }
PORTABLE bool sweep_takes_whole_rows(sweep_kind kind) { return kind < SWEEP_MOVE_SCORES; }
PORTABLE bool sweep_is_of_weights(sweep_kind kind) { return kind >= SWEEP_GRADIENT && kind < SWEEP_AXPY; }
PORTABLE bool sweep_is_of_operands(sweep_kind kind) { return kind >= SWEEP_AXPY; }
/* Such a sweep has one sum: `first` is that as it was rounded, and `second` what the rounding lost. */
PORTABLE bool sweep_is_compensated(sweep_kind kind) { return kind >= SWEEP_SUM; }

typedef struct {
  double first, second, third;
} sweep_sums;

/* In each group, the first line has one column for all, and the last line has the working precision. */
typedef struct {
  vectors label, row_weight, fold; /* the last two may be left unset */
  vectors score, trial_score, slope, shift;
  vectors curvature, change; /* the change is X times the step */

  vectors is_free; /* floats: 1 for a weight without a penalty */
  vectors weight, trial_weight, gradient;
  vectors preconditioner, step, residual, direction, product;
} sweep_vectors;

/* What the kinds of sweep_operands.h work on. They have one type, but any stride and alignment, and no padding. */
typedef struct {
  vectors x, y, out;
} sweep_operands;

/* For a loss that ties the classes, under which a row's label is the number of its class. In the back end's memory. */
typedef struct {
  int count;
  bool is_softmax;
  const double *cost;   /* of each class's rows */
  const double *margin; /* by which each class (a row) must beat each (a column); NULL if that is 1 for all others */
} class_table;

/* What a solver adjusts for each column as it goes. */
typedef struct {
  double softness; /* over how wide a range of scores a kink is rounded */
  double damping;  /* added to the Hessian's diagonal */
  double tilt;     /* a slope that the objective has by the free bias, besides the loss's */
} column_setting;

typedef struct {
  sweep_kind kind;
  treadle_loss loss;
  const struct own_loss *own; /* in the host's memory; NULL unless the loss is the user's */
  class_table classes;
  penalty_rule penalty;
  double fading; /* FADING_CURVATURE, or 0 for a loss whose curvature does not jump */
  double blur;   /* of a blunt tangent: how far it looks to each side of a score */
  /* Settling a free bias passes its residual on to the other weights, times a row. This is that row's squared norm. */
  double free_emphasis;
  bool lifts; /* the line raises every score by 1, and the trial scores are to be the scores */
  int64_t length;
  column_set columns;
  sweep_vectors vector;
  sweep_operands operand;
  loss_target target[MOST_WIDTH];
  column_setting setting[MOST_WIDTH];
  /* Each column's factor: the ratio of the first sums of two earlier sweeps or, without those, the host's. */
  const sweep_sums *numerator, *denominator;
  double factor[MOST_WIDTH];
  sweep_sums *sums; /* one for each column of the block; NULL when none are wanted */
  bool reports;     /* `sums` is in the host's memory, and the sweep waits to fill it */
} sweep;

/* One column of a sweep. A branch, even one that is the same for every row, would keep GCC from vectorising, so
 * switches are numbers, 0 or 1, and a vector that is unset reads as the labels. */
typedef struct {
  sweep_vectors vector;
  loss_target target;
  column_setting setting;
  class_table classes;
  penalty_rule penalty;
  double fading, blur, free_emphasis, lifts, weighs, left_out, factor;
  int64_t offset;
} sweep_column;

PORTABLE sweep_column sweep_column_of(const sweep *task, int column) {
  const sweep_vectors *v = &task->vector;
  sweep_column view;
  view.vector = *v, view.target = task->target[column], view.setting = task->setting[column];
  view.classes = task->classes, view.penalty = task->penalty;
  view.fading = task->fading, view.blur = task->blur, view.free_emphasis = task->free_emphasis,
  view.lifts = task->lifts;
  view.weighs = v->row_weight.data ? 1 : 0;
  view.left_out = v->fold.data ? (double)view.target.fold : (double)NAN;
  if (!v->row_weight.data) view.vector.row_weight = v->label;
  if (!v->fold.data) view.vector.fold = v->label;
  view.factor =
      task->numerator ? task->numerator[column].first / task->denominator[column].first : task->factor[column];
  view.offset = column * (sweep_is_of_weights(task->kind) ? v->weight.stride : v->score.stride);
  return view;
}

PORTABLE double *exact(vectors block) { return (double *)block.data; }

PORTABLE double get(vectors block, int64_t i, number_type type) {
  return type == FLOAT64 ? exact(block)[i] : (double)((const float *)block.data)[i];
}

/* Returns the value as it was stored. */
PORTABLE double put(vectors block, int64_t i, number_type type, double value) {
  if (type == FLOAT64) return exact(block)[i] = value;
  return ((float *)block.data)[i] = (float)value;
}

PORTABLE sweep_sums terms(double first, double second, double third) {
  sweep_sums sums = {first, second, third};
  return sums;
}

PORTABLE sweep_sums sums_add(sweep_sums a, sweep_sums b) {
  return terms(a.first + b.first, a.second + b.second, a.third + b.third);
}

PORTABLE compensated sums_as_compensated(sweep_sums sums) {
  compensated sum = {sums.first, sums.second};
  return sum;
}

/* Adds the sums of two parts of a sweep. */
PORTABLE sweep_sums sums_join(bool is_compensated, sweep_sums a, sweep_sums b) {
  if (!is_compensated) return sums_add(a, b);
  const compensated sum = compensated_join(sums_as_compensated(a), sums_as_compensated(b));
  return terms(sum.rounded, sum.lost, 0);
}

/* Exactly `to` at a factor of 1, so that a full step leaves the scores equal to a fresh product. It goes from the
 * nearer end, so that a tiny share of a huge step is not lost in rounding. */
PORTABLE double toward(double from, double to, double factor) {
  double is_far = factor > 0.5;
  return (1 - is_far) * from + is_far * to + (factor - is_far) * (to - from);
}

#endif
