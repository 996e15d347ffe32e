/* Explicit steps on the GPU. Single steps always go through boxes, so on a grid large enough for tiles, comparing them
 * with fused steps compares the two kinds of kernel. An argument runs one test alone. */
#include "backend/cuda/heat_layout.h"
#include "base/memory.h"
#include "gpu_fixture.h"
#include "stepping_cases.h"

#include <stdio.h>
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

/* Repeats itself along its last axis, in floats. A rod has a held cell in each period, and the others a cooled face.
 * Its values are NULL if the machine has no room for it. */
static field step_repeating(mesh period, int64_t repeats) {
  const int last = period.dimensions - 1;
  const int64_t each = mesh_cells(&period), cells = each * repeats;
  field f = {period, true, 0, NULL};
  f.grid.cells[last] *= repeats;
  for (int axis = 0; axis < AXES; axis++) f.grid.lengths[axis] = (double)f.grid.cells[axis];
  if (memory_available() < 8 * (double)cells) return f;

  body_recipe recipe = {.faces[1] = {FACE_EXCHANGING, "20", "1", NULL}};
  for (int face = 2 * last; face < 2 * last + 2; face++) recipe.faces[face] = (face_recipe){.kind = FACE_PERIODIC};
  body b = make_body(context, &f.grid, &recipe);
  float *values = f.values = allocate(cells, sizeof *values);
  CHECK(values && (last > 0 || (b.held = allocate_zeroed(cells, 1))));
#pragma omp parallel for num_threads(treadle_context_threads(context))
  for (int64_t first = 0; first < cells; first += each) {
    for (int64_t i = 0; i < each; i++) values[first + i] = (float)(i * 37 % 101);
    if (b.held) b.held[first + each - 5] = 1;
  }

  stepper *opened = NULL;
  if (table->open(context, &b, &f, 0, &opened) == TREADLE_ERROR_DEVICE_MEMORY) {
    free(f.values), f.values = NULL;
  } else {
    CHECK_OK(context, table->advance(opened, &(step_run){0, 0.125, 0, 11}, &(heat_ledger){0}));
    CHECK_OK(context, table->fetch(opened, NULL, 0));
  }
  table->close(opened);
  body_release(&b);
  return f;
}

static void test_over_2_to_the_31_cells(void) {
  const mesh periods[] = {stepping_mesh(1000003, 0, 0), stepping_mesh(40001, 19, 0), stepping_mesh(1301, 1290, 9)};
  for (const mesh *period = periods; period < periods + AXES; period++) {
    const int64_t each = mesh_cells(period), repeats = ((int64_t)1 << 31) / each + 2;
    field one = step_repeating(*period, 1), many = step_repeating(*period, repeats);
    CHECK(one.values);
    if (!many.values) puts("skipped, for lack of memory");
    for (int64_t i = 0; many.values && i < repeats; i++)
      CHECK(memcmp((char *)many.values + (size_t)(i * each) * sizeof(float), one.values,
                   (size_t)each * sizeof(float)) == 0);
    free(one.values), free(many.values);
  }
}

int main(int count, char **arguments) {
  const char *only = count > 1 ? arguments[1] : NULL;
  context = open_gpu_or_skip()->context;
  CHECK_OK(context, gpu_open_stepping(context, &table));
  if (!only || strcmp(only, "list") == 0) RUN(test_the_common_list);
  if (!only || strcmp(only, "boxes") == 0) RUN(test_grids_of_several_boxes);
  if (!only || strcmp(only, "tiles") == 0) RUN(test_the_edges_of_tiles);
  if (!only || strcmp(only, "huge") == 0) RUN(test_over_2_to_the_31_cells);
  treadle_context_destroy(context);
  return 0;
}
