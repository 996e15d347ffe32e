#include "io/npy.h"

#include "base/memory.h"
#include "io/field_formats.h"
#include "io/number_type.h"

#include <stdio.h>

enum {
  WRITTEN_HEADER_BYTES = 128, /* with all before it: NumPy aligns the items to 64 */
  RUN_BYTES = 32 << 10
};

static array_shape shape_of(const mesh *grid) {
  array_shape shape = {.rank = grid->dimensions};
  for (int i = 0; i < shape.rank; i++) shape.extents[i] = grid->cells[shape.rank - 1 - i];
  return shape;
}

static treadle_status write_layout(output_file *output, const array_layout *layout) {
  char head[WRITTEN_HEADER_BYTES + sizeof(spelt_shape)];
  int length = snprintf(head, sizeof head, NPY_MAGIC "\1%c%c%c{'descr': '%c%c%d', 'fortran_order': %s, 'shape': %s, }",
                        0, WRITTEN_HEADER_BYTES - 10, 0, layout->big_endian ? '>' : '<', layout->kind,
                        layout->item_bytes, layout->fortran_order ? "True" : "False", spell_shape(layout->shape).text);
  while (length < WRITTEN_HEADER_BYTES) head[length++] = ' ';
  head[WRITTEN_HEADER_BYTES - 1] = '\n';
  return output_write(output, head, WRITTEN_HEADER_BYTES);
}

treadle_status npy_write(output_file *output, const field *temperatures, const field_caption *caption) {
  (void)caption;
  TRY(write_layout(output, &(array_layout){'f', sizeof(double), .shape = shape_of(&temperatures->grid)}));
  return field_write_doubles(output, temperatures, false);
}

treadle_status npy_write_vector(output_file *output, const host_vector *vector) {
  const bool has_columns = vector->columns > 1;
  const array_layout layout = {.kind = 'f',
                               .item_bytes = (int)stored_bytes(vector->type),
                               .big_endian = HOST_IS_BIG_ENDIAN,
                               .fortran_order = has_columns,
                               .shape = {1 + has_columns, {vector->length, vector->columns}}};
  TRY(write_layout(output, &layout));
  return output_write(output, vector->numbers, vector->length * vector->columns * layout.item_bytes);
}

static treadle_status check_shape(input_file *file, array_shape shape, const mesh *grid) {
  static const char *const AXIS_ORDERS[AXES] = {"(nx,)", "(ny, nx)", "(nz, ny, nx)"};
  array_shape wanted = shape_of(grid);
  bool fits = shape.rank == wanted.rank, fits_transposed = fits;
  for (int i = 0; i < wanted.rank; i++) {
    fits = fits && shape.extents[i] == wanted.extents[i];
    fits_transposed = fits_transposed && shape.extents[i] == grid->cells[i];
  }
  if (fits) return TREADLE_OK;
  return REFUSE_FILE(file, "the array has the shape %s, but the cells need %s = %s%s", spell_shape(shape).text,
                     AXIS_ORDERS[wanted.rank - 1], spell_shape(wanted).text,
                     fits_transposed ? ": save its transpose" : "");
}

/* Where z varies fastest in the file. */
static int64_t cell_for_item(const mesh *grid, int64_t item) {
  int64_t z = item % grid->cells[2], column = item / grid->cells[2];
  return column / grid->cells[1] + grid->cells[0] * (column % grid->cells[1] + grid->cells[1] * z);
}

static treadle_status read_items(input_file *file, const array_layout *layout, const mesh *grid, double *cells) {
  const bool x_varies_fastest = !layout->fortran_order;
  int64_t items = mesh_cells(grid), run_items = RUN_BYTES / layout->item_bytes;
  if (layout->kind == 'f' && layout->item_bytes == 8 && layout->big_endian == HOST_IS_BIG_ENDIAN && x_varies_fastest)
    return binary_read(file, cells, (size_t)items * sizeof *cells);

  char run[RUN_BYTES];
  for (int64_t first = 0; first < items; first += run_items) {
    int64_t count = least(run_items, items - first);
    TRY(binary_read(file, run, (size_t)(count * layout->item_bytes)));
    for (int64_t i = 0; i < count; i++) {
      int64_t cell = x_varies_fastest ? first + i : cell_for_item(grid, first + i);
      cells[cell] = npy_item_value(layout, run + i * layout->item_bytes);
    }
  }
  return TREADLE_OK;
}

static treadle_status read_field(input_file *file, const mesh *grid, double *cells) {
  array_layout layout = {0};
  TRY(npy_read_layout(file, false, &layout));
  TRY(check_shape(file, layout.shape, grid));
  TRY(read_items(file, &layout, grid, cells));
  return binary_skip_rest(file, NULL);
}

treadle_status field_read_npy(treadle_context *context, const char *path, const mesh *grid, double *cells) {
  input_file file;
  treadle_status status = input_open_any(context, path, &file);
  if (status == TREADLE_OK) status = read_field(&file, grid, cells);
  return input_finish(&file, status);
}

static treadle_status copy_vector(const input_file *file, const npy_array *array, host_vector *vector) {
  const array_shape shape = array->layout.shape;
  const int64_t length = shape.extents[0], columns = shape.rank == 2 ? shape.extents[1] : 1;
  if (shape.rank < 1 || shape.rank > 2 || columns < 1 || columns > INT_MAX)
    return REFUSE_FILE(file, "the array has the shape %s, but a vector needs (length,) or (length, columns)",
                       spell_shape(shape).text);
  double *numbers = allocate(array->count, sizeof *numbers);
  if (!numbers) return OUT_OF_MEMORY(file->context);
  *vector = (host_vector){TREADLE_DOUBLE, length, (int)columns, numbers};
  const bool is_in_order = array->layout.fortran_order || columns == 1;
  for (int64_t i = 0; i < array->count; i++)
    numbers[is_in_order ? i : i % columns * length + i / columns] = npy_number(array, i);
  return TREADLE_OK;
}

treadle_status npy_read_vector(input_file *input, host_vector *vector) {
  npy_array array = {0};
  treadle_status status = npy_read_array(input, false, &array);
  if (status == TREADLE_OK) status = copy_vector(input, &array, vector);
  buffer_release(&array.items);
  return status;
}
