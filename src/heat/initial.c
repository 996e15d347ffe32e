/* The held cells and the first temperatures, made a block at a time so that a float field needs no room for doubles. */
#include "heat/setup.h"

#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum { BLOCK_CELLS = 1 << 19, CELLS_A_THREAD = 1 << 16 };

typedef struct {
  formula *region, *temperature;
} parsed_hold;

typedef struct {
  const heat_setup *setup;
  parsed_hold *holds;
  formula *initial; /* or, if that is NULL, */
  cell_values given;
  double *values, *inside, *held_values; /* of one block */
} field_maker;

static treadle_status open_maker(const heat_setup *setup, field_maker *maker) {
  const treadle_heat_case *problem = setup->problem;
  int64_t block = least(BLOCK_CELLS, mesh_cells(&setup->grid));
  *maker = (field_maker){setup, allocate_zeroed(problem->hold_count + 1, sizeof(parsed_hold)),
                         .values = allocate(3 * block, sizeof(double))};
  if (!maker->holds || !maker->values) return OUT_OF_MEMORY(setup->context);
  maker->inside = maker->values + block;
  maker->held_values = maker->inside + block;
  for (int i = 0; i < problem->hold_count; i++) {
    const case_hold *hold = &problem->holds[i];
    TRY(heat_parse(setup, hold->origin, hold->region, false, &maker->holds[i].region));
    TRY(heat_parse(setup, hold->origin, hold->temperature, false, &maker->holds[i].temperature));
  }
  return TREADLE_OK;
}

static void close_maker(field_maker *maker) {
  for (int i = 0; maker->holds && i < maker->setup->problem->hold_count; i++) {
    formula_destroy(maker->holds[i].region);
    formula_destroy(maker->holds[i].temperature);
  }
  formula_destroy(maker->initial);
  free(maker->given.cells);
  free(maker->holds);
  free(maker->values);
}

/* Fills `inside`, unless the region's bounds show that it leaves out the whole block. */
static treadle_status find_inside(field_maker *maker, int hold, int64_t first, int64_t count, bool *may_select) {
  const heat_setup *setup = maker->setup;
  const mesh *grid = &setup->grid;
  int slowest = grid->dimensions - 1;
  int64_t layer = mesh_cells(grid) / grid->cells[slowest], layers[] = {first / layer, (first + count - 1) / layer + 1};
  interval box[BODY_VARIABLES] = {between(0, grid->lengths[0]), between(0, grid->lengths[1]),
                                  between(0, grid->lengths[2])};
  box[slowest] =
      between((double)layers[0] * mesh_spacing(grid, slowest), (double)layers[1] * mesh_spacing(grid, slowest));
  formula_evaluator *evaluator = NULL;
  TRY(formula_evaluator_create(setup->context, maker->holds[hold].region, NULL, &evaluator));
  interval bounds = formula_bound(evaluator, box);
  formula_evaluator_destroy(evaluator);
  *may_select = bounds.maybe_undefined || magnitude(bounds) > 0;
  if (!*may_select) return TREADLE_OK;
  TRY(mesh_evaluate(setup->context, grid, maker->holds[hold].region, 0, first, count, maker->inside));
  return heat_require_finite(setup, setup->problem->holds[hold].origin, first, count, maker->inside);
}

static treadle_status mark_held(field_maker *maker, uint8_t *held) {
  const heat_setup *setup = maker->setup;
  int64_t cells = mesh_cells(&setup->grid);
  for (int hold = 0; hold < setup->problem->hold_count; hold++) {
    bool selects_any = false, may_select = false;
    for (int64_t first = 0; first < cells; first += BLOCK_CELLS) {
      TRY(find_inside(maker, hold, first, least(BLOCK_CELLS, cells - first), &may_select));
      for (int64_t i = 0; may_select && i < least(BLOCK_CELLS, cells - first); i++)
        if (maker->inside[i] != 0) held[first + i] = selects_any = true;
    }
    if (!selects_any)
      return FAIL(setup->context, TREADLE_ERROR_INPUT, "%s: the region holds the centre of no cell",
                  setup->problem->holds[hold].origin);
  }
  return TREADLE_OK;
}

treadle_status heat_make_held(const heat_setup *setup, body *b) {
  if (!setup->problem->hold_count) return TREADLE_OK;
  b->held = allocate_zeroed(mesh_cells(&setup->grid), 1);
  if (!b->held) return OUT_OF_MEMORY(setup->context);
  field_maker maker;
  treadle_status status = open_maker(setup, &maker);
  if (status == TREADLE_OK) status = mark_held(&maker, b->held);
  close_maker(&maker);
  return status;
}

static treadle_status apply_hold(field_maker *maker, int hold, int64_t first, int64_t count, double *values) {
  const heat_setup *setup = maker->setup;
  bool may_select = false;
  TRY(find_inside(maker, hold, first, count, &may_select));
  if (!may_select) return TREADLE_OK;
  TRY(mesh_evaluate(setup->context, &setup->grid, maker->holds[hold].temperature, 0, first, count, maker->held_values));
  for (int64_t i = 0; i < count; i++)
    if (maker->inside[i] != 0) values[i] = maker->held_values[i];
  return heat_require_finite(setup, setup->problem->holds[hold].origin, first, count, values);
}

static treadle_status make_block(field_maker *maker, int64_t first, int64_t count, double *values) {
  const heat_setup *setup = maker->setup;
  if (maker->initial) {
    TRY(mesh_evaluate(setup->context, &setup->grid, maker->initial, 0, first, count, values));
    TRY(heat_require_finite(setup, setup->problem->initial.origin, first, count, values));
  } else {
#pragma omp parallel for num_threads(threads_for(setup->context->threads, count, CELLS_A_THREAD))
    for (int64_t i = 0; i < count; i++) values[i] = value_in(&maker->given, first + i);
  }
  for (int hold = 0; hold < setup->problem->hold_count; hold++) TRY(apply_hold(maker, hold, first, count, values));
  return TREADLE_OK;
}

/* The mean of a block from the middle stands for the temperatures' level. A level that they later leave is reported by
 * the balance of energy. */
static treadle_status choose_offset(field_maker *maker, field *temperatures) {
  int64_t cells = mesh_cells(&temperatures->grid), count = least(BLOCK_CELLS, cells);
  TRY(make_block(maker, (cells - count) / 2, count, maker->values));
  double mean = 0;
  for (int64_t i = 0; i < count; i++) mean += maker->values[i] / (double)count;
  temperatures->offset = (float)mean;
  return TREADLE_OK;
}

static treadle_status fill_field(field_maker *maker, field *temperatures) {
  const heat_setup *setup = maker->setup;
  const case_value *initial = &setup->problem->initial;
  if (initial->formula) TRY(heat_parse(setup, initial->origin, initial->formula, false, &maker->initial));
  if (maker->initial && !formula_uses_place(maker->initial)) {
    formula_destroy(maker->initial);
    maker->initial = NULL;
  }
  if (!maker->initial) TRY(heat_cell_values(setup, initial, 0, &maker->given));
  if (temperatures->is_float) TRY(choose_offset(maker, temperatures));
  int64_t cells = mesh_cells(&temperatures->grid);
  for (int64_t first = 0; first < cells; first += BLOCK_CELLS) {
    int64_t count = least(BLOCK_CELLS, cells - first);
    TRY(make_block(maker, first, count,
                   temperatures->is_float ? maker->values : (double *)temperatures->values + first));
    if (!temperatures->is_float) continue;
    float *narrow = (float *)temperatures->values + first;
#pragma omp parallel for num_threads(threads_for(setup->context->threads, count, CELLS_A_THREAD))
    for (int64_t i = 0; i < count; i++) narrow[i] = (float)(maker->values[i] - temperatures->offset);
  }
  return TREADLE_OK;
}

treadle_status heat_make_initial(const heat_setup *setup, field *temperatures) {
  *temperatures = (field){setup->grid, setup->problem->is_float, 0, NULL};
  temperatures->values = allocate(mesh_cells(&setup->grid), field_item_bytes(temperatures));
  if (!temperatures->values) return OUT_OF_MEMORY(setup->context);
  field_maker maker;
  treadle_status status = open_maker(setup, &maker);
  if (status == TREADLE_OK) status = fill_field(&maker, temperatures);
  close_maker(&maker);
  return status;
}
