/* Turns a sweep's kind, loss and precision into constants, so that each combination gets a tight loop of its own.
 * A back end includes this after defining that loop:
 *
 *   SWEEP_FUNCTION sweep_sums sweep_loop(kind, loss, type, const sweep_column *column, int64_t first, int64_t last) */

#define LOSS_CASE(name, ...)                                                                                           \
  case TREADLE_LOSS_##name: return sweep_loop(kind, TREADLE_LOSS_##name, type, column, first, last);

/* No smooth loss is ever blunted. */
SWEEP_FUNCTION sweep_sums sweep_with_loss(sweep_kind kind, treadle_loss loss, number_type type,
                                          const sweep_column *column, int64_t first, int64_t last) {
  if (kind != SWEEP_BLUNT_TANGENT) {
    switch (loss) {
      SMOOTH_LOSSES(LOSS_CASE)
    default: break;
    }
  }
  switch (loss) {
    KINKED_LOSSES(LOSS_CASE)
  default: return terms(NAN, NAN, NAN);
  }
}

#undef LOSS_CASE

/* clang-format off */
#define WITH_LOSS(name)    case SWEEP_##name: return sweep_with_loss(SWEEP_##name, loss, type, column, first, last);
#define WITHOUT_LOSS(name) case SWEEP_##name: return sweep_loop(SWEEP_##name, loss, type, column, first, last);
/* clang-format on */

SWEEP_FUNCTION sweep_sums sweep_with_kind(sweep_kind kind, treadle_loss loss, number_type type,
                                          const sweep_column *column, int64_t first, int64_t last) {
  switch (kind) {
    SWEEPS_OF_ONE_LOSS(WITH_LOSS)
    SWEEPS_OF_CLASSES(WITHOUT_LOSS)
    SWEEPS_OF_SCORES(WITHOUT_LOSS)
    SWEEPS_OF_WEIGHTS(WITHOUT_LOSS)
  }
  return terms(0, 0, 0);
}

#undef WITH_LOSS
#undef WITHOUT_LOSS

SWEEP_FUNCTION sweep_sums sweep_dispatch(const sweep *job, int column, int64_t first, int64_t last) {
  sweep_column view = sweep_column_of(job, column);
  bool has_no_floats = job->vector.step.type == FLOAT64 || job->kind == SWEEP_ALONG_LINE;
  if (has_no_floats) return sweep_with_kind(job->kind, job->loss, FLOAT64, &view, first, last);
  return sweep_with_kind(job->kind, job->loss, FLOAT32, &view, first, last);
}
