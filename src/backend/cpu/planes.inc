/* Adding a plane to a bundle. Bound by memory: every plane is read once for its products, and those with a share once
 * more for the step. Both go a tile at a time, so that the other vectors stay in the first cache. */

#define TEAM_FUNCTION static

TEAM_FUNCTION int team_rank(void) { return 0; }
TEAM_FUNCTION int team_size(void) { return 1; }
TEAM_FUNCTION void team_wait(void) {}
TEAM_FUNCTION double team_sum(double value) { return value; }
TEAM_FUNCTION nominee team_least(nominee best) { return best; }

/* With 16 sums, enough multiply-adds are in flight to keep up with the cache. */
PORTABLE double dot_of(const double *x, const double *y, int count) {
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
  for (int i = 0; i < count; i++) sum += x[i] * y[i];
  return sum;
}

PORTABLE void add_multiple(double *to, double factor, const double *x, int count) {
#pragma omp simd
  for (int i = 0; i < count; i++) to[i] += factor * x[i];
}

TEAM_FUNCTION void team_dots(const double *table, int pitch, int rows, int columns, const double *x, double *y) {
  for (int row = 0; row < rows; row++) y[row] = dot_of(table + (ptrdiff_t)row * pitch, x, columns);
}

TEAM_FUNCTION void team_mix(const double *table, int pitch, int rows, int columns, const double *x, double *y) {
  memset(y, 0, (size_t)columns * sizeof *y);
  for (int row = 0; row < rows; row++) add_multiple(y, x[row], table + (ptrdiff_t)row * pitch, columns);
}

TEAM_FUNCTION void team_subtract_outer(double *table, int pitch, int rows, int columns, double scale, const double *x,
                                       const double *y) {
  for (int row = 0; row < rows; row++) add_multiple(table + (ptrdiff_t)row * pitch, -scale * x[row], y, columns);
}

#include "backend/plane_keeping.h"

enum { PLANE_TILE = 1024 };

static void dot_planes(const plane_job *job, int part, int64_t first, int64_t last) {
  const plane_book *book = job->book;
  const double *fresh = book->slope[book->summary.vacancy];
  for (int j = 0; j < job->count; j++) *plane_part(job, part, j, 0) = *plane_part(job, part, j, 1) = 0;
  for (int64_t at = first; at < last; at += PLANE_TILE) {
    int count = (int)least(PLANE_TILE, last - at);
    for (int j = 0; j < job->count; j++) {
      *plane_part(job, part, j, 0) += dot_of(book->slope[j] + at, fresh + at, count);
      *plane_part(job, part, j, 1) += dot_of(book->slope[j] + at, job->weight + at, count);
    }
  }
}

static sweep_sums mix_planes(const plane_job *job, int64_t first, int64_t last) {
  const plane_book *book = job->book;
  sweep_sums sums = {0};
  for (int64_t at = first; at < last; at += PLANE_TILE) {
    int count = (int)least(PLANE_TILE, last - at);
    double mixed[PLANE_TILE] = {0};
    for (int i = 0; book->summary.merged_share > 0 && i < count; i++) plane_merge_element(book, at + i);
    for (int j = 0; j < job->count; j++)
      if (book->share[j] > 0) add_multiple(mixed, book->share[j], book->slope[j] + at, count);
    for (int i = 0; i < count; i++) sums = sums_add(sums, plane_step_element(job, job->step.type, at + i, mixed[i]));
  }
  return sums;
}

static void add_plane(const plane_job *job, int threads) {
  int64_t tiles = divide_up(job->length, PLANE_TILE);
  int parts = threads_for((int)least(least(threads, tiles), MOST_PLANE_PARTS), job->length * job->count, PRODUCT_GRAIN);
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++)
    dot_planes(job, part, share_start(job->length, part, parts), share_start(job->length, part + 1, parts));

  inner_space space;
  planes_keep(job, parts, &space);

  sweep_sums partial[MOST_PLANE_PARTS], total = {0};
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++)
    partial[part] = mix_planes(job, share_start(job->length, part, parts), share_start(job->length, part + 1, parts));
  for (int part = 0; part < parts; part++) total = sums_add(total, partial[part]);
  job->book->summary.squares = total;
}
