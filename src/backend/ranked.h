/* The risks that depend on the order of all the scores: ROC area, pairwise ranking and F-beta. With l rows, cost C and
 * scores f, each is scaled like a sum over the rows:
 *
 *   ROC area   C l (the mean, over pairs of a positive i and a negative j, of max(0, 1 - f_i + f_j))
 *   ranking    C l (the mean of the same, over all pairs within a group in which i has the greater label)
 *   F-beta     C (the greatest, over labellings u of +1 and -1, of l (1 - F_beta(y, u)) + sum (u_i - y_i) f_i / 2) */
#ifndef TREADLE_BACKEND_RANKED_H
#define TREADLE_BACKEND_RANKED_H

#include "backend/backend.h"

/* The arrays are the host's, and are not kept. */
typedef struct {
  treadle_loss loss;
  double cost, beta;
  int64_t rows;
  const double *label;  /* of two values for ROC area and F-beta, where the greater is the positive class */
  const int64_t *group; /* for ranking, in any order; NULL if all rows are one group */
} ranked_task;

typedef struct ranked_risk ranked_risk;

/* The risk at the scores `score + length * change`. */
typedef struct {
  vectors score, slope; /* one column of doubles each */
  vectors change;       /* of either type */
  double length;
  /* Unless this is set, scores that differ by about 1e-4 of their spread may be taken in the wrong order. The tangent
   * is then still a true one, below the risk everywhere, but the value may be too low: by up to about 1e-6 of itself
   * on ordinary scores, and by more if a large share of the pairs lie that close to the margin. */
  bool exact;
  sweep_sums *sums; /* in the back end's memory: as from sweep_tangent() */
} ranked_tangent;

/* Fails with TREADLE_ERROR_INPUT if there is no pair to order. After a failure too, destroy the risk. */
treadle_status ranked_risk_create(backend *owner, const ranked_task *task, ranked_risk **risk);
void ranked_risk_destroy(ranked_risk *risk);

/* Sets each row's slope, and the sums. It may return before it has finished.
 * If a score is not finite, neither is the value. */
treadle_status ranked_risk_tangent(ranked_risk *risk, const ranked_tangent *at);

#endif
