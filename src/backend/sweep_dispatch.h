/* Gives each kind of sweep, with each loss, a function or a kernel of its own. In one that held them all, GCC would not
 * vectorise the loops, and a GPU would run short of registers. A back end includes this after defining:
 *
 *   SWEEP_FUNCTION sweep_sums sweep_loop(kind, loss, type, const sweep_column *column, int64_t first, int64_t last)
 *   SWEEP_FUNCTION sweep_sums operand_loop(kind, type, const sweep_operands *own, double factor, first, last)
 *   SWEEP_ENTRY(name, kind, loss)   which defines a function of the type `sweep_entry` that calls sweep_typed() */

SWEEP_FUNCTION sweep_sums sweep_typed(sweep_kind kind, treadle_loss loss, const sweep *task, int column, int64_t first,
                                      int64_t last) {
  if (sweep_is_of_operands(kind)) {
    const sweep_operands own = operands_at(kind, &task->operand, column);
    if (own.x.type == FLOAT64) return operand_loop(kind, FLOAT64, &own, task->factor[column], first, last);
    return operand_loop(kind, FLOAT32, &own, task->factor[column], first, last);
  }
  const sweep_column view = sweep_column_of(task, column);
  if (kind == SWEEP_ALONG_LINE || task->vector.step.type == FLOAT64)
    return sweep_loop(kind, loss, FLOAT64, &view, first, last);
  return sweep_loop(kind, loss, FLOAT32, &view, first, last);
}

/* clang-format off */
#define SMOOTH_KINDS(DO, loss) DO(LOSS, loss) DO(ALONG_LINE, loss) DO(TANGENT, loss)
#define KINKED_KINDS(DO, loss) SMOOTH_KINDS(DO, loss) DO(BLUNT_TANGENT, loss)
#define EVERY_ENTRY(SMOOTH, KINKED, PLAIN) \
  SMOOTH_LOSSES(SMOOTH) KINKED_LOSSES(KINKED) \
  SWEEPS_OF_CLASSES(PLAIN) SWEEPS_OF_SCORES(PLAIN) SWEEPS_OF_WEIGHTS(PLAIN) SWEEPS_OF_OPERANDS(PLAIN)

#define DEFINE(kind, loss)       SWEEP_ENTRY(sweep_##kind##_##loss, SWEEP_##kind, TREADLE_LOSS_##loss)
#define DEFINE_SMOOTH(loss, ...) SMOOTH_KINDS(DEFINE, loss)
#define DEFINE_KINKED(loss, ...) KINKED_KINDS(DEFINE, loss)
#define DEFINE_PLAIN(kind)       DEFINE(kind, OF_SOLVER)
EVERY_ENTRY(DEFINE_SMOOTH, DEFINE_KINKED, DEFINE_PLAIN)

#define LIST(kind, loss)       {SWEEP_##kind, TREADLE_LOSS_##loss, sweep_##kind##_##loss},
#define LIST_SMOOTH(loss, ...) SMOOTH_KINDS(LIST, loss)
#define LIST_KINKED(loss, ...) KINKED_KINDS(LIST, loss)
#define LIST_PLAIN(kind)       LIST(kind, OF_SOLVER)
static const struct {
  sweep_kind kind;
  treadle_loss loss;
  sweep_entry *entry;
} SWEEP_ENTRIES[] = {EVERY_ENTRY(LIST_SMOOTH, LIST_KINKED, LIST_PLAIN)};
/* clang-format on */

/* Every sweep that is asked for has one. */
static sweep_entry *sweep_entry_for(const sweep *task) {
  treadle_loss loss = sweep_has_loss(task->kind) ? task->loss : TREADLE_LOSS_OF_SOLVER;
  size_t i = 0;
  while (i + 1 < sizeof SWEEP_ENTRIES / sizeof *SWEEP_ENTRIES &&
         (SWEEP_ENTRIES[i].kind != task->kind || SWEEP_ENTRIES[i].loss != loss))
    i++;
  return SWEEP_ENTRIES[i].entry;
}
