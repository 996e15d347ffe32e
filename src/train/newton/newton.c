#include "train/newton/newton.h"

#include "base/error.h"
#include "train/checkpoint.h"
#include "train/newton/steps.h"

enum {
  MOST_IDLE_STEPS = 4,     /* in double; in float, the first is reason enough to change precision */
  MOST_IDLE_L1_STEPS = 12, /* where each failure raises the damping */
  MOST_PRUNINGS = 3
};

#define LEAST_FALL 1e-13        /* a smaller relative fall in the objective may be rounding */
#define LEAST_GRADIENT_FALL 0.8 /* below that, a step counts if it cuts the least squared gradient to this share */
#define FIRST_CAUTION 1.0       /* keeps the first step under an L1 penalty to a length of 1 */
#define FAR_WORSE 1e3           /* times the objective at 0, beyond which a start is no help */
#define VANISHED 1e-20          /* of the first excess */
#define BOUND_ROUNDING 1e-9     /* of the objective: how far it may be under a bound without contradicting it */

static column_set running_columns(const objective *f) {
  column_set running = {0};
  for (int c = 0; c < f->width; c++)
    if (f->fit[c].state == FIT_RUNNING) column_set_add(&running, c);
  return running;
}

static treadle_status evaluate(objective *f, const column_set *columns) {
  bool settled[MOST_WIDTH];
  for (int c = 0; c < f->width; c++) settled[c] = true;
  if (columns->count == 0) return TREADLE_OK;
  TRY(settle_bias(f, columns, settled));
  TRY(objective_evaluate(f, columns));
  for (int k = 0; k < columns->count; k++) {
    int c = columns->member[k];
    double bound = f->column[c].lower_bound;
    certify_column(f, c, settled[c]);
    if (f->problem->own && f->fit[c].objective < bound - BOUND_ROUNDING * (fabs(bound) + f->fit[c].first_excess))
      return refuse_concavity(f->place->context);
  }
  return TREADLE_OK;
}

/* Rows that surround the origin have a one-class optimum of exactly 0, to which no relative gap can be proved. */
static bool has_vanished(const objective *f, const column_fit *fit) {
  return f->problem->options.loss == TREADLE_LOSS_ONE_CLASS &&
         fabs(fit->objective) + fit->excess < VANISHED * fit->first_excess && isfinite(fit->first_excess);
}

static void judge(objective *f, int column) {
  column_fit *fit = &f->fit[column];
  newton_column *own = &f->column[column];
  own->least_squares = fmin(own->least_squares, own->now.squares);
  fit->least_excess = fmin(fit->least_excess, fit->excess);
  int most_idle = f->problem->penalty.l1 > 0 ? MOST_IDLE_L1_STEPS : MOST_IDLE_STEPS;
  fit->state = fit_judge(fit, fit->idle_steps >= most_idle || !isfinite(own->now.squares) || has_vanished(f, fit));
}

/* Evaluates and judges columns where they stand. */
static treadle_status take_stock(objective *f, column_set columns) {
  TRY(evaluate(f, &columns));
  for (int k = 0; k < columns.count; k++) judge(f, columns.member[k]);
  return TREADLE_OK;
}

/* Evaluates the columns that have just stepped. `idle` tells if any that goes on gained nothing. */
static treadle_status review_step(objective *f, const column_set *columns, bool *idle) {
  TRY(evaluate(f, columns));
  for (int k = 0; k < columns->count; k++) {
    int c = columns->member[k];
    const newton_column *own = &f->column[c];
    column_fit *fit = &f->fit[c];
    bool gained = own->last_gain > LEAST_FALL * fabs(fit->objective) ||
                  own->now.squares < LEAST_GRADIENT_FALL * own->least_squares;
    fit->idle_steps = gained ? 0 : fit->idle_steps + 1;
    fit->iterations++;
    judge(f, c);
    *idle |= fit->idle_steps > (f->problem->penalty.l1 > 0 ? MOST_IDLE_STEPS : 0) && fit->state == FIT_RUNNING;
  }
  return TREADLE_OK;
}

/* Where a loss is flat, a column that only flat rows touch belongs at exactly 0, but earlier steps leave a trace. */
static treadle_status prune(objective *f, const column_set *stepped) {
  if (f->problem->smoothness == LOSS_SMOOTH || f->problem->penalty.l1 > 0) return TREADLE_OK;
  column_set ended = {0};
  for (int k = 0; k < stepped->count; k++) {
    int c = stepped->member[k];
    if (f->fit[c].state == FIT_CONVERGED && f->column[c].prunings++ < MOST_PRUNINGS) column_set_add(&ended, c);
  }
  if (ended.count == 0) return TREADLE_OK;
  sweep_sums zeroed[MOST_WIDTH];
  TRY(objective_apply(f, SWEEP_PRUNE, &ended, 0, SUMS_OTHER));
  TRY(objective_read(f, SUMS_OTHER, zeroed));
  for (int k = 0; k < ended.count; k++) f->fit[ended.member[k]].scores_blended |= zeroed[ended.member[k]].first > 0;
  return TREADLE_OK;
}

/* A certificate must be that of the weights themselves, so no column ends on blended scores. */
static treadle_status confirm_endings(objective *f, const column_set *stepped) {
  column_set doubtful = {0};
  for (int k = 0; k < stepped->count; k++) {
    column_fit *fit = &f->fit[stepped->member[k]];
    if (fit->state != FIT_RUNNING && fit->scores_blended) column_set_add(&doubtful, stepped->member[k]);
  }
  for (int attempt = 0; doubtful.count > 0; attempt++) {
    TRY(objective_score(f, &doubtful));
    TRY(take_stock(f, doubtful));
    column_set outside = {0};
    for (int k = 0; attempt < RETREATS && k < doubtful.count; k++)
      if (!isfinite(f->fit[doubtful.member[k]].objective)) column_set_add(&outside, doubtful.member[k]);
    TRY(objective_apply(f, SWEEP_SHRINK, &outside, retreat_factor(attempt), SUMS_NONE));
    doubtful = outside;
  }
  return TREADLE_OK;
}

static void trace(const objective *f, const column_set *columns) {
  for (int k = 0; k < columns->count; k++) problem_trace(f->problem, &f->fit[columns->member[k]], 0);
}

/* Of the whole job, by the slowest of these columns. */
static double fraction_done(const objective *f, const column_set *running) {
  double slowest = 1;
  for (int k = 0; k < running->count; k++) slowest = fmin(slowest, fit_fraction_done(&f->fit[running->member[k]]));
  return ((double)(f->fit - f->problem->fits) + slowest * f->width) / f->problem->fit_count;
}

static treadle_status iterate(objective *f, const column_set *running) {
  column_set renewed = {0};
  TRY(multipliers_renew(f, running, &renewed));
  TRY(evaluate(f, &renewed));

  bool stalling = false;
  TRY(conjugate_gradient(f, running, &stalling));
  TRY(line_search(f, running));
  TRY(review_step(f, running, &stalling));
  TRY(prune(f, running));
  TRY(confirm_endings(f, running));
  trace(f, running);
  if (!stalling || objective_precision(f) == FLOAT64) return TREADLE_OK;
  TRY(objective_set_precision(f, FLOAT64));
  return take_stock(f, running_columns(f));
}

/* Takes the model's weights, except for the `fresh` columns that were far better off at 0, where they now stand. */
static treadle_status take_warm_start(objective *f, const weight_map *map, int first, const column_set *fresh) {
  column_set all = column_set_first(f->width), running = running_columns(f), worse = {0};
  double at_zero[MOST_WIDTH] = {0};
  for (int c = 0; c < f->width; c++) at_zero[c] = f->fit[c].objective;
  TRY(weights_load(map, first * f->sweeps.span, f->width * f->sweeps.span, objective_vectors(f)->weight));
  TRY(objective_score(f, &all));
  TRY(evaluate(f, &running));
  for (int k = 0; k < fresh->count; k++)
    if (!(f->fit[fresh->member[k]].objective <= FAR_WORSE * fabs(at_zero[fresh->member[k]])))
      column_set_add(&worse, fresh->member[k]);
  TRY(objective_apply(f, SWEEP_SHRINK, &worse, 0, SUMS_NONE));
  TRY(objective_score(f, &worse));
  return evaluate(f, &worse);
}

/* The rules for stopping refer to the excess at weights of zero, wherever a fit begins. */
static treadle_status begin(objective *f, const weight_map *map, int first) {
  column_set running = running_columns(f), fresh = {0};
  bool is_warm = running.count < f->width;
  for (int c = 0; c < f->width; c++) {
    const column_fit *fit = &f->fit[c];
    f->column[c] = (newton_column){
        .least_squares = INFINITY, .last_gain = INFINITY, .caution = f->problem->penalty.l1 > 0 ? FIRST_CAUTION : 0};
    is_warm |= fit->is_warm;
    if (fit->state == FIT_RUNNING && (fit->first_excess == 0 || !fit->is_warm)) column_set_add(&fresh, c);
  }
  TRY(multipliers_start(f));
  TRY(certificates_start(f));
  TRY(evaluate(f, &fresh));
  for (int k = 0; k < fresh.count; k++) {
    column_fit *fit = &f->fit[fresh.member[k]];
    fit->first_excess = fit->least_excess = fit->excess;
  }
  if (is_warm) TRY(take_warm_start(f, map, first, &fresh));
  for (int k = 0; k < running.count; k++) judge(f, running.member[k]);
  trace(f, &running);
  return TREADLE_OK;
}

static treadle_status minimise_and_store(objective *f, const weight_map *map, int first) {
  const live_weights live = {map, first * f->sweeps.span, f->width * f->sweeps.span,
                             .weight = objective_vectors(f)->weight};
  TRY(begin(f, map, first));
  for (bool has_stepped = false;; has_stepped = true) {
    column_set running = running_columns(f);
    if (running.count == 0 || placement_must_move(f->place, f->x)) break;
    if (has_stepped) checkpoint_if_due(f->problem, &live);
    f->progress = fraction_done(f, &running);
    TRY(checkpoint_if_cancelled(f->problem, &live, iterate(f, &running)));
  }
  return weights_store(map, live.first, live.width, live.weight);
}

treadle_status newton_solve(const train_problem *problem, int first, int count, const weight_map *map,
                            placement *place) {
  objective f;
  treadle_status status = objective_create(problem, first, count, map, place, &f);
  if (status == TREADLE_OK) status = minimise_and_store(&f, map, first);
  objective_release(&f);
  return status;
}
