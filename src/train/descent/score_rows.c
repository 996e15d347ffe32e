/* Rows with one score: Hsieh, Chang, Lin, Keerthi and Sundararajan (2008), and for the logistic loss Yu, Huang and
 * Lin (2011). */
#include "train/descent/conjugate.h"
#include "train/descent/dual.h"

#define MARGIN_ACCURACY 0.01 /* of a logistic step's last correction; the error left is about its square */

enum { MOST_MARGIN_STEPS = 100 };

/* Negative where the coefficient is held at a bound or in the tube. */
PORTABLE double box_violation(dual_box box, double coefficient, double score) {
  double slope = box.target - score - box.softness * coefficient;
  double upward = coefficient < box.high ? slope - (coefficient >= 0 ? box.tube : -box.tube) : -INFINITY;
  double downward = coefficient > box.low ? -slope - (coefficient <= 0 ? box.tube : -box.tube) : -INFINITY;
  return larger_of(upward, downward);
}

PORTABLE double within_box(dual_box box, double number) { return smaller_of(box.high, larger_of(box.low, number)); }

PORTABLE double box_best(dual_box box, double coefficient, double score, double square) {
  double pull = soft_threshold(box.target - score + square * coefficient, box.tube);
  return pull == 0 ? 0 : within_box(box, pull / (square + box.softness));
}

/* The share of its cost that a logistic row should have: s = 1 / (1 + exp(m)), where the margin m that it will then
 * have is margin + reach (s - share). Newton's method finds m, kept within a bracket. */
static double logistic_best(double share, double margin, double reach) {
  double low = margin - reach * share, high = low + reach, m = margin, best = share;
  for (int step = 0; step < MOST_MARGIN_STEPS; step++) {
    best = 1 / (1 + exp(m));
    double variance = best * (1 - best), excess = m - margin - reach * (best - share);
    double correction = excess / (1 + reach * variance);
    if (fabs(correction) < MARGIN_ACCURACY) return best + variance * correction;
    *(excess > 0 ? &high : &low) = m;
    m = m - correction > low && m - correction < high ? m - correction : (low + high) / 2;
  }
  return best;
}

PORTABLE row_finding examine(const dual_state *dual, const dual_row *row, double coefficient, double score) {
  row_finding found = {.loss = row_loss(dual->loss, score, row->y, dual->parameter, row->cost).value};
  found.gap = found.loss + coefficient * score - row->worth;
  if (dual->loss == TREADLE_LOSS_LOGISTIC) return found;
  found.violation = box_violation(dual_box_of(dual->loss, row->y, dual->parameter, row->cost), coefficient, score);
  found.rests = found.violation < -dual->slack;
  return found;
}

PORTABLE double best_coefficient(const dual_state *dual, const dual_row *row, double coefficient, double score) {
  if (dual->loss != TREADLE_LOSS_LOGISTIC)
    return box_best(dual_box_of(dual->loss, row->y, dual->parameter, row->cost), coefficient, score, row->square);
  double whole = row->y * row->cost;
  return whole * logistic_best(coefficient / whole, row->y * score, row->cost * row->square);
}

PORTABLE double score_of(const dual_state *dual, int64_t i, sparse_line shared) {
  return line_dot(shared, dual->weight) + dual->coefficient[i] * dual->row[i].lone_square + dual->bias.value;
}

row_finding score_row_visit(dual_state *dual, int64_t i) {
  dual_row *row = &dual->row[i];
  sparse_line line = shared_entries(dual, row);
  double coefficient = dual->coefficient[i], score = score_of(dual, i, line);
  row_finding found = examine(dual, row, coefficient, score);
  dual->run->work += line_work(line);
  if (found.violation < 0) return found;

  double best = best_coefficient(dual, row, coefficient, score), step = best - coefficient;
  double worth = row_worth(dual->loss, best, row->y, dual->parameter, row->cost);
  found.gain = worth - row->worth - step * (score + step * row->square / 2);
  line_add(line, step, dual->weight, 1);
  dual->bias.value += step * dual->bias.square;
  dual->coefficient[i] = best;
  row->worth = worth;
  return found;
}

row_finding score_row_assess(dual_state *dual, int64_t i) {
  const dual_row *row = &dual->row[i];
  return examine(dual, row, dual->coefficient[i], score_of(dual, i, exact_shared_entries(dual, row)));
}

double score_row_coast(dual_state *dual, int64_t i, double momentum) {
  dual_row *row = &dual->row[i];
  dual_box box = dual_box_of(dual->loss, row->y, dual->parameter, row->cost);
  double coefficient = dual->coefficient[i], before = row->worth;
  double ahead = within_box(box, coefficient + momentum * (coefficient - dual->previous[i]));
  dual->previous[i] = coefficient;
  row->worth = row_worth(dual->loss, ahead, row->y, dual->parameter, row->cost);
  return row->worth - before - move_coefficient(dual, i, 0, ahead);
}
