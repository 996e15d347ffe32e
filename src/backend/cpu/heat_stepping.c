/* Explicit steps on the CPU. They alternate between two padded arrays, and the block of the one that is out of date
 * serves as the field's memory, so there is no third copy. */
#include "backend/cpu/heat_tiles.h"
#include "backend/cpu/heat_walls.h"
#include "backend/cpu/kernels.h"
#include "backend/stepping.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

enum { COPIED_CELLS_A_THREAD = 1 << 17 };

struct stepper {
  treadle_context *context;
  const body *b;
  field *temperatures;
  const cpu_kernels *kernels;
  number_type type;
  int threads, copying_threads;

  padded_array current, spare;
  heat_stencil stencil;
  wall_set walls;
  tiling tiles;

  double dt, pulses[MOST_TRIP_STEPS]; /* of the trip under way */
  struct share *shares;               /* one for each thread */
};

/* Sums over a piece and its seam: of watts a cubic metre, and of the stencil's units. */
typedef struct share {
  _Alignas(64) const stepper *self;
  double face_powers[FACES], held_intake;
} share;

static tiling choose_tiling(const body *b, const padded_layout *layout) {
  enum {
    SMALL_BYTES = 1 << 20,
    FIELD_PARTS = 16
  }; /* a trip's face terms stay under the first, or this part of a field */
  const bool has_materials = b->conductivity.cells || b->capacity.cells;
  tiling tiles = tiling_of(layout, 2 + (has_materials ? layout->dimensions + 1 : 0) + (b->source.cells != NULL));
  const double room = walls_bytes(b, 1) + fmax(SMALL_BYTES, (double)padded_array_bytes(layout) / FIELD_PARTS);
  while (walls_bytes(b, tiles.steps) > room) tiles.steps /= 2;
  if (b->moving_source) tiles.steps = 1; /* its formula costs more than the trip */
  return tiles;
}

static double bytes_needed(const body *b, bool is_float) {
  const padded_layout layout = padded_layout_of(b, is_float, cpu_best_kernels()->vector_bytes);
  const double field_bytes = (double)mesh_cells(&b->grid) * (double)padded_item_bytes(&layout);
  return 2 * (double)padded_array_bytes(&layout) - field_bytes + stencil_bytes(b, &layout) +
         walls_bytes(b, choose_tiling(b, &layout).steps);
}

typedef void cell_copier(const padded_layout *layout, const void *from, int64_t first, int64_t end, void *to);

static void copy_all(const stepper *self, cell_copier *copy, const void *from, void *to) {
  const int64_t cells = mesh_cells(&self->b->grid);
  const int threads = self->copying_threads;
#pragma omp parallel for num_threads(threads) if (threads > 1)
  for (int part = 0; part < threads; part++)
    copy(&self->stencil.layout, from, share_start(cells, part, threads), share_start(cells, part + 1, threads), to);
}

static treadle_status fetch(stepper *self, const int64_t *cells, int64_t count) {
  if (!cells) copy_all(self, padded_unpack, self->current.items, self->spare.block);
  for (int64_t i = 0; cells && i < count; i++)
    padded_unpack(&self->stencil.layout, self->current.items, cells[i], cells[i] + 1, self->spare.block);
  return TREADLE_OK;
}

/* The field's first block is freed before the spare one is touched. */
static treadle_status take_field(stepper *self) {
  const padded_layout *layout = &self->stencil.layout;
  self->current = padded_allocate(layout, 0);
  if (self->current.block) self->spare = padded_allocate(layout, 1);
  if (!self->spare.block) return OUT_OF_MEMORY(self->context);
  padded_clear(layout, self->current.items, self->copying_threads);
  copy_all(self, padded_pack, self->temperatures->values, self->current.items);
  free(self->temperatures->values);
  self->temperatures->values = self->spare.block;
  padded_clear(layout, self->spare.items, self->copying_threads);
  return fetch(self, NULL, 0);
}

static treadle_status open_stepper(treadle_context *context, const body *b, field *temperatures, int most_fused,
                                   stepper **opened) {
  stepper *self = *opened = allocate_zeroed(1, sizeof *self);
  if (!self) return OUT_OF_MEMORY(context);
  *self = (stepper){.context = context,
                    .b = b,
                    .temperatures = temperatures,
                    .kernels = cpu_best_kernels(),
                    .type = temperatures->is_float ? FLOAT32 : FLOAT64,
                    .threads = context->threads,
                    .copying_threads = threads_for(context->threads, mesh_cells(&b->grid), COPIED_CELLS_A_THREAD),
                    .shares = allocate(context->threads, sizeof(share))};
  if (!self->shares) return OUT_OF_MEMORY(context);
  const padded_layout layout = padded_layout_of(b, temperatures->is_float, self->kernels->vector_bytes);
  TRY(stencil_prepare(context, b, &layout, self->copying_threads, &self->stencil));
  self->tiles = choose_tiling(b, &self->stencil.layout);
  if (most_fused > 0) self->tiles.steps = (int)least(self->tiles.steps, most_fused);
  TRY(walls_prepare(context, b, &self->stencil.layout, temperatures->offset, self->tiles.steps,
                    self->kernels->drive_patch[self->type], &self->walls));
  return take_field(self);
}

static void close_stepper(stepper *self) {
  walls_release(&self->walls);
  stencil_release(&self->stencil);
  free(self->current.block);
  free(self->shares);
  free(self);
}

static void step_box(void *user, int number, const cell_box *box) {
  share *sums = user;
  const stepper *self = sums->self;
  void *const arrays[] = {self->current.items, self->spare.items};
  const stencil_step step = {arrays[number % 2], arrays[1 - number % 2], self->dt, self->pulses[number]};
  sums->held_intake += self->kernels->step_box[self->type](&self->stencil, &step, box);
  walls_apply(&self->walls, &step, number, box, sums->face_powers);
}

typedef void part_visitor(const tiling *tiles, const trip_plan *plan, int part, box_visitor *visit, void *user);

/* Ahead of a front that enters a field of zeros, values fall through the denormal range, where an x86 may take a
 * hundred times as long. They are flushed to zero, and the caller's mode is put back. */
static void step_part(const stepper *self, const trip_plan *plan, part_visitor *visit_part, int part) {
#ifdef __x86_64__
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
  visit_part(&self->tiles, plan, part, step_box, &self->shares[part]);
#ifdef __x86_64__
  _mm_setcsr(mode);
#endif
}

static void step_all_parts(const stepper *self, const trip_plan *plan) {
  for (int piece = 0; piece < plan->pieces; piece++) self->shares[piece] = (share){.self = self};
  if (plan->pieces == 1) {
    step_part(self, plan, tiling_visit_piece, 0);
    return;
  }
#pragma omp parallel num_threads(plan->pieces)
  {
#pragma omp for schedule(static, 1)
    for (int piece = 0; piece < plan->pieces; piece++) step_part(self, plan, tiling_visit_piece, piece);
#pragma omp for schedule(static, 1) nowait
    for (int seam = 0; seam < plan->seams; seam++) step_part(self, plan, tiling_visit_seam, seam);
  }
}

/* What held cells conduct to each other cancels, which leaves what they give to the free ones. */
static void enter_trip(const stepper *self, const trip_plan *plan, heat_ledger *ledger) {
  const double to_joules = self->dt * mesh_cell_volume(&self->b->grid);
  for (const share *sums = self->shares; sums < self->shares + plan->pieces; sums++) {
    for (int face = 0; face < FACES; face++) ledger->faces[face] += to_joules * sums->face_powers[face];
    ledger->held -= to_joules * self->stencil.unit * sums->held_intake;
  }
  double pulses = 0;
  for (int step = 0; step < plan->steps; step++) pulses += self->pulses[step];
  ledger->source += self->dt * pulses * self->stencil.source_watts;
}

static treadle_status take_trip(stepper *self, const step_run *run, int64_t first, const trip_plan *plan,
                                heat_ledger *ledger) {
  double times[MOST_TRIP_STEPS];
  for (int step = 0; step < plan->steps; step++) times[step] = step_time(run, first + step);
  self->dt = run->dt;
  TRY(walls_begin_trip(self->context, &self->walls, times, plan->steps));
  TRY(body_evaluate_pulse(self->context, self->b, times, plan->steps, self->pulses));
  if (self->b->moving_source) TRY(stencil_move_source(self->context, self->b, step_time(run, first), &self->stencil));

  step_all_parts(self, plan);
  enter_trip(self, plan, ledger);
  if (plan->steps % 2) {
    const padded_array latest = self->spare;
    self->spare = self->current;
    self->current = latest;
    self->temperatures->values = self->spare.block;
  }
  return TREADLE_OK;
}

static treadle_status advance(stepper *self, const step_run *run, heat_ledger *ledger) {
  heat_ledger added = {0}; /* so that a long run's totals are rounded once a call */
  for (int64_t done = 0; done < run->count;) {
    const trip_plan plan = tiling_plan(&self->tiles, (int)least(self->tiles.steps, run->count - done), self->threads);
    TRY(take_trip(self, run, run->first + done, &plan, &added));
    done += plan.steps;
  }
  for (int face = 0; face < FACES; face++) ledger->faces[face] += added.faces[face];
  ledger->source += added.source;
  ledger->held += added.held;
  return TREADLE_OK;
}

const stepping_table cpu_stepping = {bytes_needed, open_stepper, advance, fetch, close_stepper};
