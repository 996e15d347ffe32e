/* Sparse products in the type `real`: how a team of threads makes each out of passes over the lines. */
#include "backend/cpu/sparse_passes.inc"

#define short_side TYPED(short_side)

/* The short side's numbers, and the team that shares them. The functions below are called by all of its threads. */
typedef struct {
  const column_set *columns;
  int width;
  int64_t length;
  const int32_t *source; /* where each number is in the product's vectors; NULL if in its own place */
  real *packed;
  real *copies; /* one for each thread */
  int64_t copy_stride;
} short_side;

PORTABLE int64_t TYPED(source_of)(const short_side *side, int64_t i) { return side->source ? side->source[i] : i; }

static void TYPED(pack)(const short_side *side, vectors from) {
#pragma omp for
  for (int64_t i = 0; i < side->length; i++) {
    int64_t source = TYPED(source_of)(side, i);
    for (int c = 0; c < side->width; c++)
      side->packed[i * side->width + c] =
          c < side->columns->count ? ((const real *)vectors_column(from, side->columns->member[c]))[source] : 0;
  }
}

/* Adds the threads' copies. With `scale`, the sums are multiplied by it and stay packed; otherwise they are output. */
static void TYPED(add_copies)(const short_side *side, const vectors *scale, const product *job) {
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
      real *column = vectors_column(scale ? *scale : job->out, side->columns->member[c]);
      for (int64_t i = 0; i < count; i++) {
        int64_t source = TYPED(source_of)(side, first + i);
        if (scale)
          sum[i * width + c] *= column[source];
        else if (job->blend)
          put_blended(*job->blend, column, source, REAL_TYPE, sum[i * width + c]);
        else
          column[source] = sum[i * width + c];
      }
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
  bool packs = side->width > 1 || side->source;
  const real *packed = packs ? side->packed : vectors_column(job->in, job->columns.member[0]);
  if (reads_short_side && packs) TYPED(pack)(side, job->in);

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
  short_side side = {&job->columns,        width, x->lines.across, x->lines.source, scratch, scratch + stride,
                     scatters ? stride : 0};
#pragma omp parallel num_threads(threads)
  TYPED(multiply_in_team)(x, job, &side);
  return true;
}
