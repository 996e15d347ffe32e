/* How the GPU would share a body among tiles and boxes. This needs no card. */
#include "backend/cuda/heat_plan.h"
#include "check.h"
#include "stepping_cases.h"

#include <stdlib.h>

static treadle_context *context;

static bool is_near_a_wall(const body *b, int64_t cell, int depth) {
  for (int face = 0; face < FACES; face++) {
    const int64_t length = b->grid.cells[face / 2], place = cell % length;
    const bool is_wall = b->faces[face].kind == FACE_FIXED || b->faces[face].kind == FACE_EXCHANGING;
    if (is_wall && (face % 2 ? length - 1 - place : place) < depth) return true;
    if (face % 2) cell /= length;
  }
  return false;
}

/* No cell is in two boxes, and each that the ledger needs is in one. Returns whether there are tiles. */
static bool check_plan(mesh grid, body_recipe recipe, bool is_float, int shared_bytes) {
  body b = make_body(context, &grid, &recipe);
  heat_plan plan;
  CHECK_OK(context,
           heat_plan_make(context, &b, (heat_scales){1, 1},
                          &(heat_limits){is_float, 132, grid.dimensions == 3 ? 1 : 12, shared_bytes, 4096}, &plan));
  CHECK((int64_t)plan.memory.sheets * plan.memory.slots * (is_float ? 4 : 8) < shared_bytes);
  uint8_t *owners = calloc((size_t)mesh_cells(&grid), 1);
  CHECK(owners);
  for (const heat_box *box = plan.boxes; box < plan.boxes + plan.box_count; box++)
    for (int64_t z = box->first[2]; z < box->first[2] + box->size[2]; z++)
      for (int64_t y = box->first[1]; y < box->first[1] + box->size[1]; y++)
        for (int64_t x = box->first[0]; x < box->first[0] + box->size[0]; x++)
          CHECK(owners[x + grid.cells[0] * (y + grid.cells[1] * z)]++ == 0);
  const bool has_tiles = plan.tile_count > 0;
  for (int64_t cell = 0; cell < mesh_cells(&grid); cell++)
    CHECK(owners[cell] || (has_tiles && !(b.held && b.held[cell]) && !is_near_a_wall(&b, cell, plan.depth)));
  free(owners);
  heat_plan_release(&plan);
  body_release(&b);
  return has_tiles;
}

static void test_small_grids_are_covered(void) {
  const mesh grids[] = {stepping_mesh(1, 0, 0), stepping_mesh(4099, 0, 0), stepping_mesh(131, 67, 0),
                        stepping_mesh(1, 2, 2100), stepping_mesh(37, 19, 23)};
  for (size_t i = 0; i < sizeof grids / sizeof *grids; i++)
    for (int number = 0; number < STEPPING_CASES; number++)
      check_plan(grids[i], stepping_recipe(number), number % 2, number % 3 ? 64 << 10 : 8 << 10);
}

/* These are about the sizes on which test_gpu_stepping.c compares tiles with boxes. */
static void test_large_grids_take_tiles(void) {
  const mesh grids[] = {stepping_mesh(2000000, 0, 0), stepping_mesh(1453, 1400, 0), stepping_mesh(221, 165, 70)};
  for (int number = 0; number < 4 * AXES; number++) {
    body_recipe recipe = stepping_recipe(number % 4);
    if (number % 2) recipe.conductivity = "if(x < 1.4 && y < 0.7 && z < 0.7, 90, 40)";
    for (int is_float = 0; is_float < 2; is_float++) CHECK(check_plan(grids[number / 4], recipe, is_float, 45 << 10));
  }
}

int main(void) {
  CHECK_OK(context, treadle_context_create(&context));
  RUN(test_small_grids_are_covered);
  RUN(test_large_grids_take_tiles);
  treadle_context_destroy(context);
  return 0;
}
