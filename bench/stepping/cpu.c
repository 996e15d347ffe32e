/* Explicit heat steps on one core: Treadle's against the plain loop, which is built at -O2.
 *
 *   treadle-bench-stepping-cpu double|float one|two STEPS NX [NY [NZ]]
 *
 * The cells at x = 0 are held, and the body has one material or two. It prints a line of JSON with the median seconds
 * of Treadle's step, of the loop's in one material and of a copy of the field; what the ledger leaves unexplained; and
 * in one material the largest difference from the loop, after the loop's fewer steps. bench/run.py judges them. */
#include "backend/stepping.h"
#include "base/clock.h"
#include "base/compensated.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define real float
#define TYPED(name) name##_float
#include "plain_loop.inc"
#undef real
#undef TYPED
#define real double
#define TYPED(name) name##_double
#include "plain_loop.inc"

enum { RUNS = 3, LOOP_UPDATES = 1 << 27 /* in a run */ };

/* Arrays that both start on a huge page would have each load mistaken for the store before it, and slow the loop. */
enum { SKEW_BYTES = 1 << 19 | 1 << 11 };

static void require(bool holds, const char *otherwise) {
  if (holds) return;
  fprintf(stderr, "%s\n", otherwise);
  exit(1);
}

static void *take(int64_t count, size_t item_bytes) {
  void *memory = allocate(count, item_bytes);
  require(memory, "out of memory");
  return memory;
}

/* `moments` has the start of each run, and the end of the last. */
static double median_run(const double *moments) {
  _Static_assert(RUNS == 3, "this is the median of three");
  const double a = moments[1] - moments[0], b = moments[2] - moments[1], c = moments[3] - moments[2];
  return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* From 0 to 100 degrees, and far from smooth. */
static field rough_like(field model) {
  model.values = take(mesh_cells(&model.grid), field_item_bytes(&model));
  for (int64_t cell = 0; cell < mesh_cells(&model.grid); cell++) {
    const double value = (double)((uint64_t)cell * 0x9E3779B97F4A7C15U >> 40) * (100.0 / (1 << 24));
    if (model.is_float)
      ((float *)model.values)[cell] = (float)value;
    else
      ((double *)model.values)[cell] = value;
  }
  return model;
}

static body held_body(mesh grid, bool has_two_materials) {
  const int64_t cells = mesh_cells(&grid);
  body b = {.grid = grid, .conductivity = {1, NULL}, .capacity = {1, NULL}, .held = take(cells, 1)};
  memset(b.held, 0, (size_t)cells);
  for (int64_t cell = 0; cell < cells; cell += grid.cells[0]) b.held[cell] = 1;
  if (has_two_materials) b.conductivity.cells = take(cells, sizeof(double));
  for (int64_t cell = 0; has_two_materials && cell < cells; cell++) b.conductivity.cells[cell] = cell % 7 < 3 ? 1 : 0.1;
  return b;
}

static double sum_of(const field *f) {
  compensated sum = {0, 0};
  for (int64_t cell = 0; cell < mesh_cells(&f->grid); cell++) compensated_add(&sum, field_at(f, cell));
  return compensated_value(sum);
}

/* These print their keys. The first leaves the temperatures after all its runs. */
static field time_loop(field model, double dt, int64_t steps) {
  field pair[] = {rough_like(model), model};
  const size_t bytes = (size_t)mesh_cells(&model.grid) * field_item_bytes(&model);
  char *spare = take((int64_t)bytes + SKEW_BYTES, 1);
  pair[1].values = memcpy(spare + SKEW_BYTES, pair[0].values, bytes);
  double moments[RUNS + 1] = {clock_seconds()};
  for (int run = 0, turn = 0; run < RUNS; run++) {
    for (int64_t step = 0; step < steps; step++, turn = !turn) {
      if (model.is_float)
        plain_step_float(&model.grid, pair[turn].values, pair[!turn].values, (float)dt);
      else
        plain_step_double(&model.grid, pair[turn].values, pair[!turn].values, dt);
    }
    moments[run + 1] = clock_seconds();
  }
  printf("\"loop\": %.6g, ", median_run(moments) / (double)steps);

  const int latest = (int)(RUNS * steps % 2);
  void *(*volatile const copy)(void *, const void *, size_t) = memcpy; /* or the copies could be dropped as dead */
  moments[0] = clock_seconds();
  for (int run = 0; run < RUNS; run++) {
    for (int64_t step = 0; step < steps; step++) copy(pair[!latest].values, pair[latest].values, bytes);
    moments[run + 1] = clock_seconds();
  }
  printf("\"copy\": %.6g, ", median_run(moments) / (double)steps);
  free(spare);
  return pair[0]; /* the copies have made both the latest */
}

static void time_treadle(treadle_context *context, const body *b, field model, step_run run, const field *expected,
                         int64_t expected_steps) {
  field temperatures = rough_like(model);
  const double initial_energy = sum_of(&temperatures), cells = (double)mesh_cells(&b->grid);
  heat_ledger ledger = {0};
  stepper *opened = NULL;
  const step_run first_run = {.dt = run.dt, .count = expected_steps};
  require(cpu_stepping.open(context, b, &temperatures, 0, &opened) == TREADLE_OK &&
              cpu_stepping.advance(opened, &first_run, &ledger) == TREADLE_OK &&
              cpu_stepping.fetch(opened, NULL, 0) == TREADLE_OK,
          treadle_context_message(context));
  double largest = 0; /* a cell that is not a number counts as far off */
  for (int64_t cell = 0; expected && cell < mesh_cells(&b->grid); cell++)
    largest = fmax(largest, fmin(fabs(field_at(&temperatures, cell) - field_at(expected, cell)), 1e300));
  if (expected) printf("\"difference\": %.3g, ", largest);

  double moments[RUNS + 1] = {clock_seconds()};
  for (int i = 0; i < RUNS; i++) {
    require(cpu_stepping.advance(opened, &run, &ledger) == TREADLE_OK, treadle_context_message(context));
    moments[i + 1] = clock_seconds();
  }
  require(cpu_stepping.fetch(opened, NULL, 0) == TREADLE_OK, treadle_context_message(context));
  cpu_stepping.close(opened);
  printf("\"treadle\": %.6g, \"unexplained_degrees\": %.3g, \"fields\": %.4g", median_run(moments) / (double)run.count,
         fmin(fabs(sum_of(&temperatures) - initial_energy - ledger.held) / cells, 1e300),
         1 + cpu_stepping.bytes_needed(b, model.is_float) / (cells * (double)field_item_bytes(&model)));
  free(temperatures.values);
}

int main(int count, char **arguments) {
  require(count >= 5 && count <= 4 + AXES, "usage: double|float one|two STEPS NX [NY [NZ]]");
  field model = {.grid = {count - 4, {1, 1, 1}, {1, 1, 1}}, .is_float = strcmp(arguments[1], "float") == 0};
  double cells = 1;
  for (int axis = 0; axis < model.grid.dimensions; axis++) {
    model.grid.cells[axis] = strtoll(arguments[4 + axis], NULL, 10);
    cells *= model.grid.lengths[axis] = (double)model.grid.cells[axis];
    require(model.grid.cells[axis] > 1 && cells < 0x1p32, "an axis has 2 cells or more, and the grid under 2^32");
  }
  /* The step has few bits, so the loop's weights add up to exactly 1. */
  const step_run run = {.dt = model.grid.dimensions == 1 ? 0.375 : 0.125, .count = strtoll(arguments[3], NULL, 10)};
  require(run.count > 0, "there is at least one step");
  treadle_context *context = NULL;
  require(treadle_context_create(&context) == TREADLE_OK && treadle_context_set_threads(context, 1) == TREADLE_OK,
          "out of memory");

  const bool has_two_materials = strcmp(arguments[2], "two") == 0;
  const int64_t loop_steps = least(run.count, divide_up(LOOP_UPDATES, mesh_cells(&model.grid)));
  body b = held_body(model.grid, has_two_materials);
  printf("{");
  const field expected = time_loop(model, run.dt, loop_steps);
  time_treadle(context, &b, model, run, has_two_materials ? NULL : &expected, RUNS * loop_steps);
  printf("}\n");
  free(expected.values);
  body_release(&b);
  treadle_context_destroy(context);
  return 0;
}
