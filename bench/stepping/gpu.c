/* Explicit heat steps on the GPU: Treadle's, the textbook's, and for a rod a plain loop on one core.
 *
 *   treadle-bench-stepping-gpu double|float one|inclusion|mixture STEPS NX [NY [NZ]]
 *
 * All start from the same rough field. It prints a line of JSON with the median seconds that a step takes each, the
 * seconds of a copy of the field, and the largest difference from Treadle's temperatures. bench/run.py judges them. */
#include "textbook.h"

#include "backend/stepping.h"
#include "base/clock.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS = 6, LOOP_STEPS = 2 }; /* the first run warms up */

/* Cells are a metre wide. Copper in steel, with the capacities scaled so that a step may be about a second. */
static const double CONDUCTIVITIES[] = {15, 400}, CAPACITIES[] = {460, 400}, TRANSFER = 50, AMBIENT = 20;

static treadle_context *context;

static void require(bool holds, const char *otherwise) {
  if (holds) return;
  fprintf(stderr, "%s\n", otherwise);
  exit(1);
}

static void require_ok(treadle_status status) { require(status == TREADLE_OK, treadle_context_message(context)); }
static void require_cuda(cudaError_t error) { require(error == cudaSuccess, cudaGetErrorString(error)); }

static void *take(int64_t count, size_t item_bytes) {
  void *memory = allocate(count, item_bytes);
  require(memory, "out of memory");
  return memory;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void end_run(double *moments, int *run) { moments[++*run] = clock_seconds(); }

/* `moments` has the start of each run, and the end of the last. */
static double median_run(const double *moments) {
  double seconds[RUNS - 1];
  for (int run = 1; run < RUNS; run++) seconds[run - 1] = moments[run + 1] - moments[run];
  qsort(seconds, RUNS - 1, sizeof *seconds, compare);
  return seconds[(RUNS - 1) / 2];
}

/* From 0 to 1. */
static double scramble(int64_t number) {
  uint64_t bits = (uint64_t)number * 0x9E3779B97F4A7C15U;
  return (double)((bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U >> 40) / (1 << 24);
}

static void put(field *f, int64_t cell, double value) {
  if (f->is_float)
    ((float *)f->values)[cell] = (float)value;
  else
    ((double *)f->values)[cell] = value;
}

static field blank_like(field model) {
  model.values = take(mesh_cells(&model.grid), field_item_bytes(&model));
  return model;
}

static size_t bytes_of(const field *f) { return (size_t)mesh_cells(&f->grid) * field_item_bytes(f); }

static field rough_like(field model) {
  field f = blank_like(model);
#pragma omp parallel for
  for (int64_t cell = 0; cell < mesh_cells(&f.grid); cell++) put(&f, cell, 100 * scramble(~cell));
  return f;
}

/* The program's end releases the card's memory. */
static void *move_to_card(field f) {
  void *copy = NULL;
  require_cuda(cudaMalloc(&copy, bytes_of(&f)));
  require_cuda(cudaMemcpy(copy, f.values, bytes_of(&f), cudaMemcpyHostToDevice));
  free(f.values);
  return copy;
}

static formula *constant(double value) {
  const char *const variables[] = {"x", "y", "z", "t"};
  char text[32];
  formula *parsed = NULL;
  snprintf(text, sizeof text, "%.17g", value);
  require_ok(formula_parse(context, text, &(formula_names){variables, BODY_VARIABLES, NULL, 0}, &parsed));
  return parsed;
}

static body held_body(mesh grid) {
  body b = {.grid = grid, .conductivity = {1}, .capacity = {1}, .held = take(mesh_cells(&grid), 1)};
  memset(b.held, 0, (size_t)mesh_cells(&grid));
  for (int64_t cell = 0; cell < mesh_cells(&grid); cell += grid.cells[0]) b.held[cell] = 1;
  return b;
}

/* The second material is a disc half as wide as the plate and off its centre, or each cell by chance. */
static body cooled_plate(mesh grid, bool is_mixture) {
  int64_t cells = mesh_cells(&grid), nx = grid.cells[0];
  body b = {
      .grid = grid, .conductivity.cells = take(cells, sizeof(double)), .capacity.cells = take(cells, sizeof(double))};
#pragma omp parallel for
  for (int64_t cell = 0; cell < cells; cell++) {
    int64_t row = cell / nx;
    double x = (double)(cell % nx) / grid.lengths[0] - 0.4, y = (double)row / grid.lengths[1] - 0.55;
    int material = is_mixture ? scramble(cell) < 0.3 : x * x + y * y < 0.25 * 0.25;
    b.conductivity.cells[cell] = CONDUCTIVITIES[material];
    b.capacity.cells[cell] = CAPACITIES[material];
  }
  for (int face = 0; face < 4; face++)
    b.faces[face] = (body_face){FACE_EXCHANGING, .gain = constant(TRANSFER * AMBIENT), .transfer = constant(TRANSFER)};
  return b;
}

static void add_materials(const body *b, field model, double dt, textbook_body *textbook) {
  const double *k = b->conductivity.cells;
  int64_t nx = b->grid.cells[0], ny = b->grid.cells[1], edge = 0;
  field rates = blank_like(model), east = blank_like(model), north = blank_like(model);
#pragma omp parallel for
  for (int64_t i = 0; i < nx * ny; i++) {
    put(&rates, i, dt / b->capacity.cells[i]);
    put(&east, i, i % nx < nx - 1 ? harmonic_mean(k[i], k[i + 1]) : 0);
    put(&north, i, i / nx < ny - 1 ? harmonic_mean(k[i], k[i + nx]) : 0);
  }
  field losses = blank_like((field){{1, {2 * (nx + ny), 1, 1}, {1, 1, 1}}, model.is_float, 0, NULL});
  for (int side = 0; side < 4; side++)
    for (int64_t i = 0; i < mesh_face_cells(&b->grid, side ^ 2); i++)
      put(&losses, edge++, 1 / (1 / TRANSFER + 0.5 / k[mesh_cell_behind(&b->grid, side ^ 2, i)]));
  textbook->rates = move_to_card(rates), textbook->east = move_to_card(east), textbook->north = move_to_card(north);
  textbook->losses = move_to_card(losses), textbook->ambient = AMBIENT;
}

/* Prints its keys, and returns the temperatures after all its runs. */
static field time_textbook(const body *b, field model, double dt, int steps) {
  const int64_t *cells = b->grid.cells;
  textbook_body textbook = {
      b->grid.dimensions, {(int)cells[0], (int)cells[1], (int)cells[2]}, model.is_float, .rate = dt};
  if (b->conductivity.cells) add_materials(b, model, dt, &textbook);
  void *copies[] = {move_to_card(rough_like(model)), move_to_card(rough_like(model))};
  double moments[RUNS + 1] = {clock_seconds()};
  for (int run = 0; run < RUNS; end_run(moments, &run)) {
    for (int i = 0; i < steps; i++)
      require_cuda(cudaMemcpyAsync(copies[1], copies[0], bytes_of(&model), cudaMemcpyDeviceToDevice, NULL));
    require_cuda(cudaDeviceSynchronize());
  }
  printf("\"copy\": %.6g, ", median_run(moments) / steps);
  moments[0] = clock_seconds();
  for (int run = 0, turn = 0; run < RUNS; end_run(moments, &run)) {
    for (int i = 0; i < steps; i++, turn ^= 1)
      require_cuda(launch_textbook_step(&textbook, copies[turn], copies[!turn]));
    require_cuda(cudaDeviceSynchronize());
  }
  printf("\"textbook\": %.6g, ", median_run(moments) / steps);
  field end = blank_like(model);
  require_cuda(cudaMemcpy(end.values, copies[RUNS * steps % 2], bytes_of(&end), cudaMemcpyDeviceToHost));
  return end;
}

/* Likewise. A run is a whole call of `advance`, with its ledger. */
static field time_treadle(const body *b, field model, double dt, int steps) {
  const stepping_table *table = NULL;
  stepper *opened = NULL;
  heat_ledger ledger = {0};
  field temperatures = rough_like(model);
  require_ok(gpu_open_stepping(context, &table));
  double started = clock_seconds();
  require_ok(table->open(context, b, &temperatures, 0, &opened));
  double moments[RUNS + 1] = {clock_seconds()};
  for (int run = 0; run < RUNS; end_run(moments, &run))
    require_ok(table->advance(opened, &(step_run){0, dt, (int64_t)run * steps, steps}, &ledger));
  require_ok(table->fetch(opened, NULL, 0));
  table->close(opened);
  printf("\"treadle\": %.6g, \"open\": %.3g, ", median_run(moments) / steps, moments[0] - started);
  printf("\"fields\": %.4g, ", table->bytes_needed(b, model.is_float) / (double)bytes_of(&model));
  return temperatures;
}

static __attribute__((noinline)) void loop_step(const float *u, float *v, int64_t cells, float rate) {
  for (int64_t i = 1; i < cells - 1; i++) v[i] = rate * (u[i - 1] + u[i + 1]) + (1 - 2 * rate) * u[i];
  v[cells - 1] = rate * u[cells - 2] + (1 - rate) * u[cells - 1];
}

static void time_loop(int64_t cells, double dt) {
  /* Arrays a whole number of pages apart would make the loads wait for unrelated stores. */
  enum { STAGGER = 528 };
  float *both = take(2 * cells + STAGGER, sizeof *both), *rods[] = {both, both + cells + STAGGER};
  for (int64_t cell = 0; cell < cells; cell++) rods[0][cell] = rods[1][cell] = (float)(100 * scramble(~cell));
  double moments[RUNS + 1] = {clock_seconds()};
  for (int run = 0; run < RUNS; end_run(moments, &run))
    for (int i = 0; i < LOOP_STEPS; i++) loop_step(rods[i % 2], rods[1 - i % 2], cells, (float)dt);
  printf("\"loop\": %.6g, ", median_run(moments) / LOOP_STEPS);
  free(both);
}

/* A cell that is not a number counts as far off. */
static double largest_difference(const field *a, const field *b) {
  double largest = 0;
#pragma omp parallel for reduction(max : largest)
  for (int64_t cell = 0; cell < mesh_cells(&a->grid); cell++)
    largest = fmax(largest, fmin(fabs(field_at(a, cell) - field_at(b, cell)), 1e300));
  return largest;
}

int main(int count, char **arguments) {
  require(count >= 5 && count <= 7, "usage: double|float one|inclusion|mixture STEPS NX [NY [NZ]]");
  field model = {.grid = {count - 4, {1, 1, 1}, {1, 1, 1}}, .is_float = strcmp(arguments[1], "float") == 0};
  for (int axis = 0; axis < model.grid.dimensions; axis++) {
    model.grid.cells[axis] = strtoll(arguments[4 + axis], NULL, 10);
    model.grid.lengths[axis] = (double)model.grid.cells[axis];
    require(model.grid.cells[axis] > 1 && mesh_cells(&model.grid) < 1 << 30,
            "an axis has 2 cells or more, and the grid under 2^30");
  }
  int steps = (int)strtol(arguments[3], NULL, 10);
  bool is_plain = strcmp(arguments[2], "one") == 0;
  require(steps > 0 && (is_plain || model.grid.dimensions == 2),
          "there are some steps, and only a plate has two materials");
  require(treadle_context_create(&context) == TREADLE_OK, "out of memory");

  /* The step has few bits, so the textbook's weights add up to exactly 1. */
  double dt = model.grid.dimensions == 1 ? 0.375 : 0.125;
  body b = is_plain ? held_body(model.grid) : cooled_plate(model.grid, strcmp(arguments[2], "mixture") == 0);
  printf("{");
  field ours = time_treadle(&b, model, dt, steps), theirs = time_textbook(&b, model, dt, steps);
  if (model.is_float && model.grid.dimensions == 1) time_loop(model.grid.cells[0], dt);
  printf("\"difference\": %.3g}\n", largest_difference(&ours, &theirs));
  free(ours.values), free(theirs.values);
  body_release(&b);
  treadle_context_destroy(context);
  return 0;
}
