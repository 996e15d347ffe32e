/* A key's formula, file or array, as a value for each cell. */
#include "heat/setup.h"

#include "base/memory.h"
#include "io/field_file.h"

#include <stdlib.h>
#include <string.h>

treadle_status heat_parse(const heat_setup *setup, const char *origin, const char *text, bool may_use_time,
                          formula **f) {
  static const char *const VARIABLES[BODY_VARIABLES] = {"x", "y", "z", "t"};
  treadle_context *context = setup->context;
  treadle_status status = formula_parse(context, text, &(formula_names){VARIABLES, BODY_VARIABLES, NULL, 0}, f);
  if (status != TREADLE_OK) {
    char cause[MESSAGE_BYTES];
    memcpy(cause, context->message, sizeof cause);
    return FAIL(context, status, "%s: %s", origin, cause);
  }
  for (int axis = setup->grid.dimensions; axis < AXES; axis++)
    if (formula_uses_variable(*f, axis))
      return FAIL(context, TREADLE_ERROR_INPUT, "%s: the body has no %s axis", origin, VARIABLES[axis]);
  if (formula_uses_variable(*f, TIME_VARIABLE) && (!may_use_time || setup->problem->steady))
    return FAIL(context, TREADLE_ERROR_INPUT, "%s: it cannot depend on t%s", origin,
                may_use_time ? " in a steady run" : "");
  return TREADLE_OK;
}

bool formula_uses_place(const formula *f) {
  return formula_uses_variable(f, 0) || formula_uses_variable(f, 1) || formula_uses_variable(f, 2);
}

treadle_status heat_require_memory(treadle_context *context, const mesh *grid, double bytes) {
  double free_bytes = memory_available();
  if (bytes <= free_bytes) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_MEMORY,
              "a grid of %lld cells is too large for memory: it needs %.3g GB more, and %.3g GB are free",
              (long long)mesh_cells(grid), bytes / 1e9, free_bytes / 1e9);
}

treadle_status heat_require_finite(const heat_setup *setup, const char *origin, int64_t first, int64_t count,
                                   const double *values) {
  for (int64_t i = 0; i < count; i++)
    if (!isfinite(values[i]))
      return FAIL(setup->context, TREADLE_ERROR_INPUT, "%s: it is %g at %s", origin, values[i],
                  mesh_name_place(&setup->grid, first + i, -1).text);
  return TREADLE_OK;
}

static treadle_status take_cells(treadle_context *context, const mesh *grid, double **cells) {
  TRY(heat_require_memory(context, grid, (double)mesh_cells(grid) * sizeof **cells));
  *cells = allocate(mesh_cells(grid), sizeof **cells);
  return *cells ? TREADLE_OK : OUT_OF_MEMORY(context);
}

treadle_status heat_formula_values(const heat_setup *setup, const char *origin, const formula *f, cell_values *values) {
  int64_t count = formula_uses_place(f) ? mesh_cells(&setup->grid) : 1;
  if (count > 1) TRY(take_cells(setup->context, &setup->grid, &values->cells));
  double *results = values->cells ? values->cells : &values->uniform;
  TRY(mesh_evaluate(setup->context, &setup->grid, f, 0, 0, count, results));
  return heat_require_finite(setup, origin, 0, count, results);
}

/* The mean of the fine cells whose centres lie in each coarse one. */
static treadle_status coarsen(const heat_setup *setup, cell_values *values) {
  const mesh *fine = &setup->given, *coarse = &setup->grid;
  double(*sums)[2] = allocate_zeroed(mesh_cells(coarse), sizeof *sums);
  if (!sums) return OUT_OF_MEMORY(setup->context);
  for (int64_t cell = 0; cell < mesh_cells(fine); cell++) {
    int64_t into = 0, stride = 1, rest = cell;
    for (int axis = 0; axis < AXES; rest /= fine->cells[axis], stride *= coarse->cells[axis], axis++)
      into += stride * (int64_t)(((double)(rest % fine->cells[axis]) + 0.5) / (double)fine->cells[axis] *
                                 (double)coarse->cells[axis]);
    sums[into][0] += values->cells[cell];
    sums[into][1]++;
  }
  for (int64_t cell = 0; cell < mesh_cells(coarse); cell++) values->cells[cell] = sums[cell][0] / sums[cell][1];
  free(sums);
  return TREADLE_OK;
}

static treadle_status array_values(const heat_setup *setup, const case_value *value, cell_values *values) {
  int64_t count = mesh_cells(&setup->given);
  if (!value->path && value->cell_count != count)
    return FAIL(setup->context, TREADLE_ERROR_ARGUMENT, "%s: there are %lld values for %lld cells", value->origin,
                (long long)value->cell_count, (long long)count);
  TRY(take_cells(setup->context, &setup->given, &values->cells));
  if (value->path)
    TRY(field_read_npy(setup->context, value->path, &setup->given, values->cells));
  else
    memcpy(values->cells, value->cells, (size_t)count * sizeof *values->cells);
  if (mesh_cells(&setup->grid) != count) TRY(coarsen(setup, values));
  return heat_require_finite(setup, value->origin, 0, mesh_cells(&setup->grid), values->cells);
}

treadle_status heat_cell_values(const heat_setup *setup, const case_value *value, double fallback,
                                cell_values *values) {
  values->uniform = fallback;
  if (!value->origin) return TREADLE_OK;
  if (!value->formula) return array_values(setup, value, values);
  formula *f = NULL;
  treadle_status status = heat_parse(setup, value->origin, value->formula, false, &f);
  if (status == TREADLE_OK) status = heat_formula_values(setup, value->origin, f, values);
  formula_destroy(f);
  return status;
}
