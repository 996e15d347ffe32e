/* Turns a sweep's kind, loss and precision into constants, so that each combination gets a tight loop of its own.
 * A back end includes this after defining that loop, and SWEEP_APART, which marks the functions that hold one. On the
 * CPU they must not be inlined: GCC gives up vectorising in a function that holds them all.
 *
 *   SWEEP_FUNCTION sweep_sums sweep_loop(kind, loss, type, const sweep_column *column, int64_t first, int64_t last) */

typedef struct {
  const sweep *task;
  int column;
  int64_t first, last;
} sweep_stretch;

SWEEP_FUNCTION sweep_sums sweep_typed(sweep_kind kind, treadle_loss loss, sweep_stretch s) {
  if (kind == SWEEP_BLUNT_TANGENT && !loss_has_kink(loss)) return terms(NAN, NAN, NAN); /* never asked for */
  const sweep_column view = sweep_column_of(s.task, s.column);
  if (kind == SWEEP_ALONG_LINE || s.task->vector.step.type == FLOAT64)
    return sweep_loop(kind, loss, FLOAT64, &view, s.first, s.last);
  return sweep_loop(kind, loss, FLOAT32, &view, s.first, s.last);
}

/* clang-format off */
#define DEFINE_LOOP(kind, loss) \
  SWEEP_APART sweep_sums loop_##kind##_##loss(sweep_stretch s) { return sweep_typed(SWEEP_##kind, TREADLE_LOSS_##loss, s); }
#define CALL_LOOP(kind, loss) case SWEEP_##kind: return loop_##kind##_##loss(s);

#define EACH_KIND(DO, loss) DO(LOSS, loss) DO(ALONG_LINE, loss) DO(TANGENT, loss) DO(BLUNT_TANGENT, loss)
#define DEFINE_WITH(loss, ...) EACH_KIND(DEFINE_LOOP, loss)
#define CALL_WITH(loss, ...) case TREADLE_LOSS_##loss: switch (s.task->kind) { EACH_KIND(CALL_LOOP, loss) default: break; } break;
#define DEFINE_WITHOUT(kind) DEFINE_LOOP(kind, OF_SOLVER)
#define CALL_WITHOUT(kind) CALL_LOOP(kind, OF_SOLVER)

SMOOTH_LOSSES(DEFINE_WITH) KINKED_LOSSES(DEFINE_WITH)
SWEEPS_OF_CLASSES(DEFINE_WITHOUT) SWEEPS_OF_SCORES(DEFINE_WITHOUT) SWEEPS_OF_WEIGHTS(DEFINE_WITHOUT)

SWEEP_FUNCTION sweep_sums sweep_dispatch(const sweep *task, int column, int64_t first, int64_t last) {
  const sweep_stretch s = {task, column, first, last};
  switch (task->kind) {
    SWEEPS_OF_CLASSES(CALL_WITHOUT) SWEEPS_OF_SCORES(CALL_WITHOUT) SWEEPS_OF_WEIGHTS(CALL_WITHOUT)
    default: break;
  }
  switch (task->loss) {
    SMOOTH_LOSSES(CALL_WITH) KINKED_LOSSES(CALL_WITH)
    default: break;
  }
  return terms(NAN, NAN, NAN);
}
/* clang-format on */
