#include "backend/cuda/heat_body.h"

#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum {
  MOST_TABLE_STEPS = 4096,     /* a few milliseconds of the smallest grid, which dwarfs a launch */
  LEAST_TABLE_TERMS = 1 << 16, /* what a face may always take, */
  CELLS_A_TABLE_TERM = 128,    /* and in a large body, where six such tables take about a byte a cell */
  CHUNK_CELLS = 1 << 20,       /* that are converted and uploaded at a time */
  CONVERSION_GRAIN = 1 << 15
};

static bool has_terms(const body *b, int face) {
  return b->faces[face].kind == FACE_FIXED || b->faces[face].kind == FACE_EXCHANGING;
}

static bool has_source(const body *b) { return b->source.cells || b->source.uniform != 0 || b->moving_source; }
static bool has_rates(const body *b) { return b->conductivity.cells || b->capacity.cells; }
static bool has_heatings(const body *b) {
  return b->source.cells || b->moving_source || (has_source(b) && b->conductivity.cells);
}

static int count_table_steps(const body *b) {
  int64_t steps = b->moving_source ? 1 : MOST_TABLE_STEPS;
  int64_t room = greatest(LEAST_TABLE_TERMS, mesh_cells(&b->grid) / CELLS_A_TABLE_TERM);
  for (int face = 0; face < FACES; face++)
    if (has_terms(b, face) && b->faces[face].varies_in_time) steps = least(steps, room / body_face_terms(b, face));
  return (int)greatest(steps, 1);
}

static int64_t table_terms(const body *b, int face) {
  if (!has_terms(b, face)) return 0;
  return body_face_terms(b, face) * (b->faces[face].varies_in_time ? count_table_steps(b) : 1);
}

double card_body_bytes(const body *b, bool is_float) {
  int arrays = (b->conductivity.cells != NULL) + has_rates(b) + has_heatings(b);
  size_t cell_bytes = (size_t)arrays * (is_float ? sizeof(float) : sizeof(double)) + (b->held != NULL);
  double bytes = (double)cell_bytes * (double)mesh_cells(&b->grid) + MOST_TABLE_STEPS * sizeof(double);
  for (int face = 0; face < FACES; face++) bytes += (double)table_terms(b, face) * sizeof(face_terms);
  return bytes;
}

static heat_scales find_scales(const treadle_context *context, const body *b) {
  int64_t count = has_rates(b) ? mesh_cells(&b->grid) : 1;
  double conductivity = 0, diffusivity = 0;
#pragma omp parallel for num_threads(threads_for(context->threads, count, CONVERSION_GRAIN))                           \
    reduction(max                                                                                                      \
              : conductivity, diffusivity)
  for (int64_t cell = 0; cell < count; cell++) {
    conductivity = fmax(conductivity, value_in(&b->conductivity, cell));
    diffusivity = fmax(diffusivity, diffusivity_in(b, cell));
  }
  return (heat_scales){conductivity, diffusivity};
}

/* The sum of a source over the free cells among `count` from `first`, or of the body's own if it is NULL. It is taken
 * by halves, so its rounding does not grow with the body. */
static double sum_source(const body *b, const double *source, int64_t first, int64_t count) {
  int64_t half = count / 2;
  if (half > 64)
    return sum_source(b, source, first, half) +
           sum_source(b, source ? source + half : NULL, first + half, count - half);
  double sum = 0;
  for (int64_t i = 0; i < count; i++)
    if (!b->held || !b->held[first + i]) sum += source ? source[i] : value_in(&b->source, first + i);
  return sum;
}

typedef enum { CONDUCTIVITIES, RATES, HEATINGS } cell_array;

static double array_item(const card_body *self, cell_array array, int64_t cell, int64_t within_chunk) {
  const body *b = self->b;
  if (array == CONDUCTIVITIES) return value_in(&b->conductivity, cell) / self->scales.conductivity;
  if (array == RATES) return diffusivity_in(b, cell) / self->scales.diffusivity;
  return heating_in(b, cell, b->moving_source ? self->numbers[within_chunk] : value_in(&b->source, cell));
}

/* A moving source's values for the chunk are in `numbers`. */
static treadle_status upload_chunk(card_body *self, cell_array array, const void *on_card, int64_t first,
                                   int64_t count) {
  gpu_link *gpu = self->pool.gpu;
#pragma omp parallel for num_threads(threads_for(gpu->base.context->threads, count, CONVERSION_GRAIN))
  for (int64_t i = 0; i < count; i++) {
    self->numbers[i] = array_item(self, array, first + i, i);
    self->floats[i] = (float)self->numbers[i];
  }
  int64_t size = self->grid.is_float ? sizeof(float) : sizeof(double);
  return gpu_upload(gpu, (char *)on_card + first * size, self->grid.is_float ? (void *)self->floats : self->numbers,
                    count * size);
}

static treadle_status make_array(card_body *self, cell_array array, const void **on_card) {
  int64_t cells = mesh_cells(&self->b->grid);
  TRY(pool_take_bytes(&self->pool, cells * (int64_t)(self->grid.is_float ? sizeof(float) : sizeof(double)),
                      (void **)on_card));
  if (array == HEATINGS && self->b->moving_source) return TREADLE_OK;
  for (int64_t first = 0; first < cells; first += CHUNK_CELLS)
    TRY(upload_chunk(self, array, *on_card, first, least(CHUNK_CELLS, cells - first)));
  return TREADLE_OK;
}

static treadle_status make_arrays(card_body *self) {
  const body *b = self->b;
  int64_t cells = mesh_cells(&b->grid);
  if (b->conductivity.cells) TRY(make_array(self, CONDUCTIVITIES, &self->grid.conductivities));
  if (has_rates(b)) TRY(make_array(self, RATES, &self->grid.rates));
  if (has_heatings(b)) TRY(make_array(self, HEATINGS, &self->grid.heatings));
  if (b->source_pulse) TRY(POOL_TAKE(&self->pool, self->grid.pulses, self->table_steps));
  if (!b->held) return TREADLE_OK;
  TRY(POOL_TAKE(&self->pool, self->grid.held, cells));
  return gpu_upload(self->pool.gpu, (void *)self->grid.held, b->held, cells);
}

static treadle_status upload_face(card_body *self, int face, int64_t times) {
  gpu_link *gpu = self->pool.gpu;
  TRY(body_evaluate_face(gpu->base.context, self->b, face, self->times, times, self->terms));
  int64_t bytes = times * body_face_terms(self->b, face) * (int64_t)sizeof *self->terms;
  return gpu_upload(gpu, (void *)self->grid.faces[face].terms, self->terms, bytes);
}

static treadle_status make_face(card_body *self, int face) {
  const body_face *given = &self->b->faces[face];
  heat_face *made = &self->grid.faces[face];
  *made = (heat_face){given->kind, NULL, given->varies_in_time ? body_face_terms(self->b, face) : 0,
                      given->varies_in_place};
  if (!has_terms(self->b, face)) return TREADLE_OK;
  TRY(POOL_TAKE(&self->pool, made->terms, table_terms(self->b, face)));
  self->times[0] = 0;
  return given->varies_in_time ? TREADLE_OK : upload_face(self, face, 1);
}

static heat_grid describe(const body *b, const field *temperatures, heat_scales scales) {
  heat_grid grid = {.dimensions = b->grid.dimensions,
                    .is_float = temperatures->is_float,
                    .is_heated = has_source(b),
                    .pitch = heat_pitch(&b->grid),
                    .offset = temperatures->is_float ? temperatures->offset : 0,
                    .absolute_offset = b->absolute_offset,
                    .heating = heating_in(b, 0, b->source.uniform)};
  for (int axis = 0; axis < AXES; axis++) {
    double spacing = mesh_spacing(&b->grid, axis), ratio = mesh_spacing(&b->grid, 0) / spacing;
    grid.cells[axis] = b->grid.cells[axis];
    grid.weights[axis] = ratio * ratio;
    grid.inner[axis] = 2 * scales.conductivity / spacing;
  }
  return grid;
}

treadle_status card_body_make(gpu_link *gpu, const body *b, const field *temperatures, card_body *self) {
  int64_t cells = mesh_cells(&b->grid), most_terms = 0;
  for (int face = 0; face < FACES; face++) most_terms = greatest(most_terms, table_terms(b, face));
  self->b = b;
  self->pool.gpu = gpu;
  self->scales = find_scales(gpu->base.context, b);
  self->grid = describe(b, temperatures, self->scales);
  self->table_steps = count_table_steps(b);
  self->source_watts = has_source(b) ? sum_source(b, NULL, 0, cells) * mesh_cell_volume(&b->grid) : 0;
  self->times = allocate(self->table_steps, sizeof *self->times);
  self->numbers = allocate(greatest(self->table_steps, least(cells, CHUNK_CELLS)), sizeof *self->numbers);
  self->floats = allocate(least(cells, CHUNK_CELLS), sizeof *self->floats);
  self->terms = allocate(most_terms, sizeof *self->terms);
  if (!self->times || !self->numbers || !self->floats || !self->terms) return OUT_OF_MEMORY(gpu->base.context);
  for (int face = 0; face < FACES; face++) TRY(make_face(self, face));
  return make_arrays(self);
}

void card_body_release(card_body *self) {
  pool_release_all(&self->pool);
  free(self->times);
  free(self->numbers);
  free(self->floats);
  free(self->terms);
}

static treadle_status move_source(card_body *self, double time, double *watts) {
  const body *b = self->b;
  treadle_context *context = self->pool.gpu->base.context;
  for (int64_t cells = mesh_cells(&b->grid), first = 0; first < cells; first += CHUNK_CELLS) {
    int64_t count = least(CHUNK_CELLS, cells - first);
    TRY(mesh_evaluate(context, &b->grid, b->moving_source, time, first, count, self->numbers));
    for (int64_t i = 0; i < count; i++) {
      if (b->held && b->held[first + i]) self->numbers[i] = 0;
      if (!isfinite(self->numbers[i]))
        return FAIL(context, TREADLE_ERROR_INPUT, "source: it is not finite at %s, t = %.9g",
                    mesh_name_place(&b->grid, first + i, -1).text, time);
    }
    *watts += sum_source(b, self->numbers, first, count) * mesh_cell_volume(&b->grid);
    TRY(upload_chunk(self, HEATINGS, self->grid.heatings, first, count));
  }
  return TREADLE_OK;
}

treadle_status card_body_prepare(card_body *self, const step_run *run, double *source_heat) {
  const body *b = self->b;
  gpu_link *gpu = self->pool.gpu;
  for (int64_t i = 0; i < run->count; i++) self->times[i] = step_time(run, run->first + i);
  for (int face = 0; face < FACES; face++)
    if (has_terms(b, face) && b->faces[face].varies_in_time) TRY(upload_face(self, face, run->count));

  double watts = self->source_watts, pulses = (double)run->count;
  if (b->moving_source) TRY(move_source(self, self->times[0], &watts));
  if (b->source_pulse) {
    TRY(body_evaluate_pulse(gpu->base.context, b, self->times, run->count, self->numbers));
    TRY(gpu_upload(gpu, (void *)self->grid.pulses, self->numbers, run->count * (int64_t)sizeof *self->numbers));
    pulses = 0;
    for (int64_t i = 0; i < run->count; i++) pulses += self->numbers[i];
  }
  *source_heat += watts * pulses * run->dt;
  return TREADLE_OK;
}
