/* Tables, vectors in each of their formats, and the numbers that all text files are made of. */
#include "base/error.h"
#include "harness.h"
#include "io/format_number.h"
#include "io/number_type.h"
#include "io/parse_number.h"
#include "io/vector_file.h"
#include "treadle/table.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 512 };

static treadle_status read_table(treadle_context *context, const char *path, digester *contents) {
  treadle_table *table = NULL;
  TRY(treadle_table_read(context, path, &table));
  const int64_t rows = treadle_table_rows(table);
  CHECK(rows > 0 && treadle_table_columns(table) > 0);
  for (int64_t row = 0; row < rows; row++) ADD_VALUE(contents, (int64_t){treadle_table_line(table, row)});
  for (int column = 0; column < treadle_table_columns(table); column++) {
    const double *numbers = NULL;
    add_text(contents, treadle_table_name(table, column));
    if (!is_accepted(context, treadle_table_numbers(context, table, column, &numbers), path)) {
      add_text(contents, context->message);
      continue;
    }
    for (int64_t row = 0; row < rows; row++) CHECK(isfinite(numbers[row]));
    add_array(contents, numbers, rows, sizeof *numbers);
  }
  treadle_table_destroy(table);
  return TREADLE_OK;
}

static treadle_status read_vector(treadle_context *context, const char *path, digester *contents) {
  host_vector vector;
  treadle_status status = vector_file_read(context, path, TREADLE_DOUBLE, &vector);
  ADD_VALUE(contents, vector.length);
  for (int64_t i = 0; status == TREADLE_OK && i < vector.length * vector.columns; i++) {
    double number = stored_number(vector.type, vector.numbers, i);
    ADD_VALUE(contents, (double){isnan(number) ? NAN : number}); /* text keeps no NaN's payload */
  }
  free(vector.numbers);
  return status;
}

static void check_vector(treadle_context *context, const char *path) {
  if (!check_reading(context, read_vector, path)) return;
  host_vector vector;
  is_accepted(context, vector_file_read(context, path, TREADLE_FLOAT, &vector), path);
  free(vector.numbers);
  CHECK_OK(context, vector_file_read(context, path, TREADLE_DOUBLE, &vector));
  if (vector.length > 0) {
    const char *copy = empty_file();
    CHECK_OK(context, vector_file_write(context, copy, &vector));
    check_same_contents(context, read_vector, path, copy);
  }
  free(vector.numbers);
}

static void check_printing(double value) {
  char ours[NUMBER_BYTES + 1], theirs[NUMBER_BYTES + 1];
  for (int precision = DEFAULT_PRECISION; precision <= FULL_PRECISION;
       precision += FULL_PRECISION - DEFAULT_PRECISION) {
    *format_number(ours, value, precision) = '\0';
    snprintf(theirs, sizeof theirs, "%.*g", precision, value);
    if (strcmp(ours, theirs) != 0) check_fail(__FILE__, __LINE__, "%s is printed as %s", theirs, ours);
  }
}

/* The C library is the judge of the input's first word. */
static void check_number(fuzz_input input) {
  char padded[TEXT_MARGIN + LONGEST_NUMBER + 1 + TEXT_MARGIN] = "", *word = padded + TEXT_MARGIN, *end = word;
  for (size_t i = 0; i < input.size && i < LONGEST_NUMBER && isgraph((unsigned char)input.bytes[i]); i++)
    *end++ = input.bytes[i];
  if (end == word) return;
  *end = '\n';
  char *judged_end = NULL;
  double judged = strtod(word, &judged_end), with_end = 0, without_end = 0;
  bool is_number = judged_end == end && isfinite(judged);
  CHECK_EQUAL(parse_number_before(word, end, &with_end), is_number);
  CHECK_EQUAL(parse_number(word, &without_end) == end, is_number);
  if (!is_number) return;
  CHECK(with_end == judged && !signbit(with_end) == !signbit(judged));
  CHECK(without_end == judged && !signbit(without_end) == !signbit(judged));
  check_printing(judged);
}

void fuzz(treadle_context *context, fuzz_input input) {
  const char *path = file_holding(input);
  check_number(input);
  check_reading(context, read_table, path);
  check_vector(context, path);
}
