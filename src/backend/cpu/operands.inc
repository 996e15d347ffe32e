/* The loop of sweep_operands.h. Bound by memory, at 4 to 24 bytes an element; in the cache, a sum of doubles is bound
 * by its seven additions an element. */

/* Enough sums side by side to hide the latency of an addition. */
enum { OPERAND_LANES = 4 * VECTOR_BYTES / sizeof(double) };

PORTABLE double operand_at(sweep_kind kind, number_type type, const sweep_operands *own, double factor, int64_t i) {
  return operand_element(kind, factor, get(own->x, i, type), get(own->y, i, type));
}

PORTABLE sweep_sums operand_sum(sweep_kind kind, number_type type, const sweep_operands *own, double factor,
                                int64_t first, int64_t last) {
  double rounded[OPERAND_LANES] = {0}, lost[OPERAND_LANES] = {0};
  int64_t i = first;
  for (; i + OPERAND_LANES <= last; i += OPERAND_LANES) {
#pragma omp simd
    for (int lane = 0; lane < OPERAND_LANES; lane++) {
      const compensated sum =
          operand_add(type, rounded[lane], lost[lane], operand_at(kind, type, own, factor, i + lane));
      rounded[lane] = sum.rounded, lost[lane] = sum.lost;
    }
  }
  compensated total = {0, 0};
  for (int lane = 0; i > first && lane < OPERAND_LANES; lane++)
    total = compensated_join(total, (compensated){rounded[lane], lost[lane]});
  for (; i < last; i++) compensated_add(&total, operand_at(kind, type, own, factor, i));
  return terms(total.rounded, total.lost, 0);
}

PORTABLE sweep_sums operand_loop(sweep_kind kind, number_type type, const sweep_operands *own, double factor,
                                 int64_t first, int64_t last) {
  if (sweep_is_compensated(kind)) return operand_sum(kind, type, own, factor, first, last);
#pragma omp simd
  for (int64_t i = first; i < last; i++) put(own->out, i, type, operand_at(kind, type, own, factor, i));
  return terms(0, 0, 0);
}
