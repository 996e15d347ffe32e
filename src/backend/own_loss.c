#include "backend/own_loss.h"

#include "base/error.h"

#include <string.h>

bool own_loss_evaluate(const struct own_loss *own, int thread, loss_depth depth, int count, loss_block *block) {
  if (own->callback) {
    if (depth == TO_CURVATURE) memset(block->curvature, 0, sizeof block->curvature);
    return own->callback(own->callback_data, count, block->score, block->y, block->value, block->slope);
  }
  const double *variables[] = {[SCORE_VARIABLE] = block->score, [LABEL_VARIABLE] = block->y};
  double *results[] = {block->value, block->slope, block->curvature};
  formula_evaluate_all(own->evaluators[thread][depth], variables, count, results);
  return true;
}

treadle_status own_loss_cancelled(treadle_context *context) {
  return FAIL(context, TREADLE_CANCELLED, "cancelled by the loss's callback");
}
