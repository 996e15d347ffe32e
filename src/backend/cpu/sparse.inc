/* Sparse products in the type `real`.
 *
 * Bound by memory: an index of 2 or 4 bytes and a value (none when all are 1) for each entry, and one access to the
 * short vector. Several columns are packed side by side there, so that one access and one vector instruction serve all:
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
  product_blend blend;     /* of what is gathered */
  bool squared;
  bool skips_zeros; /* which is right only if no value or gathered sum is infinite or NaN */
} line_pass;

PORTABLE real TYPED(entry_value)(const sparse_lines *lines, int64_t k, value_kind take) {
  if (take == TAKE_ONE) return 1;
  real value;
  if (REAL_TYPE == FLOAT32)
    value = lines->high[k];
  else if (take == TAKE_WHOLE || (take == TAKE_SQUARE && lines->whole))
    value = (real)lines->whole[k];
  else
    value = (real)value_join(lines->high[k], lines->low[k], lines->raw);
  return take == TAKE_SQUARE ? value * value : value;
}

/* Misses in the short vector hide the streams of entries from the processor's own prefetcher. */
PORTABLE void TYPED(prefetch_entries)(const sparse_lines *lines, int64_t k, loop_form form) {
  k += ENTRY_LOOKAHEAD;
  __builtin_prefetch(form.narrow ? (const void *)(lines->narrow_index + k) : lines->index + k);
  if (form.take == TAKE_WHOLE) __builtin_prefetch(lines->whole + k);
  if (form.take == TAKE_VALUE) __builtin_prefetch(lines->high + k);
  if (form.take == TAKE_VALUE && REAL_TYPE == FLOAT64) __builtin_prefetch(lines->low + k);
}

PORTABLE void TYPED(gather_line)(const line_pass *pass, int64_t line, loop_form form, real *restrict sum) {
  const sparse_lines *lines = &pass->lines;
  int64_t k = lines->start[line], end = lines->start[line + 1];
  for (int c = 0; c < form.width; c++) sum[c] = 0;
  if (form.width == 1) { /* four sums hide the adder's latency; gather instructions are no faster than these loads */
    real part[4] = {0};
#pragma GCC unroll 1
    for (; k + ENTRY_STEP <= end; k += ENTRY_STEP) {
      TYPED(prefetch_entries)(lines, k, form);
      for (int i = 0; i < ENTRY_STEP; i++)
        part[i % 4] += TYPED(entry_value)(lines, k + i, form.take) * pass->packed[lines_index(lines, k + i, form)];
    }
    sum[0] = (part[0] + part[1]) + (part[2] + part[3]);
  }
  for (; k < end; k++) {
    const real value = TYPED(entry_value)(lines, k, form.take);
    const real *from = pass->packed + lines_index(lines, k, form) * form.width;
#pragma omp simd
    for (int c = 0; c < form.width; c++) sum[c] += value * from[c];
  }
}

/* An index may come twice, so each sum is stored before the next is loaded. */
PORTABLE void TYPED(scatter_line)(const line_pass *pass, int64_t line, loop_form form, const real *restrict multiple) {
  const sparse_lines *lines = &pass->lines;
  int64_t k = lines->start[line], end = lines->start[line + 1];
  if (form.width == 1) {
#pragma GCC unroll 1
    for (; k + ENTRY_STEP <= end; k += ENTRY_STEP) {
      TYPED(prefetch_entries)(lines, k, form);
      for (int i = 0; i < ENTRY_STEP; i++)
        pass->copy[lines_index(lines, k + i, form)] += TYPED(entry_value)(lines, k + i, form.take) * multiple[0];
    }
  }
  for (; k < end; k++) {
    real value = TYPED(entry_value)(lines, k, form.take), *to = pass->copy + lines_index(lines, k, form) * form.width;
#pragma omp simd
    for (int c = 0; c < form.width; c++) to[c] += value * multiple[c];
  }
}

PORTABLE void TYPED(pass_lines)(const line_pass *pass, pass_kind kind, loop_form form, int64_t first, int64_t last) {
  int count = form.width == 1 ? 1 : pass->count;
  bool blends = pass->blend.times != 1 || pass->blend.kept != 0;
  real number[MOST_WIDTH] = {0}, sum[MOST_WIDTH];
  for (int64_t line = first; line < last; line++) {
    if (kind == PASS_GATHER) {
      TYPED(gather_line)(pass, line, form, sum);
      for (int c = 0; !blends && c < count; c++) pass->along[c][line] = sum[c];
      for (int c = 0; blends && c < count; c++) put_blended(pass->blend, pass->along[c], line, REAL_TYPE, sum[c]);
      continue;
    }
    bool matters = !pass->skips_zeros; /* under a hinge, most rows have no slope and no curvature */
    for (int c = 0; c < count; c++) matters |= (number[c] = pass->along[c][line]) != 0;
    if (!matters) continue;
    if (kind == PASS_SCATTER_SCALED) TYPED(gather_line)(pass, line, form, sum);
    for (int c = 0; c < form.width; c++) sum[c] = kind == PASS_SCATTER_SCALED ? sum[c] * number[c] : number[c];
    TYPED(scatter_line)(pass, line, form, sum);
  }
}

PORTABLE void TYPED(pass_with_take)(const line_pass *pass, pass_kind kind, int width, value_kind take, int64_t first,
                                    int64_t last) {
  if (pass->lines.narrow_index)
    TYPED(pass_lines)(pass, kind, (loop_form){width, take, true}, first, last);
  else
    TYPED(pass_lines)(pass, kind, (loop_form){width, take, false}, first, last);
}

PORTABLE void TYPED(pass_with_width)(const line_pass *pass, pass_kind kind, int width, int64_t first, int64_t last) {
  if (!pass->lines.high && !pass->lines.whole)
    TYPED(pass_with_take)(pass, kind, width, TAKE_ONE, first, last);
  else if (pass->squared)
    TYPED(pass_with_take)(pass, kind, width, TAKE_SQUARE, first, last);
  else if (REAL_TYPE == FLOAT64 && pass->lines.whole)
    TYPED(pass_with_take)(pass, kind, width, TAKE_WHOLE, first, last);
  else
    TYPED(pass_with_take)(pass, kind, width, TAKE_VALUE, first, last);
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

/* Adds the threads' copies. With `scale`, the sums are multiplied by it and stay packed; otherwise they are output. */
static void TYPED(add_copies)(const short_side *side, const vectors *scale, const product *job) {
  enum { STRETCH = 256 }; /* indices summed at a time, which stay in the first cache until they are unpacked */
  int width = side->width;
  product_blend blend = blend_of(job);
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
      real *column = (real *)vectors_column(scale ? *scale : job->out, side->columns->member[c]) + first;
      for (int64_t i = 0; scale && i < count; i++) sum[i * width + c] *= column[i];
      for (int64_t i = 0; !scale && i < count; i++) put_blended(blend, column, i, REAL_TYPE, sum[i * width + c]);
    }
  }
}

static line_pass TYPED(pass_along)(const cpu_matrix *x, const product *job, const short_side *side, vectors along,
                                   const real *packed) {
  line_pass pass = {.lines = x->lines,
                    .count = job->columns.count,
                    .packed = packed,
                    .copy = side->copies + omp_get_thread_num() * side->copy_stride,
                    .blend = blend_of(job),
                    .squared = job->kind == PRODUCT_DIAGONAL,
                    .skips_zeros = x->source.data != NULL};
  for (int c = 0; c < pass.count; c++) pass.along[c] = vectors_column(along, job->columns.member[c]);
  return pass;
}

static void TYPED(multiply_in_team)(const cpu_matrix *x, const product *job, const short_side *side) {
  bool reads_short_side = product_reads_weights(job) == x->by_rows;
  const real *packed = side->width == 1 ? vectors_column(job->in, job->columns.member[0]) : side->packed;
  if (reads_short_side && side->width > 1) TYPED(pack)(side, job->in);

  if (job->kind == PRODUCT_NORMAL && x->by_rows) {
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->middle, packed), PASS_SCATTER_SCALED);
    TYPED(add_copies)(side, NULL, job);
  } else if (job->kind == PRODUCT_NORMAL) {
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->in, NULL), PASS_SCATTER);
    TYPED(add_copies)(side, &job->middle, job);
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->out, side->copies), PASS_GATHER);
  } else if (reads_short_side) {
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->out, packed), PASS_GATHER);
  } else {
    TYPED(pass_share)(TYPED(pass_along)(x, job, side, job->in, NULL), PASS_SCATTER);
    TYPED(add_copies)(side, NULL, job);
  }
}

static bool TYPED(multiply_sparse)(cpu_matrix *x, const product *job, int threads) {
  int width = packed_width(job->columns.count);
  int64_t work = x->lines.start[x->lines.count] + x->lines.count;
  int64_t stride = round_up(x->lines.across * width, VECTOR_PITCH);
  bool scatters = job->kind == PRODUCT_NORMAL || product_reads_weights(job) != x->by_rows;
  /* A thread must have more entries to scatter than its copy has numbers to clear and add. */
  threads = threads_for(threads, work, greatest(PRODUCT_GRAIN / width, scatters ? x->lines.across : 0));
  real *scratch = cpu_scratch(x, (size_t)((scatters ? threads + 1 : 1) * stride) * sizeof(real));
  if (!scratch) return false;
  short_side side = {&job->columns, width, x->lines.across, scratch, scratch + stride, scatters ? stride : 0};
#pragma omp parallel num_threads(threads)
  TYPED(multiply_in_team)(x, job, &side);
  return true;
}
