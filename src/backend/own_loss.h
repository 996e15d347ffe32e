/* The user's loss as the back ends see it. train/own_loss.h makes one. */
#ifndef TREADLE_BACKEND_OWN_LOSS_H
#define TREADLE_BACKEND_OWN_LOSS_H

#include "backend/backend.h"
#include "formula/formula.h"

enum { SCORE_VARIABLE, LABEL_VARIABLE, LOSS_VARIABLES };

/* How many of value, slope and curvature are wanted. */
typedef enum { TO_SLOPE, TO_CURVATURE, LOSS_DEPTHS } loss_depth;

/* The rows that visit the host at once, when a GPU's sweep needs a callback: enough for several threads to copy. */
enum { STAGED_ROWS = 1 << 18, STAGED_VECTORS = 6 };

struct own_loss {
  int threads; /* that may evaluate it at once: 1 for a callback */

  formula *value, *slope; /* NULL for a callback */
  formula *joined[LOSS_DEPTHS];
  formula_evaluator *(*evaluators)[LOSS_DEPTHS]; /* of the joined formulas, for each thread */

  treadle_loss_function *callback;
  void *callback_data;
  double (*staging)[STAGED_ROWS]; /* STAGED_VECTORS of them, for sweep_on_host() */
};

enum { LOSS_BLOCK_ROWS = 512 }; /* 20 KB, which stay in the first cache */

typedef struct {
  double score[LOSS_BLOCK_ROWS], y[LOSS_BLOCK_ROWS];
  double value[LOSS_BLOCK_ROWS], slope[LOSS_BLOCK_ROWS], curvature[LOSS_BLOCK_ROWS];
} loss_block;

/* Completes the first `count` rows of a block from their scores and y, on the host. False if the callback cancels. */
bool own_loss_evaluate(const struct own_loss *own, int thread, loss_depth depth, int count, loss_block *block);

/* The status and the message for that. */
treadle_status own_loss_cancelled(treadle_context *context);

/* Runs a sweep with a callback, whose vectors are in another back end's memory. */
treadle_status sweep_on_host(backend *device, const sweep *job);

PORTABLE loss_point loss_block_point(const loss_block *block, loss_depth depth, int64_t i) {
  return guarded_loss(block->value[i], block->slope[i], depth == TO_CURVATURE ? block->curvature[i] : 0);
}

PORTABLE bool sweep_has_own_loss(const sweep *job) { return job->own && sweep_has_loss(job->kind); }
PORTABLE loss_depth sweep_depth(sweep_kind kind) { return sweep_is_tangent(kind) ? TO_SLOPE : TO_CURVATURE; }

#endif
