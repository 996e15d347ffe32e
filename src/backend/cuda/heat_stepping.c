/* The GPU's table for explicit steps. The temperatures stay on the card, and each trip goes from one copy of them to
 * the other. The host waits once in `advance`, for the ledger. */
#include "backend/cuda/heat_body.h"
#include "backend/cuda/heat_launch.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Steps of a cell in one launch: some tens of milliseconds on a small card, and for boxes on one with slow doubles. */
#define TILE_LAUNCH_UPDATES ((int64_t)1 << 34)
#define BOX_LAUNCH_UPDATES ((int64_t)1 << 30)

enum {
  PLAN_BYTES = 1 << 18,    /* the lists of tiles and boxes, and the ledgers, take less than this, */
  CELLS_A_PLAN_BYTE = 4,   /* and a byte for so many cells */
  MOST_CELLS_FETCHED = 256 /* one by one */
};

struct stepper {
  gpu_link *gpu;
  field *temperatures;
  card_body model;
  heat_plan plan;

  gpu_pool pool;
  char *now, *next;
  heat_medium *media;
  heat_box *boxes;
  double *ledgers; /* one for each multiprocessor */
};

static int64_t padded_cells(const mesh *grid) { return heat_pitch(grid) * grid->cells[1] * grid->cells[2]; }
static int64_t item_bytes(const stepper *self) { return (int64_t)field_item_bytes(self->temperatures); }
static int64_t field_bytes(const stepper *self) { return mesh_cells(&self->temperatures->grid) * item_bytes(self); }
static bool is_padded(const stepper *self) { return self->model.grid.pitch != self->model.grid.cells[0]; }
static int64_t ledger_entries(const stepper *self) { return (int64_t)self->gpu->multiprocessors * LEDGER_ENTRIES; }

static double bytes_needed(const body *b, bool is_float) {
  double copies = 2 * (double)padded_cells(&b->grid) * (double)(is_float ? sizeof(float) : sizeof(double));
  return copies + card_body_bytes(b, is_float) + PLAN_BYTES + (double)mesh_cells(&b->grid) / CELLS_A_PLAN_BYTE;
}

static treadle_status make_plan(stepper *self, int most_fused) {
  gpu_link *gpu = self->gpu;
  heat_plan *plan = &self->plan;
  heat_limits limits = {.is_float = self->temperatures->is_float,
                        .multiprocessors = gpu->multiprocessors,
                        .shared_bytes = gpu->shared_bytes,
                        .most_steps = (int)least(self->model.table_steps, most_fused > 0 ? most_fused : INT32_MAX)};
  CUDA_TRY(gpu, count_resident_heat_tiles(&self->model.grid, &limits.tiles_each));
  TRY(heat_plan_make(gpu->base.context, self->model.b, self->model.scales, &limits, plan));
  TRY(POOL_TAKE(&self->pool, self->media, plan->tile_count));
  TRY(POOL_TAKE(&self->pool, self->boxes, plan->box_count));
  TRY(POOL_TAKE(&self->pool, self->ledgers, ledger_entries(self)));
  if (plan->media) TRY(gpu_upload(gpu, self->media, plan->media, plan->tile_count * (int64_t)sizeof *plan->media));
  return gpu_upload(gpu, self->boxes, plan->boxes, plan->box_count * (int64_t)sizeof *plan->boxes);
}

static treadle_status open_stepper(treadle_context *context, const body *b, field *temperatures, int most_fused,
                                   stepper **opened) {
  stepper *self = *opened = allocate_zeroed(1, sizeof *self);
  if (!self) return OUT_OF_MEMORY(context);
  gpu_link *gpu = self->gpu = self->pool.gpu = context->gpu;
  self->temperatures = temperatures;
  TRY(POOL_TAKE(&self->pool, self->now, padded_cells(&b->grid) * item_bytes(self)));
  TRY(POOL_TAKE(&self->pool, self->next, padded_cells(&b->grid) * item_bytes(self)));
  TRY(card_body_make(gpu, b, temperatures, &self->model));
  TRY(gpu_upload(gpu, is_padded(self) ? self->next : self->now, temperatures->values, field_bytes(self)));
  if (is_padded(self)) CUDA_TRY(gpu, launch_heat_padding(gpu->stream, &self->model.grid, true, self->next, self->now));
  return make_plan(self, most_fused);
}

static treadle_status take_trip(stepper *self, int first_step, int steps, double pace) {
  gpu_link *gpu = self->gpu;
  const heat_plan *plan = &self->plan;
  const heat_grid *grid = &self->model.grid;
  const heat_trip trip = {self->now, self->next, first_step, steps, pace};

  int64_t tile_updates = (int64_t)plan->depth * plan->tiling.size[0] * plan->tiling.size[1] * plan->tiling.size[2];
  for (int64_t first = 0, count = 0; first < plan->tile_count; first += count) {
    int64_t most = TILE_LAUNCH_UPDATES / (grid->is_float ? 1 : greatest(1, gpu->double_slowdown / 2));
    count = least(divide_up(most, tile_updates), plan->tile_count - first);
    CUDA_TRY(gpu, launch_heat_tiles(gpu->stream, grid, &trip, &plan->tiling, self->media, first, (int)count));
  }
  for (int64_t first = 0, count = 0; first < plan->box_count; first += count) {
    count = round_up(divide_up(BOX_LAUNCH_UPDATES, (int64_t)plan->depth * plan->memory.slots), gpu->multiprocessors);
    count = least(count, plan->box_count - first);
    CUDA_TRY(gpu, launch_heat_boxes(gpu->stream, gpu->multiprocessors, grid, &trip, self->boxes + first, (int)count,
                                    plan->memory, self->ledgers));
  }
  char *spare = self->now;
  self->now = self->next;
  self->next = spare;
  return TREADLE_OK;
}

/* Turns the card's sums into joules. */
static treadle_status collect_ledgers(stepper *self, double dt, heat_ledger *ledger) {
  gpu_link *gpu = self->gpu;
  const mesh *grid = &self->model.b->grid;
  const double *entries = gpu->mailbox;
  CUDA_TRY(gpu, cudaMemcpyAsync(gpu->mailbox, self->ledgers, (size_t)ledger_entries(self) * sizeof *entries,
                                cudaMemcpyDeviceToHost, gpu->stream));
  CUDA_TRY(gpu, cudaStreamSynchronize(gpu->stream));
  double sums[LEDGER_ENTRIES] = {0}, volume = mesh_cell_volume(grid), spacing = mesh_spacing(grid, 0);
  for (int64_t i = 0; i < ledger_entries(self); i++) sums[i % LEDGER_ENTRIES] += entries[i];
  for (int face = 0; face < FACES; face++)
    ledger->faces[face] += sums[face] * volume / mesh_spacing(grid, face / 2) * dt;
  ledger->held -= sums[HELD_ENTRY] * self->model.scales.conductivity / (spacing * spacing) * volume * dt;
  return TREADLE_OK;
}

static treadle_status advance(stepper *self, const step_run *run, heat_ledger *ledger) {
  gpu_link *gpu = self->gpu;
  int depth = self->plan.depth;
  double spacing = mesh_spacing(&self->model.b->grid, 0);
  double pace = run->dt * self->model.scales.diffusivity / (spacing * spacing);
  CUDA_TRY(gpu, cudaMemsetAsync(self->ledgers, 0, (size_t)ledger_entries(self) * sizeof *self->ledgers, gpu->stream));
  for (step_run part = *run; part.first < run->first + run->count; part.first += part.count) {
    part.count = least(self->model.table_steps / depth * (int64_t)depth, run->first + run->count - part.first);
    TRY(card_body_prepare(&self->model, &part, &ledger->source));
    for (int step = 0; step < part.count; step += depth)
      TRY(take_trip(self, step, (int)least(depth, part.count - step), pace));
  }
  return collect_ledgers(self, run->dt, ledger);
}

static treadle_status fetch_cells(stepper *self, const int64_t *cells, int64_t count) {
  gpu_link *gpu = self->gpu;
  int64_t size = item_bytes(self), width = self->model.grid.cells[0];
  char *fetched = gpu->mailbox, *values = self->temperatures->values;
  for (int64_t i = 0; i < count; i++) {
    const char *cell = self->now + (cells[i] / width * self->model.grid.pitch + cells[i] % width) * size;
    CUDA_TRY(gpu, cudaMemcpyAsync(fetched + i * size, cell, (size_t)size, cudaMemcpyDeviceToHost, gpu->stream));
  }
  CUDA_TRY(gpu, cudaStreamSynchronize(gpu->stream));
  for (int64_t i = 0; i < count; i++) memcpy(values + cells[i] * size, fetched + i * size, (size_t)size);
  return TREADLE_OK;
}

static treadle_status fetch(stepper *self, const int64_t *cells, int64_t count) {
  gpu_link *gpu = self->gpu;
  /* Asking for one cell takes as long as copying a stage of the whole field's does. */
  if (cells && count <= MOST_CELLS_FETCHED && count <= divide_up(field_bytes(self), STAGE_BYTES))
    return fetch_cells(self, cells, count);
  if (is_padded(self)) CUDA_TRY(gpu, launch_heat_padding(gpu->stream, &self->model.grid, false, self->now, self->next));
  return gpu_download(gpu, self->temperatures->values, is_padded(self) ? self->next : self->now, field_bytes(self));
}

static void close_stepper(stepper *self) {
  pool_release_all(&self->pool);
  card_body_release(&self->model);
  heat_plan_release(&self->plan);
  free(self);
}

treadle_status gpu_open_stepping(treadle_context *context, const stepping_table **table) {
  static const stepping_table gpu_stepping = {bytes_needed, open_stepper, advance, fetch, close_stepper};
  backend *opened = NULL;
  *table = NULL;
  TRY(gpu_open(context, &opened));
  *table = &gpu_stepping;
  return TREADLE_OK;
}
