/* Explicit steps on the GPU. Single steps always go through boxes, so on a grid large enough for tiles, comparing them
 * with fused steps compares the two kinds of kernel. An argument of "small" or "tiles" runs that part alone. */
#include "backend/cuda/heat_layout.h"
#include "gpu_fixture.h"
#include "stepping_cases.h"

#include <stdlib.h>
#include <string.h>

static treadle_context *context;
static const stepping_table *table;

static void test_the_common_list(void) { check_stepping(context, table); }

static void test_grids_of_several_boxes(void) {
  check_stepping_grid(context, table, stepping_mesh(4099, 0, 0), 300);
  check_stepping_grid(context, table, stepping_mesh(131, 67, 0), 37);
  check_stepping_grid(context, table, stepping_mesh(2, 3001, 0), 21);
  check_stepping_grid(context, table, stepping_mesh(67, 19, 23), 9);
  check_stepping_grid(context, table, stepping_mesh(1, 2, 2100), 9);
}

static field stepped(const body *b, bool is_float, int most_fused, int64_t steps, heat_ledger *ledger) {
  field temperatures = make_field(context, &b->grid, "300 + 40*sin(170*x + 110*y + 230*z)", is_float, 290);
  stepper *opened = NULL;
  CHECK_OK(context, table->open(context, b, &temperatures, most_fused, &opened));
  CHECK_OK(context, table->advance(opened, &(step_run){0, 0.9 * reference_stable_step(b), 0, steps}, ledger));
  CHECK_OK(context, table->fetch(opened, NULL, 0));
  table->close(opened);
  return temperatures;
}

static void check_fused_against_single(mesh grid, const body_recipe *recipe, bool is_float, int64_t steps) {
  body b = make_body(context, &grid, recipe);
  heat_ledger fused_heat = {0}, single_heat = {0};
  field fused = stepped(&b, is_float, 0, steps, &fused_heat), single = stepped(&b, is_float, 1, steps, &single_heat);
  for (int64_t cell = 0; cell < mesh_cells(&grid); cell++)
    CHECK_CLOSE(field_at(&fused, cell), field_at(&single, cell), 0);

  /* The same terms in another order. */
  double joules = 1e-12 * 5e6 * mesh_cell_volume(&grid) * (double)mesh_cells(&grid);
  for (int face = 0; face < FACES; face++) CHECK_CLOSE(fused_heat.faces[face], single_heat.faces[face], joules);
  CHECK_CLOSE(fused_heat.held, single_heat.held, joules);
  CHECK_CLOSE(fused_heat.source, single_heat.source, joules);
  free(fused.values), free(single.values);
  body_release(&b);
}

/* Cases of the list that are of one material, with and without an inclusion, a hot spot and a held lump. */
static body_recipe tiled_recipe(int number) {
  static const int listed[] = {0, 1, 2, 3, 6, 10, 15};
  const int count = sizeof listed / sizeof *listed;
  body_recipe recipe = stepping_recipe(listed[number % count]);
  if (recipe.held && number % count > 0) recipe.held = "x < 0.02 && y < 0.6 && z < 0.6";
  if (number / count % 2 == 0) return recipe;
  recipe.conductivity = "if(x < 1.4 && y < 0.7 && z < 0.7, 90, 40)";
  recipe.capacity = "if(x < 1.3 && y < 0.7 && z < 0.7, 3e6, 4e6)";
  recipe.source = "if(x < 0.3 && y < 0.6 && z < 0.6, 3e6, 1e6)";
  recipe.held = "abs(x - 1.12) < 0.02 && y < 0.6 && z < 0.6";
  return recipe;
}

/* Each grid ends from 3 cells before a tile's edge to 3 after it, and its last trip is a short one. */
static void test_the_edges_of_tiles(void) {
  enum { RECIPES = 14, BESIDE = 7 };
  for (int dimensions = 1; dimensions <= AXES; dimensions++)
    for (int number = 0; number < 2 * RECIPES; number++) {
      const bool is_float = number % 2;
      const tile_shape shape = tile_shape_for(dimensions, is_float);
      const int beside = (number / 2 + number / (2 * BESIDE) * 3) % BESIDE - 3, width = tile_width(shape);
      const mesh grids[] = {stepping_mesh(2000000 / width * width + beside, 0, 0),
                            stepping_mesh(13 * width + beside, 1400 + number, 0),
                            stepping_mesh(4 * width + beside, 168 - beside, 70 + number)};
      const body_recipe recipe = tiled_recipe(number / 2);
      check_fused_against_single(grids[dimensions - 1], &recipe, is_float, 2 * shape.depth + 1 + number % 3);
    }
}

int main(int count, char **arguments) {
  const char *part = count > 1 ? arguments[1] : "";
  context = open_gpu_or_skip()->context;
  CHECK_OK(context, gpu_open_stepping(context, &table));
  if (strcmp(part, "tiles") != 0) {
    RUN(test_the_common_list);
    RUN(test_grids_of_several_boxes);
  }
  if (strcmp(part, "small") != 0) RUN(test_the_edges_of_tiles);
  treadle_context_destroy(context);
  return 0;
}
