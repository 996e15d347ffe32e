/* Prices two plans, boxes alone at their best depth and tiles mended by boxes, and takes the cheaper. */
#include "backend/cuda/heat_plan.h"

#include "backend/cuda/heat_cuts.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum {
  LEAST_TILED_ROW = 64, /* padding adds under 5% to such a row */
  MOST_TILED = 1 << 28, /* of the cells in a slice, and of the slices: a tile counts in 32 bits */
  LONGEST_STREAM = 128, /* in depths, by when the steps that fill the pipeline no longer matter */
  MIXED_STREAM = 16,    /* a tile is of one material, so short ones leave less to boxes */
  SURVEY_GRAIN = 1 << 18
};

/* The cycles of an H100's multiprocessor for one step of one cell in a tile, double and float; and the least in which
 * a tile ends. */
static const double TILE_CELL_CYCLES[AXES][2] = {{0.06, 0.035}, {0.2, 0.1}, {0.6, 0.35}};
#define LEAST_TILE_CYCLES 20000.0

int64_t heat_pitch(const mesh *grid) {
  bool is_padded = grid->dimensions > 1 && grid->cells[0] >= LEAST_TILED_ROW;
  return is_padded ? round_up(grid->cells[0], ROW_MULTIPLE) : grid->cells[0];
}

static bool has_several_media(const body *b) { return b->conductivity.cells || b->capacity.cells || b->source.cells; }

static bool may_tile(const body *b, const heat_limits *limits, tile_shape shape) {
  const mesh *grid = &b->grid;
  int64_t slice = heat_pitch(grid) * (grid->dimensions == 3 ? grid->cells[1] : 1);
  int64_t slices = grid->cells[grid->dimensions - 1];
  /* A tile folds its stream once at most. */
  bool can_stream = slice <= MOST_TILED && slices <= MOST_TILED && slices >= 2 * (int64_t)shape.depth;
  return (grid->dimensions == 1 || can_stream) && grid->cells[0] >= LEAST_TILED_ROW &&
         shape.depth <= limits->most_steps && limits->shared_bytes >= TILE_SHARED_BYTES && !b->moving_source;
}

/* The slices to a tile for which the rounds of tiles that the card runs at once end soonest. */
static int stream_length(const body *b, const heat_limits *limits, int depth, int64_t tiles_across) {
  int64_t slices = b->grid.cells[b->grid.dimensions - 1], best_cost = INT64_MAX;
  int best = 1;
  for (int length = (int)least(slices, depth * (has_several_media(b) ? MIXED_STREAM : LONGEST_STREAM)); length > 0;
       length--) {
    int64_t tiles = tiles_across * divide_up(slices, length);
    int64_t cost = divide_up(tiles, (int64_t)limits->multiprocessors * limits->tiles_each) * (length + 2 * depth);
    if (cost < best_cost) best_cost = cost, best = length;
  }
  return best;
}

static heat_tiling lay_tiles(const body *b, const heat_limits *limits, tile_shape shape) {
  int dimensions = b->grid.dimensions;
  heat_tiling tiling = {{1, 1, 1}, {tile_width(shape), dimensions == 3 ? tile_height(shape) : 1, 1}};
  for (int axis = 0; axis < AXES; axis++) {
    if (axis > 0 && axis == dimensions - 1)
      tiling.size[axis] = stream_length(b, limits, shape.depth, tiling.counts[0] * tiling.counts[1]);
    tiling.counts[axis] = divide_up(b->grid.cells[axis], tiling.size[axis]);
  }
  return tiling;
}

static cell_block overlap(cell_block a, const cell_block *b) {
  for (int axis = 0; axis < AXES; axis++) {
    a.first[axis] = greatest(a.first[axis], b->first[axis]);
    a.end[axis] = greatest(a.first[axis], least(a.end[axis], b->end[axis]));
  }
  return a;
}

static cell_block widened(cell_block block, int dimensions, int margin) {
  for (int axis = 0; axis < dimensions; axis++) block.first[axis] -= margin, block.end[axis] += margin;
  return block;
}

static int64_t cells_of(cell_block block) {
  return (block.end[0] - block.first[0]) * (block.end[1] - block.first[1]) * (block.end[2] - block.first[2]);
}

static cell_block whole_of(const mesh *grid) {
  return (cell_block){{0, 0, 0}, {grid->cells[0], grid->cells[1], grid->cells[2]}};
}

/* Gives each face that a tile cannot mirror a region, and returns the rest of the grid. */
static cell_block peel_faces(const body *b, int depth, cell_block *regions) {
  cell_block rest = whole_of(&b->grid);
  /* The last axis first, since its regions have whole rows. */
  for (int face = FACES - 1; face >= 0; face--) {
    int axis = face / 2;
    bool is_mirrored = b->faces[face].kind == FACE_INSULATED || b->faces[face].kind == FACE_PERIODIC;
    int64_t thickness = is_mirrored ? 0 : least(depth, rest.end[axis] - rest.first[axis]);
    regions[face] = rest;
    if (face % 2)
      regions[face].first[axis] = rest.end[axis] -= thickness;
    else
      regions[face].end[axis] = rest.first[axis] += thickness;
  }
  return rest;
}

static bool is_free_and_like(const body *b, int64_t cell, int64_t model) {
  return !(b->held && b->held[cell]) && value_in(&b->conductivity, cell) == value_in(&b->conductivity, model) &&
         value_in(&b->capacity, cell) == value_in(&b->capacity, model) &&
         value_in(&b->source, cell) == value_in(&b->source, model);
}

static int64_t folded(const body *b, int axis, int64_t place) {
  return fold_into(place, b->grid.cells[axis], b->faces[2 * (ptrdiff_t)axis].kind == FACE_PERIODIC);
}

/* The least block around the cells of `seen` that are held, or unlike `model`. Returns whether there are any. */
static bool bound_strangers(const body *b, const cell_block *seen, int64_t model, cell_block *bounds) {
  *bounds = (cell_block){{INT64_MAX, INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN, INT64_MIN}};
  for (int64_t z = seen->first[2]; z < seen->end[2]; z++)
    for (int64_t y = seen->first[1]; y < seen->end[1]; y++) {
      int64_t row = b->grid.cells[0] * (folded(b, 1, y) + b->grid.cells[1] * folded(b, 2, z));
      int64_t first = seen->first[0], end = seen->end[0];
      while (first < end && is_free_and_like(b, row + folded(b, 0, first), model)) first++;
      while (first < end && is_free_and_like(b, row + folded(b, 0, end - 1), model)) end--;
      const cell_block found = {{first, y, z}, {end, y + 1, z + 1}};
      for (int axis = 0; axis < AXES && first < end; axis++) {
        bounds->first[axis] = least(bounds->first[axis], found.first[axis]);
        bounds->end[axis] = greatest(bounds->end[axis], found.end[axis]);
      }
    }
  return bounds->first[0] < bounds->end[0];
}

/* Gives a tile the medium of its middle cell, and returns the part of it within `inner` that boxes must mend. */
static cell_block survey_tile(const body *b, heat_scales scales, const cell_block *inner, int64_t tile,
                              heat_plan *plan) {
  cell_block own, mended = {0}, strangers;
  int64_t middle = 0, stride = 1, rest = tile;
  for (int axis = 0; axis < AXES; rest /= plan->tiling.counts[axis], stride *= b->grid.cells[axis++]) {
    own.first[axis] = rest % plan->tiling.counts[axis] * plan->tiling.size[axis];
    own.end[axis] = least(own.first[axis] + plan->tiling.size[axis], b->grid.cells[axis]);
    middle += stride * ((own.first[axis] + own.end[axis]) / 2);
  }
  own = overlap(own, inner);
  cell_block seen = widened(own, b->grid.dimensions, plan->depth);
  if ((b->held || has_several_media(b)) && cells_of(own) > 0 && bound_strangers(b, &seen, middle, &strangers))
    mended = overlap(widened(strangers, b->grid.dimensions, plan->depth), &own);
  plan->media[tile] =
      (heat_medium){cells_of(mended) == cells_of(own) ? -1 : diffusivity_in(b, middle) / scales.diffusivity,
                    heating_in(b, middle, value_in(&b->source, middle))};
  return mended;
}

static double tile_cycles(const body *b, const heat_limits *limits, const heat_plan *plan) {
  double stepped = 0;
  for (int64_t tile = 0; tile < plan->tile_count; tile++) stepped += plan->media[tile].rate >= 0;
  for (int axis = 0; axis < AXES; axis++) stepped *= plan->tiling.size[axis];
  double each = TILE_CELL_CYCLES[b->grid.dimensions - 1][limits->is_float];
  return LAUNCH_CYCLES + LEAST_TILE_CYCLES + stepped * plan->depth * each / limits->multiprocessors;
}

/* Leaves the plan empty if a step would take more than `cycles_to_beat`. */
static treadle_status try_tiles(treadle_context *context, const body *b, heat_scales scales, const heat_limits *limits,
                                double cycles_to_beat, heat_plan *plan) {
  tile_shape shape = tile_shape_for(b->grid.dimensions, limits->is_float);
  if (!may_tile(b, limits, shape)) return TREADLE_OK;
  plan->depth = shape.depth;
  plan->tiling = lay_tiles(b, limits, shape);
  plan->tile_count = plan->tiling.counts[0] * plan->tiling.counts[1] * plan->tiling.counts[2];
  plan->media = allocate(plan->tile_count, sizeof *plan->media);
  cell_block *regions = plan->media ? allocate(FACES + plan->tile_count, sizeof *regions) : NULL;
  if (!regions) return OUT_OF_MEMORY(context);

  cell_block inner = peel_faces(b, plan->depth, regions);
#pragma omp parallel for num_threads(threads_for(context->threads, mesh_cells(&b->grid), SURVEY_GRAIN))
  for (int64_t tile = 0; tile < plan->tile_count; tile++)
    regions[FACES + tile] = survey_tile(b, scales, &inner, tile, plan);

  cut_job mending = {b, limits, regions, FACES + plan->tile_count, plan->depth};
  cut_choice choice = choose_cuts(&mending);
  treadle_status status = TREADLE_OK;
  if ((tile_cycles(b, limits, plan) + choice.cycles) / plan->depth < cycles_to_beat)
    status = make_cuts(context, &mending, choice, plan);
  else
    heat_plan_release(plan);
  free(regions);
  return status;
}

treadle_status heat_plan_make(treadle_context *context, const body *b, heat_scales scales, const heat_limits *limits,
                              heat_plan *plan) {
  *plan = (heat_plan){0};
  cell_block whole = whole_of(&b->grid);
  cut_job best = {b, limits, &whole, 1, 1};
  cut_choice best_choice = choose_cuts(&best);
  for (cut_job job = best; job.depth < limits->most_steps;) {
    job.depth = (int)least(job.depth + divide_up(job.depth, 4), limits->most_steps);
    cut_choice choice = choose_cuts(&job);
    if (choice.cycles / job.depth < best_choice.cycles / best.depth) best = job, best_choice = choice;
  }
  TRY(try_tiles(context, b, scales, limits, best_choice.cycles / best.depth, plan));
  return plan->tile_count > 0 ? TREADLE_OK : make_cuts(context, &best, best_choice, plan);
}

void heat_plan_release(heat_plan *plan) {
  free(plan->media);
  free(plan->boxes);
  *plan = (heat_plan){0};
}
