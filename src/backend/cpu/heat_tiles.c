#include "backend/cpu/heat_tiles.h"

#include "base/threads.h"

/* By dimensions. A rod's tile stays in the first level of the cache, a plate's in the second, and a block's in the
 * second and third. Shorter rows would fit a lower level, but lose more at their ends than they gain. */
static const struct {
  int64_t bytes[AXES]; /* of all the arrays together: in a row of a tile, in a plane of it, and in the whole */
  int steps;
} SHAPES[AXES] = {{{24 << 10}, MOST_TRIP_STEPS}, {{16 << 10, 128 << 10}, 16}, {{16 << 10, 128 << 10, 128 << 10}, 8}};

enum {
  UPDATES_A_THREAD = 1 << 18, /* in a trip: some 50 microseconds, which pays for waking it */
  FEWEST_SHARED_STEPS = 2     /* threads are left idle rather than cut a trip shorter */
};

tiling tiling_of(const padded_layout *layout, int arrays) {
  const int shape = layout->dimensions - 1;
  tiling tiles = {.layout = layout, .steps = SHAPES[shape].steps, .thread_grain = UPDATES_A_THREAD};
  int64_t unit_bytes = arrays * layout->lanes * padded_item_bytes(layout);
  for (int axis = 0; axis < AXES; axis++) {
    tiles.units[axis] = axis == 0 ? divide_up(layout->cells[0], layout->lanes) : layout->cells[axis];
    tiles.widths[axis] = greatest(1, least(tiles.units[axis], SHAPES[shape].bytes[axis] / unit_bytes));
    unit_bytes *= tiles.widths[axis];
    if (tiles.units[axis] >= tiles.units[tiles.shared_axis]) tiles.shared_axis = axis;
  }
  return tiles;
}

/* A piece loses a unit on each side at each step, and keeps at least one, which holds its two seams apart. */
trip_plan tiling_plan(const tiling *tiles, int wanted_steps, int threads) {
  const int64_t *cells = tiles->layout->cells, units = tiles->units[tiles->shared_axis];
  int pieces = threads_for(threads, units, 2 * FEWEST_SHARED_STEPS + 1), steps = wanted_steps;
  for (; pieces > 1; pieces--) {
    steps = (int)least(wanted_steps, (units / pieces - 1) / 2);
    if (cells[0] * cells[1] * cells[2] / pieces * steps >= tiles->thread_grain) break;
  }
  if (pieces == 1) return (trip_plan){wanted_steps, 1, 0};
  return (trip_plan){steps, pieces, tiles->layout->wraps[tiles->shared_axis] ? pieces : pieces - 1};
}

/* At step s, the units from lower + s * lower_slope to just before upper + s * upper_slope. None is negative. */
typedef struct {
  int64_t lower, upper;
  int lower_slope, upper_slope;
} span;

typedef struct {
  const tiling *tiles;
  int steps;
  span spans[AXES];
  box_visitor *visit;
  void *user;
} walk;

/* Visits a box of units in one part, or in two along each axis whose end it runs round. */
static void visit_units(const walk *w, int step, cell_box box, int axis) {
  const padded_layout *layout = w->tiles->layout;
  for (; axis < layout->dimensions; axis++) {
    const int64_t units = w->tiles->units[axis];
    if (box.upper[axis] <= units) continue;
    const int64_t turns = box.lower[axis] / units * units;
    box.lower[axis] -= turns;
    box.upper[axis] -= turns;
    if (box.upper[axis] <= units) continue;
    cell_box beyond = box;
    beyond.lower[axis] = 0;
    beyond.upper[axis] -= units;
    visit_units(w, step, beyond, axis + 1);
    box.upper[axis] = units;
  }
  box.lower[0] *= layout->lanes;
  box.upper[0] = least(box.upper[0] * layout->lanes, layout->cells[0]);
  w->visit(w->user, step, &box);
}

/* `tile` is where it lies at step 0. */
static void visit_tile(const walk *w, const cell_box *tile) {
  for (int step = 0; step < w->steps; step++) {
    cell_box box;
    bool is_empty = false;
    for (int axis = 0; axis < AXES; axis++) {
      const span *s = &w->spans[axis];
      box.lower[axis] = greatest(tile->lower[axis] - step, s->lower + step * s->lower_slope);
      box.upper[axis] = least(tile->upper[axis] - step, s->upper + step * s->upper_slope);
      is_empty |= box.lower[axis] >= box.upper[axis];
    }
    if (!is_empty) visit_units(w, step, box, 0);
  }
}

/* The last axis varies fastest: along it, a tile is thinnest and shares the most with the next. */
static void visit_tiles(const walk *w, cell_box tile, int axis) {
  if (axis == AXES) {
    visit_tile(w, &tile);
    return;
  }
  const span *s = &w->spans[axis];
  const int64_t end = s->upper + (int64_t)(w->steps - 1) * (s->upper_slope + 1);
  const bool is_whole = w->tiles->widths[axis] == w->tiles->units[axis];
  for (tile.lower[axis] = s->lower; tile.lower[axis] < end; tile.lower[axis] = tile.upper[axis]) {
    tile.upper[axis] = is_whole ? end : tile.lower[axis] + w->tiles->widths[axis];
    visit_tiles(w, tile, axis + 1);
  }
}

static walk whole_grid(const tiling *tiles, const trip_plan *plan, box_visitor *visit, void *user) {
  walk w = {.tiles = tiles, .steps = plan->steps, .visit = visit, .user = user};
  for (int axis = 0; axis < AXES; axis++) {
    const int slope = tiles->layout->wraps[axis] && tiles->widths[axis] < tiles->units[axis];
    w.spans[axis] = (span){0, tiles->units[axis], slope, slope};
  }
  return w;
}

void tiling_visit_piece(const tiling *tiles, const trip_plan *plan, int piece, box_visitor *visit, void *user) {
  walk w = whole_grid(tiles, plan, visit, user);
  if (plan->pieces > 1) {
    const int64_t units = tiles->units[tiles->shared_axis];
    const int seam_below = piece > 0 || plan->seams == plan->pieces, seam_above = piece < plan->seams;
    w.spans[tiles->shared_axis] =
        (span){share_start(units, piece, plan->pieces) + seam_below,
               share_start(units, piece + 1, plan->pieces) - seam_above, seam_below, -seam_above};
  }
  visit_tiles(&w, (cell_box){{0}, {0}}, 0);
}

void tiling_visit_seam(const tiling *tiles, const trip_plan *plan, int seam, box_visitor *visit, void *user) {
  walk w = whole_grid(tiles, plan, visit, user);
  const int64_t middle = share_start(tiles->units[tiles->shared_axis], seam + 1, plan->pieces);
  w.spans[tiles->shared_axis] = (span){middle - 1, middle + 1, -1, 1};
  visit_tiles(&w, (cell_box){{0}, {0}}, 0);
}
