#include "backend/cpu/heat_stencil.h"

#include "base/compensated.h"
#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Cells of a moving source that are evaluated at once: enough to share among threads, and few enough for the cache. */
enum { SOURCE_BLOCK = 1 << 19 };
enum { CONDUCTANCE_ARRAY = 2, WEIGHT_ARRAY = CONDUCTANCE_ARRAY + AXES, SOURCE_ARRAY };

static bool has_materials(const body *b) { return b->conductivity.cells || b->capacity.cells; }
static bool has_source_cells(const body *b) { return b->source.cells || b->moving_source; }
static int64_t evaluated_cells(const body *b) {
  return b->moving_source ? least(SOURCE_BLOCK, mesh_cells(&b->grid)) : 0;
}
static int64_t held_words(const padded_layout *layout) { return divide_up(layout->items, HELD_WORD_BITS); }

double stencil_bytes(const body *b, const padded_layout *layout) {
  const int arrays = (has_materials(b) ? layout->dimensions + 1 : 0) + has_source_cells(b);
  return arrays * (double)padded_array_bytes(layout) + (double)evaluated_cells(b) * sizeof(double) +
         (b->held ? (double)held_words(layout) * sizeof(uint64_t) : 0);
}

void stencil_release(heat_stencil *stencil) {
  for (int axis = 0; axis < AXES; axis++) free(stencil->conductances[axis].cells.block);
  free(stencil->weight.cells.block);
  free(stencil->source.cells.block);
  free(stencil->evaluated);
  free(stencil->held);
}

static treadle_status make_cells(treadle_context *context, const padded_layout *layout, int number, int threads,
                                 stencil_values *values) {
  values->cells = padded_allocate(layout, number);
  if (!values->cells.block) return OUT_OF_MEMORY(context);
  padded_clear(layout, values->cells.items, threads);
  return TREADLE_OK;
}

static void fill_conductances(const body *b, const heat_stencil *stencil, int axis, const padded_run *run) {
  const padded_layout *layout = &stencil->layout;
  const int64_t last = layout->cells[axis] - 1, stride = layout->body_strides[axis];
  const double scale = stencil->conductances[axis].uniform / value_in(&b->conductivity, 0);
  void *items = stencil->conductances[axis].cells.items;
  for (int64_t i = 0; i < run->count; i++) {
    const bool is_last = run->place[axis] + (layout->body_axes[axis] == 0 ? i : 0) == last;
    const int64_t cell = run->cell + i, next = is_last ? cell - last * stride : cell + stride;
    const int64_t index = run->index + i * run->stride;
    const double value = scale * harmonic_mean(value_in(&b->conductivity, cell), value_in(&b->conductivity, next));
    padded_set(layout->is_float, items, index, value);
    if (axis == 0 && is_last) padded_set(layout->is_float, items, index - layout->cells[0], value); /* the ghost's */
  }
}

static void fill_materials(const body *b, const heat_stencil *stencil, int64_t first, int64_t end) {
  const padded_layout *layout = &stencil->layout;
  for (padded_run run; first < end; first += run.count) {
    run = padded_run_at(layout, first, end);
    for (int axis = 0; axis < layout->dimensions; axis++) fill_conductances(b, stencil, axis, &run);
    for (int64_t i = 0; i < run.count; i++)
      padded_set(layout->is_float, stencil->weight.cells.items, run.index + i * run.stride,
                 stencil->unit / value_in(&b->capacity, first + i));
  }
}

static treadle_status prepare_materials(treadle_context *context, const body *b, int threads, heat_stencil *stencil) {
  const padded_layout *layout = &stencil->layout;
  const double spacing = mesh_spacing(&b->grid, layout->body_axes[0]);
  stencil->unit = value_in(&b->conductivity, 0) / (spacing * spacing);
  stencil->weight.uniform = stencil->unit / value_in(&b->capacity, 0);
  for (int axis = 0; axis < layout->dimensions; axis++) {
    const double ratio = spacing / mesh_spacing(&b->grid, layout->body_axes[axis]);
    stencil->conductances[axis].uniform = ratio * ratio;
  }
  if (!has_materials(b)) return TREADLE_OK;

  for (int axis = 0; axis < layout->dimensions; axis++)
    TRY(make_cells(context, layout, CONDUCTANCE_ARRAY + axis, threads, &stencil->conductances[axis]));
  TRY(make_cells(context, layout, WEIGHT_ARRAY, threads, &stencil->weight));
  const int64_t cells = mesh_cells(&b->grid);
#pragma omp parallel for num_threads(threads) if (threads > 1)
  for (int share = 0; share < threads; share++)
    fill_materials(b, stencil, share_start(cells, share, threads), share_start(cells, share + 1, threads));
  return TREADLE_OK;
}

/* Returns the number of free cells. */
static int64_t mark_held(const body *b, heat_stencil *stencil) {
  const int64_t cells = mesh_cells(&b->grid);
  int64_t free_cells = cells;
  for (const uint8_t *next = b->held; (next = memchr(next, 1, (size_t)(b->held + cells - next)));) {
    const padded_run run = padded_run_at(&stencil->layout, next - b->held, cells);
    for (int64_t i = 0; i < run.count && *next; i++, next++, free_cells--) {
      const int64_t index = run.index + i * run.stride;
      stencil->held[index / HELD_WORD_BITS] |= UINT64_C(1) << index % HELD_WORD_BITS;
    }
  }
  return free_cells;
}

/* `values` are those of the cells from `first`. Returns the watts of the free ones. */
static double fill_source(const body *b, const heat_stencil *stencil, const double *values, int64_t first,
                          int64_t end) {
  enum { PLAIN_SUM = 256 }; /* terms that are added without compensation */
  const padded_layout *layout = &stencil->layout;
  const double scale = 1 / stencil->unit;
  compensated total = {0, 0};
  for (padded_run run; first < end; first += run.count, values += run.count) {
    run = padded_run_at(layout, first, least(end, first + PLAIN_SUM));
    double sum = 0;
    for (int64_t i = 0; i < run.count; i++) {
      const double value = b->held && b->held[first + i] ? 0 : values[i];
      padded_set(layout->is_float, stencil->source.cells.items, run.index + i * run.stride, value * scale);
      sum += value;
    }
    compensated_add(&total, sum);
  }
  return compensated_value(total) * mesh_cell_volume(&b->grid);
}

treadle_status stencil_prepare(treadle_context *context, const body *b, const padded_layout *layout, int threads,
                               heat_stencil *stencil) {
  *stencil = (heat_stencil){.layout = *layout, .has_source = has_source_cells(b) || b->source.uniform != 0};
  TRY(prepare_materials(context, b, threads, stencil));

  int64_t free_cells = mesh_cells(&b->grid);
  if (b->held) {
    stencil->held = allocate_zeroed(held_words(layout), sizeof *stencil->held);
    if (!stencil->held) return OUT_OF_MEMORY(context);
    free_cells = mark_held(b, stencil);
  }

  stencil->source.uniform = b->source.uniform / stencil->unit;
  stencil->source_watts = b->source.uniform * (double)free_cells * mesh_cell_volume(&b->grid);
  if (has_source_cells(b)) TRY(make_cells(context, layout, SOURCE_ARRAY, threads, &stencil->source));
  if (b->source.cells) stencil->source_watts = fill_source(b, stencil, b->source.cells, 0, mesh_cells(&b->grid));
  if (b->moving_source) {
    stencil->evaluated = allocate(evaluated_cells(b), sizeof *stencil->evaluated);
    if (!stencil->evaluated) return OUT_OF_MEMORY(context);
  }
  return TREADLE_OK;
}

treadle_status stencil_move_source(treadle_context *context, const body *b, double time, heat_stencil *stencil) {
  const int64_t cells = mesh_cells(&b->grid);
  stencil->source_watts = 0;
  for (int64_t first = 0; first < cells; first += SOURCE_BLOCK) {
    const int64_t end = least(cells, first + SOURCE_BLOCK);
    TRY(mesh_evaluate(context, &b->grid, b->moving_source, time, first, end - first, stencil->evaluated));
    stencil->source_watts += fill_source(b, stencil, stencil->evaluated, first, end);
    for (int64_t cell = first; !isfinite(stencil->source_watts) && cell < end; cell++)
      if (!isfinite(stencil->evaluated[cell - first]) && !(b->held && b->held[cell]))
        return FAIL(context, TREADLE_ERROR_INPUT, "source: it is not finite at %s, t = %.9g",
                    mesh_name_place(&b->grid, cell, -1).text, time);
  }
  return TREADLE_OK;
}
