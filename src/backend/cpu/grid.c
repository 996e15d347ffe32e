/* Sums over a grid. A thread gathers strips into a block that fits the first cache, evaluates the block in one call,
 * and then sums each strip. Chunks of strips are dealt to the threads in turn, so the order of every sum is fixed. */
#include "backend/grid.h"
#include "backend/cpu/kernels.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum {
  BLOCK_POINTS = 2 * LONGEST_STRIP,
  BLOCK_STRIDE = BLOCK_POINTS + 24, /* so that the variables of a point fall in different sets of the cache */
  BLOCK_STRIPS = 128,               /* enough for the interpreter's own block, when a strip is a single point */
  CHUNK_STRIPS = BLOCK_STRIPS       /* a chunk starts by dividing to find its row, and goes on by counting */
};

/* Work that pays for waking a thread. */
static const double GRAIN_SECONDS = 50e-6;

/* A strip, and the node of each axis but the last in its row. */
typedef struct {
  int64_t piece_number, row, numbers[TREADLE_MOST_DIMENSIONS];
  grid_piece piece;
  grid_node nodes[TREADLE_MOST_DIMENSIONS];
} cursor;

typedef struct {
  const integrand *f;
  const grid_layout *layout;
  const cpu_kernels *kernels;
  int thread, last_axis;
  bool cancelled;
  grid_sums sums;

  int point_count, strip_count;
  double *values, (*points)[BLOCK_STRIDE];
  const double *variables[TREADLE_MOST_DIMENSIONS]; /* the rows of `points` */
  grid_piece strips[BLOCK_STRIPS];
  int64_t rows[BLOCK_STRIPS];
} worker;

static void set_node(const grid_layout *layout, cursor *at, int axis, int64_t number) {
  at->numbers[axis] = number;
  at->nodes[axis] = grid_node_at(&layout->shape, &layout->axes[axis], layout->runs, number);
}

static void set_piece(const worker *w, cursor *at, int64_t number) {
  at->piece_number = number;
  at->piece = grid_piece_at(&w->layout->shape, &w->layout->axes[w->last_axis], w->layout->runs, number);
}

static void seek(const worker *w, cursor *at, int64_t strip) {
  const grid_shape *shape = &w->layout->shape;
  set_piece(w, at, strip / shape->rows);
  int64_t row = at->row = strip % shape->rows;
  for (int axis = w->last_axis - 1; axis >= 0; axis--, row /= shape->nodes)
    set_node(w->layout, at, axis, row % shape->nodes);
}

static void advance(const worker *w, cursor *at) {
  at->row++;
  for (int axis = w->last_axis - 1; axis >= 0; axis--) {
    bool carries = at->numbers[axis] + 1 == w->layout->shape.nodes;
    set_node(w->layout, at, axis, carries ? 0 : at->numbers[axis] + 1);
    if (!carries) return;
  }
  at->row = 0;
  set_piece(w, at, at->piece_number + 1);
}

static void find_fault(worker *w, int strip, int first) {
  for (int i = first; i < first + w->strips[strip].count; i++)
    if (!isfinite(w->values[i]))
      grid_note_fault(&w->sums.fault, (grid_fault){w->rows[strip], w->variables[w->last_axis][i], w->values[i]});
}

static void sum_block(worker *w) {
  if (w->point_count && !w->cancelled)
    w->cancelled = !integrand_evaluate(w->f, w->thread, w->variables, w->point_count, w->values);
  for (int i = 0, first = 0; !w->cancelled && i < w->strip_count; first += w->strips[i++].count) {
    double sum = w->values[first], mass = fabs(sum);
    if (w->strips[i].count > 1) sum = w->kernels->sum_strip(w->values + first, w->strips[i].count, &mass);
    if (!isfinite(sum)) find_fault(w, i, first);
    grid_add_strip(&w->sums, &w->strips[i], sum, mass);
  }
  w->point_count = w->strip_count = 0;
}

static void gather(worker *w, const cursor *at) {
  const int count = at->piece.count, last_axis = w->last_axis;
  if (w->strip_count == BLOCK_STRIPS || w->point_count + count > BLOCK_POINTS) sum_block(w);
  const int first = w->point_count;
  double weight = at->piece.weight, coarse_weight = at->piece.coarse_weight;
  for (int axis = 0; axis < last_axis; axis++) {
    const grid_node node = at->nodes[axis];
    double *x = &w->points[axis][first];
    x[0] = node.x; /* apart from the loop, which is slow to start, as Gauss's strips are often single points */
    for (int i = 1; i < count; i++) x[i] = node.x;
    weight *= node.weight;
    coarse_weight *= node.coarse_weight;
  }
  const double spacing = w->layout->axes[last_axis].spacing;
  if (count == 1)
    w->points[last_axis][first] = at->piece.origin + at->piece.position * spacing;
  else
    w->kernels->fill_strip(&at->piece, spacing, &w->points[last_axis][first]);
  w->rows[w->strip_count] = at->row;
  w->strips[w->strip_count++] = (grid_piece){.weight = weight, .coarse_weight = coarse_weight, .count = count};
  w->point_count += count;
  if (w->point_count == BLOCK_POINTS) sum_block(w);
}

static void sum_share(worker *w, int threads, int64_t first, int64_t last) {
  cursor at;
  int64_t chunk = greatest(1, least(CHUNK_STRIPS, (last - first) / threads / 8)); /* several each, to even out */
  for (int64_t start = first + w->thread * chunk; start < last && !w->cancelled; start += threads * chunk) {
    seek(w, &at, start);
    gather(w, &at);
    for (int64_t strip = start + 1; strip < least(last, start + chunk); strip++) {
      advance(w, &at);
      gather(w, &at);
    }
  }
  sum_block(w);
}

static treadle_status sum_slices(treadle_context *context, worker *workers, int threads, grid_task *task) {
  const grid_layout *layout = workers->layout;
  const int64_t strips = layout->shape.strips;
  const int64_t slice = threads * (int64_t)ceil(SLICE_SECONDS / (task->point_seconds * layout->shape.strip_points));
  for (int64_t first = 0; first < strips; first += slice) {
    int64_t last = least(strips, first + slice);
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int thread = 0; thread < threads; thread++) sum_share(&workers[thread], threads, first, last);
    if (workers->cancelled) return FAIL(context, TREADLE_CANCELLED, "cancelled");
    TRY(grid_report(context, task, layout, last));
  }
  for (int thread = 0; thread < threads; thread++) grid_merge(&task->sums, &workers[thread].sums);
  return TREADLE_OK;
}

treadle_status cpu_sum_grid(treadle_context *context, int threads, const integrand *f, grid_task *task) {
  grid_layout layout;
  grid_plan(task, f->dimensions, LONGEST_STRIP, &layout);
  double grains = grid_points(task, f->dimensions) * task->point_seconds / GRAIN_SECONDS;
  threads = f->callback ? 1 : (int)fmax(1, fmin(threads, grains));

  worker *workers = allocate(threads, sizeof *workers);
  double(*blocks)[BLOCK_STRIDE] = allocate((int64_t)threads * (f->dimensions + 1), sizeof *blocks);
  treadle_status status = workers && blocks ? TREADLE_OK : OUT_OF_MEMORY(context);
  for (int thread = 0, block = 0; status == TREADLE_OK && thread < threads; thread++) {
    worker *w = &workers[thread];
    *w = (worker){f, &layout, cpu_best_kernels(), thread, f->dimensions - 1, .sums = grid_sums_empty()};
    w->values = blocks[block++];
    w->points = &blocks[block];
    for (int axis = 0; axis < f->dimensions; axis++) w->variables[axis] = blocks[block++];
  }
  if (status == TREADLE_OK) status = sum_slices(context, workers, threads, task);
  free(workers);
  free(blocks);
  return status;
}
