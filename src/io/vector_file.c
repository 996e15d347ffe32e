#include "io/vector_file.h"

#include "base/memory.h"
#include "base/text.h"
#include "io/field_file.h"
#include "io/file_error.h"
#include "io/mtx_read.h"
#include "io/npy.h"
#include "io/number_type.h"
#include "io/parse_number.h"
#include "io/table_read.h"
#include "io/table_write.h"

#include <stdlib.h>

/* Rounds a vector of doubles. Messages name `lines[row]`, or the row itself where the file has no lines. */
static treadle_status round_to_floats(const input_file *input, const int64_t *lines, host_vector *vector) {
  const int64_t count = vector->length * vector->columns;
  double *wide = vector->numbers;
  float *narrow = allocate(count, sizeof *narrow);
  if (!narrow) return OUT_OF_MEMORY(input->context);
  int64_t lost = -1; /* the first number that overflows, or else the first that vanishes */
  bool overflows = false;
  for (int64_t i = 0; i < count && !overflows; i++) {
    narrow[i] = (float)wide[i];
    overflows = overflows_float(wide[i]);
    if (overflows || (lost < 0 && vanishes_in_float(wide[i]))) lost = i;
  }
  if (lost >= 0) {
    int64_t row = lost % vector->length;
    char message[MESSAGE_BYTES];
    print_text(message, sizeof message, "%s: %s %" PRId64 ": the number %g %s", input->name, lines ? "line" : "row",
               lines ? lines[row] : row + 1, wide[lost], overflows ? OVERFLOWS_FLOAT : VANISHES_IN_FLOAT);
    if (overflows)
      set_message(input->context, "%s", message);
    else
      notify(input->context, TREADLE_WARNING, "%s", message);
  }
  free(wide);
  vector->numbers = narrow;
  vector->type = TREADLE_FLOAT;
  return overflows ? TREADLE_ERROR_INPUT : TREADLE_OK;
}

/* Lines such as 1,5 are two columns in some countries, and one in others. */
static bool may_have_decimal_commas(const treadle_table *table) {
  if (!table->starts_like_decimal_comma) return false;
  for (int64_t row = 0; row < table->rows; row++)
    if (!is_whole_number(table->columns[0].numbers[row]) || signbit(table->columns[1].numbers[row])) return false;
  return true;
}

static treadle_status copy_columns(const input_file *input, const treadle_table *table, host_vector *vector) {
  if (table->columns[0].name && !*table->columns[0].name)
    return FAIL(input->context, TREADLE_ERROR_INPUT,
                "%s: column 1 has no name, so it may only number the rows: name it, or save without it (index=False in "
                "pandas, row.names=FALSE in R)",
                input->name);
  double *numbers = allocate(table->rows * table->column_count, sizeof *numbers);
  if (!numbers) return OUT_OF_MEMORY(input->context);
  *vector = (host_vector){TREADLE_DOUBLE, table->rows, table->column_count, numbers};
  for (int i = 0; i < table->column_count; i++) {
    const double *column = NULL;
    TRY(treadle_table_numbers(input->context, table, i, &column));
    memcpy(numbers + i * table->rows, column, (size_t)table->rows * sizeof *column);
  }
  if (!may_have_decimal_commas(table)) return TREADLE_OK;
  return FAIL_AT_LINE(input->context, input->name, table->lines[0], "%s",
                      "the comma may be a decimal comma: write 1.5 for one number, or 1, 5 for two");
}

static treadle_status read_text(input_file *input, treadle_number_type type, host_vector *vector) {
  treadle_table *table = NULL;
  TRY(table_read(input, true, &table));
  treadle_status status = copy_columns(input, table, vector);
  if (status == TREADLE_OK && type == TREADLE_FLOAT) status = round_to_floats(input, table->lines, vector);
  treadle_table_destroy(table);
  return status;
}

/* Collections of matrices keep their right-hand sides so. */
static treadle_status read_matrix_market(input_file *input, treadle_number_type type, host_vector *vector) {
  mtx_header header;
  treadle_matrix_arrays arrays;
  TRY(mtx_read_header(input, &header));
  if (!header.is_array || header.columns == 0)
    return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: it holds %s, not a vector", input->name,
                header.is_array ? "an array without columns" : "a sparse matrix");
  TRY(mtx_read_entries(input, &header, type, &arrays));
  *vector = (host_vector){type, arrays.rows, (int)arrays.columns, (void *)arrays.values};
  return TREADLE_OK;
}

static treadle_status read_any(input_file *input, treadle_number_type type, host_vector *vector) {
  if (npy_is_next(input)) {
    TRY(npy_read_vector(input, vector));
    return type == TREADLE_FLOAT ? round_to_floats(input, NULL, vector) : TREADLE_OK;
  }
  TRY(input_expect_text(input));
  return mtx_is_next(input) ? read_matrix_market(input, type, vector) : read_text(input, type, vector);
}

treadle_status vector_file_read(treadle_context *context, const char *path, treadle_number_type type,
                                host_vector *vector) {
  input_file input;
  *vector = (host_vector){0};
  treadle_status status = input_open_any(context, path, &input);
  if (status == TREADLE_OK) status = read_any(&input, type, vector);
  return input_finish(&input, status);
}

static double number_at(const void *source, int64_t row, int column) {
  const host_vector *vector = source;
  return stored_number(vector->type, vector->numbers, column * vector->length + row);
}

treadle_status vector_file_write(treadle_context *context, const char *path, const host_vector *vector) {
  if (!path_ends_with(path, ".npy")) {
    const char *separator = path_ends_with(path, ".csv") ? ", " : " "; /* the blank rules out a decimal comma */
    return table_write_bare(context, separator, vector->columns, vector->length, number_at, vector, path);
  }
  output_file output;
  TRY(output_open(context, path, &output));
  return output_finish(&output, npy_write_vector(&output, vector));
}
