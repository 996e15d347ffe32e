/* Each iteration adds a plane that touches the risk from below. The least of the penalty plus the highest plane is a
 * lower bound on the optimum, and the way to where it lies is the next step.
 *
 * Steps are multiplied in float. That can misplace a plane, which is still a true one, and round the objective, which
 * is therefore made again in double before anything is decided by it. */
#include "train/bundle/bundle.h"

#include "base/error.h"
#include "train/bundle/bias_lines.h"
#include "train/bundle/cut.h"
#include "train/bundle/planes.h"
#include "train/checkpoint.h"

#define INNER_SHARE 1e-3      /* of the excess, to which the inner problem is solved */
#define NEGLIGIBLE_SHARE 1e-3 /* of the excess: a line search does not go on for less */
#define LEAST_NARROWING 1e-6  /* of the excess: an iteration that gains less is idle */

enum { MOST_IDLE_ITERATIONS = 30 };

typedef struct {
  const train_problem *problem;
  column_fit *fit;
  risk risk;
  plane_set planes;
  cutter cut;
  bias_lines lines;
  double lower_bound;
  double size; /* the greatest magnitude that the objective has had at a best point */
  double last_gain;
  double last_length; /* of a step that gained: the guess for the next */
} bundle_fit;

static treadle_status evaluate_scaled(bundle_fit *b, double factor) {
  sweep_sums tangent;
  double penalty = 0;
  if (b->fit->is_warm || b->fit->iterations > 0) TRY(risk_refresh(&b->risk, factor, &penalty));
  TRY(risk_tangent(&b->risk, 0, &tangent));
  b->fit->loss = tangent.first;
  b->fit->objective = penalty + tangent.first;
  b->fit->scores_blended = false;
  return TREADLE_OK;
}

/* Renews the objective from the weights alone, and leaves the tangent there. */
static treadle_status evaluate_exactly(bundle_fit *b) {
  TRY(evaluate_scaled(b, 1));
  for (int attempt = 0; attempt < RETREATS && !isfinite(b->fit->objective); attempt++)
    TRY(evaluate_scaled(b, retreat_factor(attempt)));
  return TREADLE_OK;
}

/* Makes a plane of the last tangent. */
static treadle_status cut_plane(bundle_fit *b) {
  risk *r = &b->risk;
  double tolerance = INNER_SHARE * fmin(b->fit->excess, b->size);
  TRY(risk_gradient(r, planes_vacancy(&b->planes)));
  TRY(planes_add(&b->planes, r->sums, risk_weight(r), risk_step(r), tolerance));
  double bound = bias_lines_add(&b->lines, planes_lower_bound(&b->planes), b->planes.summary.free_slope);
  if (isfinite(bound)) b->lower_bound = fmax(b->lower_bound, bound);
  return TREADLE_OK;
}

/* Moves to the best point that is found along the step, and leaves the tangent for the next plane. */
static treadle_status take_step(bundle_fit *b) {
  column_fit *fit = b->fit;
  const sweep_sums *squares = &b->planes.summary.squares;
  ray line = {&b->risk, fit->objective - fit->loss, squares->second, squares->third,
              .best = {.objective = fit->objective, .risk = fit->loss}};
  double excess = fmin(fit->excess, b->size);
  TRY(risk_follow_step(&b->risk));
  if (b->problem->options.method == TREADLE_METHOD_BUNDLE) {
    TRY(ray_search(&line, b->last_length, NEGLIGIBLE_SHARE * excess));
    TRY(cut_beyond_best(&b->cut, &line, fit->objective - line.best.objective, excess, b->size));
  } else {
    TRY(cut_at_minimiser(&b->cut, &line, b->size));
  }
  b->last_gain = fit->objective - line.best.objective;
  if (line.best.length == 0) return TREADLE_OK;
  b->last_length = line.best.length;
  fit->objective = line.best.objective;
  fit->loss = line.best.risk;
  fit->scores_blended = true;
  return risk_advance(&b->risk, line.best.length);
}

static bool must_move(const bundle_fit *b) { return placement_must_move(b->risk.place, b->risk.x); }

/* Whether a plane, or the bound, is above what it should be under. */
static bool is_contradicted(const bundle_fit *b) {
  double rounding = PLANE_ROUNDING * b->size;
  if (b->lower_bound > b->fit->objective + rounding) return true;
  return b->problem->own && b->planes.summary.highest > b->fit->loss + rounding;
}

static void judge(bundle_fit *b) {
  column_fit *fit = b->fit;
  b->size = fmax(b->size, fabs(fit->objective));
  fit->excess = is_contradicted(b) ? INFINITY : fmax(0, fit->objective - b->lower_bound);
  if (fit->iterations == 0) fit->least_excess = fit->excess;
  if (fit->iterations == 0) fit->first_excess = fit->is_warm || isinf(fit->excess) ? b->size : fit->excess;
  bool is_stuck =
      fit->idle_steps >= MOST_IDLE_ITERATIONS || !isfinite(b->planes.summary.squares.third) || is_contradicted(b);
  fit->state = fit_judge(fit, is_stuck);
}

/* Judges the fit, and confirms any verdict on fresh scores. `in_doubt` tells if rounding has misled the fit, or may be
 * holding it back. */
static treadle_status review(bundle_fit *b, bool *in_doubt) {
  column_fit *fit = b->fit;
  judge(b);
  bool had_ended = fit->state != FIT_RUNNING;
  if (fit->scores_blended && (had_ended || must_move(b))) {
    TRY(evaluate_exactly(b));
    judge(b);
  }
  *in_doubt = fit->state == FIT_STALLED || (had_ended && fit->state == FIT_RUNNING);
  return b->problem->own && is_contradicted(b) ? refuse_concavity(b->risk.place->context) : TREADLE_OK;
}

static void record(bundle_fit *b) {
  column_fit *fit = b->fit;
  bool gained = isinf(fit->excess) ? b->last_gain > LEAST_NARROWING * b->size
                                   : fit->excess < fit->least_excess * (1 - LEAST_NARROWING);
  fit->idle_steps = gained ? 0 : fit->idle_steps + 1;
  fit->least_excess = fmin(fit->least_excess, fit->excess);
  problem_trace(b->problem, fit, b->planes.summary.count);
}

static treadle_status go_on_in_double(bundle_fit *b) {
  b->fit->state = FIT_RUNNING;
  b->fit->idle_steps = 0;
  b->fit->least_excess = b->fit->excess;
  TRY(risk_set_precision(&b->risk, FLOAT64));
  return evaluate_exactly(b);
}

static treadle_status minimise(bundle_fit *b, const live_weights *live) {
  column_fit *fit = b->fit;
  TRY(evaluate_exactly(b));
  b->cut = cutter_start(b->problem, fit->loss);
  for (;; fit->iterations++) {
    bool in_doubt = false;
    TRY(cut_plane(b));
    TRY(review(b, &in_doubt));
    record(b);
    bool refines = in_doubt && risk_step(&b->risk).type == FLOAT32;
    if ((fit->state != FIT_RUNNING && !refines) || must_move(b)) return TREADLE_OK;
    if (fit->iterations > 0) checkpoint_if_due(b->problem, live);
    double done = ((double)(fit - b->problem->fits) + fit_fraction_done(fit)) / b->problem->fit_count;
    TRY(report_progress(b->risk.place->context, "solve", done));
    TRY(refines ? go_on_in_double(b) : take_step(b));
  }
}

static treadle_status find_threshold(const void *fit, double *rho) {
  const bundle_fit *b = fit;
  return b->problem->options.loss == TREADLE_LOSS_ROC_AREA ? risk_class_midpoint(&b->risk, b->problem->labels, rho)
                                                           : TREADLE_OK;
}

static treadle_status minimise_and_store(bundle_fit *b, const weight_map *map, int first) {
  risk *r = &b->risk;
  TRY(planes_create(r->x->owner, risk_weight(r).stride * r->sweeps.span, r->sweeps.bias,
                    b->problem->options.bundle_bytes, &b->planes));
  if (b->fit->is_warm || b->fit->iterations > 0) TRY(weights_load(map, first, r->sweeps.span, risk_weight(r)));
  const live_weights live = {map, first, r->sweeps.span, risk_weight(r), find_threshold, b};
  TRY(checkpoint_if_cancelled(b->problem, &live, minimise(b, &live)));
  TRY(find_threshold(b, &map->model->rho));
  return weights_store(map, first, r->sweeps.span, risk_weight(r));
}

treadle_status bundle_solve(const train_problem *problem, int fit, const weight_map *map, placement *place) {
  column_fit *own = &problem->fits[fit];
  bundle_fit b = {problem, own, .lower_bound = own->objective - own->excess, .last_length = 1};
  treadle_status status = risk_create(problem, fit, map, place, &b.risk);
  if (status == TREADLE_OK) status = minimise_and_store(&b, map, fit * problem->fit_width);
  planes_release(&b.planes);
  risk_release(&b.risk);
  return status;
}
