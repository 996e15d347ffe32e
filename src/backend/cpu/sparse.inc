/* Sparse products in the type `real`.
 *
 * Bound by memory: 8 bytes an entry in float (12 in double, 4 when all values are 1), and one access to the short
 * vector. Several columns are packed side by side there, so that one access and one vector instruction serve all:
 *
 *   packed:  | index 0: column a b c d | index 1: column a b c d | ...                                           */

#define line_pass TYPED(line_pass)
#define short_side TYPED(short_side)

typedef struct {
  sparse_lines lines;
  int count;               /* of columns */
  real *along[MOST_WIDTH]; /* each column's number for each line */
  const real *packed;      /* gathered from */
  real *copy;              /* scattered into */
  bool squared;
} line_pass;

PORTABLE real TYPED(entry_value)(const sparse_lines *lines, int64_t k, value_kind take) {
  if (take == TAKE_ONE) return 1;
  real value = REAL_TYPE == FLOAT64 ? (real)value_join(lines->high[k], lines->low[k], lines->raw) : lines->high[k];
  return take == TAKE_SQUARE ? value * value : value;
}

PORTABLE void TYPED(gather_line)(const line_pass *pass, int64_t line, int width, value_kind take, real *restrict sum) {
  const sparse_lines *lines = &pass->lines;
  int64_t k = lines->start[line], end = lines->start[line + 1];
  for (int c = 0; c < width; c++) sum[c] = 0;
  if (width == 1) { /* four sums hide the adder's latency; gather instructions are no faster than these loads */
    real a = 0, b = 0, c = 0, d = 0;
    for (; k + 4 <= end; k += 4) {
      a += TYPED(entry_value)(lines, k, take) * pass->packed[lines->index[k]];
      b += TYPED(entry_value)(lines, k + 1, take) * pass->packed[lines->index[k + 1]];
      c += TYPED(entry_value)(lines, k + 2, take) * pass->packed[lines->index[k + 2]];
      d += TYPED(entry_value)(lines, k + 3, take) * pass->packed[lines->index[k + 3]];
    }
    sum[0] = (a + b) + (c + d);
  }
  for (; k < end; k++) {
    const real value = TYPED(entry_value)(lines, k, take), *from = pass->packed + (int64_t)lines->index[k] * width;
#pragma omp simd
    for (int c = 0; c < width; c++) sum[c] += value * from[c];
  }
}

PORTABLE void TYPED(scatter_line)(const line_pass *pass, int64_t line, int width, value_kind take,
                                  const real *restrict multiple) {
  const sparse_lines *lines = &pass->lines;
  int64_t k = lines->start[line], end = lines->start[line + 1];
  for (; width == 1 && k + 4 <= end; k += 4) { /* a line's indices differ, so four loads may go before their stores */
    real sum[4];
    for (int i = 0; i < 4; i++)
      sum[i] = pass->copy[lines->index[k + i]] + TYPED(entry_value)(lines, k + i, take) * multiple[0];
    for (int i = 0; i < 4; i++) pass->copy[lines->index[k + i]] = sum[i];
  }
  for (; k < end; k++) {
    real value = TYPED(entry_value)(lines, k, take), *to = pass->copy + (int64_t)lines->index[k] * width;
#pragma omp simd
    for (int c = 0; c < width; c++) to[c] += value * multiple[c];
  }
}

PORTABLE void TYPED(pass_lines)(const line_pass *pass, pass_kind kind, int width, value_kind take, int64_t first,
                                int64_t last) {
  int count = width == 1 ? 1 : pass->count;
  real number[MOST_WIDTH] = {0}, sum[MOST_WIDTH];
  for (int64_t line = first; line < last; line++) {
    if (kind == PASS_GATHER) {
      TYPED(gather_line)(pass, line, width, take, sum);
      for (int c = 0; c < count; c++) pass->along[c][line] = sum[c];
      continue;
    }
    bool matters = false; /* under a hinge, most rows have no slope and no curvature */
    for (int c = 0; c < count; c++) matters |= (number[c] = pass->along[c][line]) != 0;
    if (!matters) continue;
    if (kind == PASS_SCATTER_SCALED) TYPED(gather_line)(pass, line, width, take, sum);
    for (int c = 0; c < width; c++) sum[c] = kind == PASS_SCATTER_SCALED ? sum[c] * number[c] : number[c];
    TYPED(scatter_line)(pass, line, width, take, sum);
  }
}

PORTABLE void TYPED(pass_with_width)(const line_pass *pass, pass_kind kind, int width, int64_t first, int64_t last) {
  if (!pass->lines.high)
    TYPED(pass_lines)(pass, kind, width, TAKE_ONE, first, last);
  else if (pass->squared)
    TYPED(pass_lines)(pass, kind, width, TAKE_SQUARE, first, last);
  else
    TYPED(pass_lines)(pass, kind, width, TAKE_VALUE, first, last);
}

/* This thread's share of a pass. */
static void TYPED(pass_share)(line_pass pass, pass_kind kind) {
  int64_t first = lines_share_start(&pass.lines, omp_get_thread_num(), omp_get_num_threads());
  int64_t last = lines_share_start(&pass.lines, omp_get_thread_num() + 1, omp_get_num_threads());
  int width = packed_width(pass.count);
  if (kind != PASS_GATHER) memset(pass.copy, 0, (size_t)(pass.lines.across * width) * sizeof(real));
  switch (width) {
  case 1: TYPED(pass_with_width)(&pass, kind, 1, first, last); break;
  case 4: TYPED(pass_with_width)(&pass, kind, 4, first, last); break;
  case 8: TYPED(pass_with_width)(&pass, kind, 8, first, last); break;
  default: TYPED(pass_with_width)(&pass, kind, MOST_WIDTH, first, last); break;
  }
}

/* The short side's numbers, and the team that shares them. The functions below are called by all of its threads. */
typedef struct {
  const column_set *columns;
  int width;
  int64_t length;
  real *packed;
  real *copies; /* one for each thread */
  int64_t copy_stride;
} short_side;

static void TYPED(pack)(const short_side *side, vectors from) {
#pragma omp for
  for (int64_t i = 0; i < side->length; i++)
    for (int c = 0; c < side->width; c++)
      side->packed[i * side->width + c] =
          c < side->columns->count ? ((const real *)vectors_column(from, side->columns->member[c]))[i] : 0;
}

/* Adds the threads' copies. With `scale`, the sums are multiplied by it and stay packed; otherwise they go to `to`. */
static void TYPED(add_copies)(const short_side *side, const vectors *scale, vectors to) {
  enum { STRETCH = 256 }; /* indices summed at a time, which stay in the first cache until they are unpacked */
  int width = side->width;
#pragma omp barrier
#pragma omp for
  for (int64_t first = 0; first < side->length; first += STRETCH) {
    int64_t count = least(STRETCH, side->length - first);
    real *sum = side->copies + first * width;
    for (int thread = 1; thread < omp_get_num_threads(); thread++) {
#pragma omp simd
      for (int64_t i = 0; i < count * width; i++) sum[i] += sum[thread * side->copy_stride + i];
    }
    for (int c = 0; c < side->columns->count; c++) {
      real *column = (real *)vectors_column(scale ? *scale : to, side->columns->member[c]) + first;
      for (int64_t i = 0; scale && i < count; i++) sum[i * width + c] *= column[i];
      for (int64_t i = 0; !scale && i < count; i++) column[i] = sum[i * width + c];
    }
  }
}

static line_pass TYPED(pass_along)(const cpu_matrix *x, const product *job, const short_side *side, vectors along,
                                   const real *packed) {
  line_pass pass = {.lines = x->lines,
                    .count = job->columns.count,
                    .packed = packed,
                    .copy = side->copies + omp_get_thread_num() * side->copy_stride,
                    .squared = job->kind == PRODUCT_DIAGONAL};
  for (int c = 0; c < pass.count; c++) pass.along[c] = vectors_column(along, job->columns.member[c]);
  return pass;
}

static void TYPED(multiply_in_team)(const cpu_matrix *x, const product *job, const short_side *side) {
  bool reads_weights = job->kind == PRODUCT_PLAIN || job->kind == PRODUCT_NORMAL;
  bool reads_short_side = reads_weights == x->by_rows;
  const real *packed = side->width == 1 ? vectors_column(job->in, job->columns.member[0]) : side->packed;
  if (reads_short_side && side->width > 1) TYPED(pack)(side, job->in);

  if (job->kind == PRODUCT_NORMAL && x->by_rows) {
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->middle, packed), PASS_SCATTER_SCALED);
    TYPED(add_copies)(side, NULL, job->out);
  } else if (job->kind == PRODUCT_NORMAL) {
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->in, NULL), PASS_SCATTER);
    TYPED(add_copies)(side, &job->middle, job->out);
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->out, side->copies), PASS_GATHER);
  } else if (reads_short_side) {
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->out, packed), PASS_GATHER);
  } else {
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->in, NULL), PASS_SCATTER);
    TYPED(add_copies)(side, NULL, job->out);
  }
}

static bool TYPED(multiply_sparse)(cpu_matrix *x, const product *job, int threads) {
  int width = packed_width(job->columns.count);
  int64_t work = x->source.entries + x->lines.count, stride = round_up(x->lines.across * width, VECTOR_PITCH);
  /* A thread must have more entries to scatter than its copy has numbers to clear and add. */
  threads = threads_for(threads, work, greatest(PRODUCT_GRAIN / width, x->lines.across));
  real *scratch = cpu_scratch(x, (size_t)((threads + 1) * stride) * sizeof(real));
  if (!scratch) return false;
  short_side side = {&job->columns, width, x->lines.across, scratch, scratch + stride, stride};
#pragma omp parallel num_threads(threads)
  TYPED(multiply_in_team)(x, job, &side);
  return true;
}
