/* Turns a sweep's kind, loss and precision into constants, so that each combination gets a tight loop of its own.
 * A back end includes this after defining that loop:
 *
 *   SWEEP_FUNCTION sweep_sums sweep_loop(kind, loss, type, const sweep_column *column, int64_t first, int64_t last) */

#define LOSS_CASE(name, ...)                                                                                           \
  case TREADLE_LOSS_##name: return sweep_loop(kind, TREADLE_LOSS_##name, type, column, first, last);

/* Only the pairs that the solvers use are compiled. */
SWEEP_FUNCTION sweep_sums sweep_with_loss(sweep_kind kind, treadle_loss loss, number_type type,
                                          const sweep_column *column, int64_t first, int64_t last) {
  if (kind != SWEEP_BLUNT_TANGENT) {
    switch (loss) {
      SMOOTH_LOSSES(LOSS_CASE)
    default: break;
    }
  }
  if (sweep_is_tangent(kind)) {
    switch (loss) {
      KINKED_LOSSES(LOSS_CASE)
    default: break;
    }
  }
  return terms(NAN, NAN, NAN);
}

#undef LOSS_CASE

SWEEP_FUNCTION sweep_sums sweep_with_kind(sweep_kind kind, treadle_loss loss, number_type type,
                                          const sweep_column *column, int64_t first, int64_t last) {
  switch (kind) {
  case SWEEP_LOSS: return sweep_with_loss(SWEEP_LOSS, loss, type, column, first, last);
  case SWEEP_ALONG_LINE: return sweep_with_loss(SWEEP_ALONG_LINE, loss, type, column, first, last);
  case SWEEP_TANGENT: return sweep_with_loss(SWEEP_TANGENT, loss, type, column, first, last);
  case SWEEP_BLUNT_TANGENT: return sweep_with_loss(SWEEP_BLUNT_TANGENT, loss, type, column, first, last);
  case SWEEP_CLASS_TANGENT: return sweep_loop(SWEEP_CLASS_TANGENT, loss, type, column, first, last);
  case SWEEP_ADVANCE_SCORES: return sweep_loop(SWEEP_ADVANCE_SCORES, loss, type, column, first, last);
  case SWEEP_ADVANCE_WEIGHTS: return sweep_loop(SWEEP_ADVANCE_WEIGHTS, loss, type, column, first, last);
  case SWEEP_PENALTY: return sweep_loop(SWEEP_PENALTY, loss, type, column, first, last);
  case SWEEP_MOVE_SCORES: return sweep_loop(SWEEP_MOVE_SCORES, loss, type, column, first, last);
  case SWEEP_GRADIENT: return sweep_loop(SWEEP_GRADIENT, loss, type, column, first, last);
  case SWEEP_CG_START: return sweep_loop(SWEEP_CG_START, loss, type, column, first, last);
  case SWEEP_CG_CURVATURE: return sweep_loop(SWEEP_CG_CURVATURE, loss, type, column, first, last);
  case SWEEP_CG_UPDATE: return sweep_loop(SWEEP_CG_UPDATE, loss, type, column, first, last);
  case SWEEP_CG_DIRECTION: return sweep_loop(SWEEP_CG_DIRECTION, loss, type, column, first, last);
  case SWEEP_TRIAL: return sweep_loop(SWEEP_TRIAL, loss, type, column, first, last);
  case SWEEP_MOVE_WEIGHTS: return sweep_loop(SWEEP_MOVE_WEIGHTS, loss, type, column, first, last);
  }
  return terms(0, 0, 0);
}

SWEEP_FUNCTION sweep_sums sweep_dispatch(const sweep *job, int column, int64_t first, int64_t last) {
  sweep_column view = sweep_column_of(job, column);
  if (job->vector.step.type == FLOAT64) return sweep_with_kind(job->kind, job->loss, FLOAT64, &view, first, last);
  return sweep_with_kind(job->kind, job->loss, FLOAT32, &view, first, last);
}
