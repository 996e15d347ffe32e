#include "io/arrays/array_table.h"

#include "base/memory.h"
#include "data/dataset.h"
#include "data/entry_order.h"

#include <stdlib.h>

/* NULL-ended. */
static const char *const MATRIX_NAMES[] = {"X", "x", NULL}, *const LABEL_NAMES[] = {"y", "Y", "labels", NULL};

/* `found` stays NULL if the file has none of them. */
static treadle_status find_one_of(const npz_file *file, const char *const *names, const char **found) {
  for (; *names; names++) {
    if (!npz_has(file, *names)) continue;
    if (*found) return REFUSE_FILE(file->input, "it has both the arrays '%s' and '%s': keep one", *found, *names);
    *found = *names;
  }
  return TREADLE_OK;
}

static treadle_status take_dense_shape(const input_file *input, array_table *table) {
  const array_shape shape = table->dense.layout.shape;
  table->rows = shape.extents[0];
  table->columns = shape.extents[1];
  if (shape.rank == 2) return TREADLE_OK;
  return REFUSE_FILE(input, "the array has the shape %s, but data need (rows, columns)", spell_shape(shape).text);
}

/* A counting sort. */
static treadle_status order_by_row(treadle_context *context, array_table *table) {
  const sparse_entries *matrix = &table->sparse;
  table->rows = matrix->rows;
  table->columns = matrix->columns;
  int64_t *start = table->row_start = allocate_zeroed(matrix->rows + 1, sizeof *start);
  if (!start) return OUT_OF_MEMORY(context);
  bool is_in_order = true;
  for (int64_t i = 0; i < matrix->entries; i++) {
    start[matrix->row_of[i]]++;
    if (i > 0 && matrix->row_of[i] < matrix->row_of[i - 1]) is_in_order = false;
  }
  for (int64_t row = 0; row < matrix->rows; row++) start[row + 1] += start[row];
  table->order = is_in_order ? NULL : allocate(matrix->entries, sizeof *table->order);
  if (!is_in_order && !table->order) return OUT_OF_MEMORY(context);
  for (int64_t i = matrix->entries - 1; i >= 0; i--) {
    const int64_t place = --start[matrix->row_of[i]];
    if (table->order) table->order[place] = i;
  }
  return TREADLE_OK;
}

static treadle_status read_matrix(const npz_file *file, array_table *table) {
  if (npz_is_sparse(file)) {
    TRY(npz_read_sparse(file, &table->sparse));
    return order_by_row(file->input->context, table);
  }
  const char *name = NULL;
  TRY(find_one_of(file, MATRIX_NAMES, &name));
  if (!name)
    return REFUSE_FILE(file->input, "%s",
                       "it has no array 'X' and no sparse matrix: write it with numpy.savez(file, X=X, y=y) or "
                       "scipy.sparse.save_npz");
  TRY(npz_read(file, name, false, &table->dense));
  return take_dense_shape(file->input, table);
}

/* Such an array may be the labels under another name, and the first column would then be taken for them. */
static treadle_status check_for_strays(const npz_file *file) {
  static const char *const SPARSE_NAMES[] = {"format", "shape", "data",   "indptr",   "indices",
                                             "row",    "col",   "coords", "_is_array"};
  int64_t strays = file->members.length / (int64_t)sizeof(zip_member);
  for (size_t i = 0; i < sizeof SPARSE_NAMES / sizeof *SPARSE_NAMES; i++) strays -= npz_has(file, SPARSE_NAMES[i]);
  if (strays == 0) return TREADLE_OK;
  return REFUSE_FILE(
      file->input, "%s",
      "it has arrays besides the matrix, but none is 'y' or 'labels': name the labels so, or save the matrix alone");
}

static treadle_status read_arrays(const npz_file *file, array_table *table) {
  TRY(read_matrix(file, table));
  TRY(find_one_of(file, LABEL_NAMES, &table->labels_name));
  if (!table->labels_name) return check_for_strays(file);
  TRY(npz_read(file, table->labels_name, true, &table->labels));
  const array_shape shape = table->labels.layout.shape;
  if (table->labels.count == table->rows && shape.extents[0] == table->rows) return TREADLE_OK;
  return REFUSE_FILE(file->input, "the array '%s' has the shape %s, but %" PRId64 " rows need a label each",
                     table->labels_name, spell_shape(shape).text, table->rows);
}

static treadle_status read_npz(input_file *input, array_table *table) {
  npz_file file;
  treadle_status status = npz_open(input, &file);
  if (status == TREADLE_OK) status = read_arrays(&file, table);
  buffer_release(&file.members);
  buffer_release(&input->pending); /* the archive, which the rows need not share memory with */
  return status;
}

static treadle_status read_npy(input_file *input, array_table *table) {
  TRY(npy_read_array(input, false, &table->dense));
  return take_dense_shape(input, table);
}

treadle_status array_table_read(input_file *input, array_table *table) {
  TRY(npy_is_next(input) ? read_npy(input, table) : read_npz(input, table));
  if (table->rows >= 1 && table->rows <= MOST_ROWS && table->columns >= 1 && table->columns <= MOST_COLUMNS)
    return TREADLE_OK;
  input->lacks_rows = table->rows == 0;
  return REFUSE_FILE(input,
                     "the shape is (%" PRId64 ", %" PRId64 "), but data need 1 to %" PRId64 " rows and 1 to %" PRId64
                     " columns",
                     table->rows, table->columns, MOST_ROWS, MOST_COLUMNS);
}

void array_table_release(array_table *table) {
  buffer_release(&table->dense.items);
  buffer_release(&table->labels.items);
  sparse_entries_release(&table->sparse);
  free(table->row_start);
  free(table->order);
}

static int64_t dense_row(const array_table *table, int64_t row, int32_t *column, double *value) {
  const bool by_columns = table->dense.layout.fortran_order;
  const int64_t first = by_columns ? row : row * table->columns, step = by_columns ? table->rows : 1;
  for (int64_t i = 0; i < table->columns; i++) {
    column[i] = (int32_t)i;
    value[i] = npy_number(&table->dense, first + i * step);
  }
  return table->columns;
}

static int64_t sparse_row(const array_table *table, int64_t row, int32_t *column, double *value) {
  const int64_t first = table->row_start[row], count = table->row_start[row + 1] - first;
  bool rises = true;
  for (int64_t i = 0; i < count; i++) {
    const int64_t entry = table->order ? table->order[first + i] : first + i;
    column[i] = table->sparse.column_of[entry];
    value[i] = table->sparse.values[entry];
    if (i > 0 && column[i] <= column[i - 1]) rises = false;
  }
  if (rises || entries_sort(count, column, value) < 0) return count;
  int64_t last = 0;
  for (int64_t i = 1; i < count; i++) {
    const bool repeats = column[i] == column[last];
    last += !repeats;
    column[last] = column[i];
    value[last] = repeats ? value[last] + value[i] : value[i];
  }
  return last + 1;
}

int64_t array_table_row(const array_table *table, int64_t row, int32_t *column, double *value) {
  return table->row_start ? sparse_row(table, row, column, value) : dense_row(table, row, column, value);
}
