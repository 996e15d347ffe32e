/* Sweeps with the user's loss: each of their three parts in turn, over a block of rows that stays in the cache. */

PORTABLE void place_scores(sweep_kind kind, number_type type, const sweep_column *column, int64_t first, int count,
                           double shift, loss_block *block) {
#pragma omp simd
  for (int i = 0; i < count; i++) {
    block->score[i] = sweep_score(kind, type, column, first + i) + shift;
    block->y[i] = sweep_y(column, first + i);
  }
}

PORTABLE sweep_sums take_losses(sweep_kind kind, number_type type, const sweep_column *column, int64_t first, int count,
                                const loss_block *block) {
  double first_sum = 0, second_sum = 0, third_sum = 0;
#pragma omp simd reduction(+ : first_sum, second_sum, third_sum)
  for (int i = 0; i < count; i++) {
    const double score = sweep_score(kind, type, column, first + i);
    const sweep_sums term =
        kind == SWEEP_BLUNT_TANGENT
            ? sweep_take_blunt(column, first + i, score, loss_block_point(block, TO_SLOPE, i),
                               loss_block_point(block + 1, TO_SLOPE, i))
            : sweep_take_loss(kind, type, column, first + i, score, loss_block_point(block, sweep_depth(kind), i));
    first_sum += term.first;
    second_sum += term.second;
    third_sum += term.third;
  }
  return terms(first_sum, second_sum, third_sum);
}

typedef struct {
  const struct own_loss *own;
  int thread;
  int64_t first, last;
} own_range;

PORTABLE bool sweep_own_loop(sweep_kind kind, number_type type, const sweep_column *column, own_range range,
                             sweep_sums *sums) {
  _Alignas(VECTOR_BYTES) loss_block block[2]; /* a blunt tangent looks to both sides */
  const int sides = kind == SWEEP_BLUNT_TANGENT ? 2 : 1;
  sweep_sums total = {0};
  for (int64_t first = range.first; first < range.last; first += LOSS_BLOCK_ROWS) {
    int count = (int)least(LOSS_BLOCK_ROWS, range.last - first);
    for (int side = 0; side < sides; side++) {
      place_scores(kind, type, column, first, count, (2 * side + 1 - sides) * column->blur, &block[side]);
      if (!own_loss_evaluate(range.own, range.thread, sweep_depth(kind), count, &block[side])) return false;
    }
    total = sums_add(total, take_losses(kind, type, column, first, count, block));
  }
  *sums = total;
  return true;
}

PORTABLE bool sweep_own_with_kind(sweep_kind kind, number_type type, const sweep_column *column, own_range range,
                                  sweep_sums *sums) {
  if (kind == SWEEP_LOSS) return sweep_own_loop(SWEEP_LOSS, type, column, range, sums);
  if (kind == SWEEP_ALONG_LINE) return sweep_own_loop(SWEEP_ALONG_LINE, type, column, range, sums);
  if (kind == SWEEP_BLUNT_TANGENT) return sweep_own_loop(SWEEP_BLUNT_TANGENT, type, column, range, sums);
  return sweep_own_loop(SWEEP_TANGENT, type, column, range, sums);
}

static bool sweep_own_range(const sweep *job, int column, int64_t first, int64_t last, int thread, sweep_sums *sums) {
  const sweep_column view = sweep_column_of(job, column);
  const own_range range = {job->own, thread, first, last};
  if (job->vector.step.type == FLOAT64) return sweep_own_with_kind(job->kind, FLOAT64, &view, range, sums);
  return sweep_own_with_kind(job->kind, FLOAT32, &view, range, sums);
}
