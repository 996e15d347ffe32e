/* The order of a trip, with tiles far smaller than real ones: each cell takes each step once, when the two arrays hold
 * what it needs, and threads keep clear of each other. */
#include "backend/cpu/heat_tiles.h"
#include "check.h"

enum { MOST_CELLS = 1 << 13, LANES = 2 };

typedef struct {
  const padded_layout *layout;
  int part;                                     /* the piece or seam under way, from 1 */
  int steps[MOST_CELLS], owners[2][MOST_CELLS]; /* taken so far; and who has written each array in this phase */
  int readers[2][MOST_CELLS];
} tracker;

static void track_cell(tracker *t, int step, const int64_t *place) {
  const padded_layout *layout = t->layout;
  const int64_t *strides = layout->body_strides,
                cell = place[0] * strides[0] + place[1] * strides[1] + place[2] * strides[2];
  const int old = step % 2, next = 1 - old;
  CHECK_EQUAL(t->steps[cell], step);
  for (int face = 0; face < 2 * layout->dimensions; face++) {
    const int64_t axis = face / 2, count = layout->cells[axis], beside = place[axis] + (face % 2 ? 1 : -1);
    if (!layout->wraps[axis] && (beside < 0 || beside == count)) continue;
    const int64_t neighbour = cell + ((beside + count) % count - place[axis]) * strides[axis];
    CHECK(t->steps[neighbour] == step || t->steps[neighbour] == step + 1);
    CHECK(t->owners[old][neighbour] == 0 || t->owners[old][neighbour] == t->part);
    t->readers[old][neighbour] = t->part;
  }
  CHECK(t->readers[next][cell] == 0 || t->readers[next][cell] == t->part);
  t->owners[next][cell] = t->part;
  t->steps[cell]++;
}

static void track_box(void *user, int step, const cell_box *box) {
  tracker *t = user;
  CHECK(box->lower[0] % LANES == 0);
  for (int axis = 0; axis < AXES; axis++)
    CHECK(0 <= box->lower[axis] && box->lower[axis] < box->upper[axis] && box->upper[axis] <= t->layout->cells[axis]);
  for (int64_t z = box->lower[2]; z < box->upper[2]; z++)
    for (int64_t y = box->lower[1]; y < box->upper[1]; y++)
      for (int64_t x = box->lower[0]; x < box->upper[0]; x++) track_cell(t, step, (int64_t[]){x, y, z});
}

static void check_trip(const tiling *tiles, const trip_plan *plan) {
  static tracker t;
  const int64_t *cells = tiles->layout->cells, count = cells[0] * cells[1] * cells[2];
  CHECK(count <= MOST_CELLS);
  t = (tracker){.layout = tiles->layout};
  for (t.part = 1; t.part <= plan->pieces; t.part++) tiling_visit_piece(tiles, plan, t.part - 1, track_box, &t);
  for (int64_t cell = 0; cell < count; cell++)
    for (int array = 0; array < 2; array++) t.owners[array][cell] = t.readers[array][cell] = 0;
  for (t.part = 1; t.part <= plan->seams; t.part++) tiling_visit_seam(tiles, plan, t.part - 1, track_box, &t);
  for (int64_t cell = 0; cell < count; cell++) CHECK_EQUAL(t.steps[cell], plan->steps);
}

static int64_t draw(int64_t most) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return 1 + (int64_t)(state >> 33) % most;
}

static void every_order_is_sound(void) {
  const int64_t most_cells[AXES] = {200, 50, 20};
  for (int trial = 0; trial < 1500; trial++) {
    body b = {.grid = {1 + trial % AXES, {1, 1, 1}, {1, 1, 1}}};
    for (int axis = 0; axis < b.grid.dimensions; axis++) {
      b.grid.cells[axis] = draw(most_cells[trial % AXES]);
      b.faces[2 * axis].kind = b.faces[2 * axis + 1].kind = draw(2) == 1 ? FACE_PERIODIC : FACE_INSULATED;
    }
    const padded_layout layout = padded_layout_of(&b, false, LANES * sizeof(double));
    tiling tiles = tiling_of(&layout, 2);
    for (int axis = 0; axis < AXES; axis++) tiles.widths[axis] = least(tiles.units[axis], draw(7));
    tiles.thread_grain = 1;
    const trip_plan plan = tiling_plan(&tiles, (int)draw(12), (int)draw(5));
    check_trip(&tiles, &plan);
  }
}

static void only_large_trips_are_shared(void) {
  const body small = {.grid = {1, {1000, 1, 1}, {1, 1, 1}}}, large = {.grid = {3, {200, 200, 200}, {1, 1, 1}}};
  const padded_layout layouts[] = {padded_layout_of(&small, false, 32), padded_layout_of(&large, false, 32)};
  const tiling tilings[] = {tiling_of(&layouts[0], 2), tiling_of(&layouts[1], 2)};
  CHECK_EQUAL(tiling_plan(&tilings[0], tilings[0].steps, 16).pieces, 1);
  CHECK_EQUAL(tiling_plan(&tilings[1], tilings[1].steps, 16).pieces, 16);
}

int main(void) {
  RUN(every_order_is_sound);
  RUN(only_large_trips_are_shared);
  return 0;
}
