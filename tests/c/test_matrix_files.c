/* The readers of Matrix Market files and of vectors. */
#include "files.h"

#include "io/number_type.h"
#include "treadle/matrix_files.h"

#include <stdio.h>

#define COORDINATE "%%MatrixMarket matrix coordinate "
#define GENERAL COORDINATE "real general\n"
#define ARRAY "%%MatrixMarket matrix array "
#define COUNT(list) (sizeof(list) / sizeof *(list))

static treadle_context *context;

/* The four cells of a 2 by 2 matrix, column after column. */
static void check_cells(const char *path, treadle_number_type type, const double *expected) {
  treadle_matrix_arrays arrays = TREADLE_MATRIX_ARRAYS_INIT;
  CHECK_OK(context, treadle_matrix_arrays_read(context, path, type, &arrays));
  CHECK(arrays.rows == 2 && arrays.columns == 2 && arrays.type == type);
  const int32_t *row_of = arrays.row_of, *column_of = arrays.column_of;
  const bool is_dense = arrays.format == TREADLE_DENSE_COLUMNS;
  double cells[4] = {0};
  for (int64_t i = 0; i < (is_dense ? 4 : arrays.entries); i++)
    cells[is_dense ? i : row_of[i] + 2 * column_of[i]] += arrays.values ? stored_number(type, arrays.values, i) : 1;
  for (int i = 0; i < 4; i++) CHECK(cells[i] == expected[i]);
  treadle_matrix_arrays_release(&arrays);
}

static void reads_every_form_of_matrix(void) {
  static const struct {
    const char *text;
    double cells[4];
  } FORMS[] = {
      {GENERAL "2 2 0\n", {0}},
      {GENERAL "2 2 3\n1 2 1.5\n2 1 -inf\n1 2 2", {0, -INFINITY, 3.5, 0}},
      {GENERAL "+2 2 3\n+1 1 +.5\n002 1 0.25D+01\n2 2 -125d-3\n", {0.5, 2.5, 0, -0.125}},
      {GENERAL "2 2 1\n1 1 0.50000000000000000000000000000000000000000\n", {0.5}},
      {"\xEF\xBB\xBF\n %matrixmarket MATRIX\tCoordinate Double GENERAL\r\n%\r\n\r\n 2\t2 1 % sizes\r\n% late\r\n"
       "\t2  2\t4 % entry\r\n\r\n",
       {0, 0, 0, 4}},
      {COORDINATE "real general\r2 2 1\r1 2 3\r", {0, 0, 3, 0}},
      {COORDINATE "integer symmetric\n2 2 2\n1 1 3\n2 1 -4.0\n", {3, -4, -4, 0}},
      {COORDINATE "unsigned-integer symmetric\n2 2 1\n1 2 5\n", {0, 5, 5, 0}},
      {COORDINATE "real skew-symmetric\n2 2 2\n1 2 5\n2 2 0\n", {0, -5, 5, 0}},
      {COORDINATE "pattern general\n2 2 2\n1 2\n2 2 9\n", {0, 0, 1, 1}},
      {COORDINATE "pattern skew-symmetric\n2 2 1\n2 1\n", {0, 1, -1, 0}},
      {ARRAY "real general\n2 2\n1\n2\n3\n4", {1, 2, 3, 4}},
      {ARRAY "integer symmetric\n2 2\n1\n2\n3\n", {1, 2, 2, 3}},
      {ARRAY "real skew-symmetric\n2 2\n7\n", {0, 7, -7, 0}},
  };
  for (size_t i = 0; i < COUNT(FORMS); i++) {
    check_cells(write_text("a", FORMS[i].text), TREADLE_DOUBLE, FORMS[i].cells);
    check_cells(pipe_text(FORMS[i].text), TREADLE_FLOAT, FORMS[i].cells);
  }
}

static void names_the_line_and_cause_of_a_bad_matrix(void) {
  static const char *const FAULTS[][2] = {
      {"2 2 1\n1 1 1\n", "line 1: no MatrixMarket banner"},
      {"%%MatrixMarket vector coordinate real general\n", "line 1: the object must be matrix, not 'vector'"},
      {COORDINATE "real\n", "line 1: the banner lacks the symmetry"},
      {COORDINATE "real general 0-based\n", "line 1: '0-based' follows the banner"},
      {COORDINATE "complex general\n", "line 1: the field is 'complex', but complex matrices are not supported"},
      {COORDINATE "real Hermitian\n", "line 1: the symmetry is 'Hermitian', but complex"},
      {ARRAY "pattern general\n", "line 1: a pattern needs the format coordinate"},
      {GENERAL "% nothing\n", "line 2: the file ends before its line of sizes"},
      {GENERAL "2 2\n", "line 2: the line of sizes lacks the number of entries"},
      {GENERAL "2 -2 1\n", "line 2: the number of columns must be a whole number from 0, not '-2'"},
      {GENERAL "2147483648 2 1\n", "line 2: '2147483648' rows are too many"},
      {GENERAL "2 2 99999999999999999999999\n", "line 2: '99999999999999999999999' entries are too many"},
      {GENERAL "2 2 9223372036854775807\n1 1 1\n", "line 2: 9223372036854775807 entries promised, 1 found"},
      {ARRAY "real general\n1000000 1000000\n1\n", "line 2: 1000000000000 entries promised, 1 found"},
      {ARRAY "real general\n2 2 4\n", "line 2: '4' follows the sizes"},
      {ARRAY "real general\n2 2\n1 2\n3 4\n", "line 3: '2' follows the value"},
      {ARRAY "real symmetric\n2 2\n1\n2\n2\n3\n", "line 2: 3 entries promised, 4 found"},
      {COORDINATE "real symmetric\n2 3 0\n", "line 2: a symmetric or skew-symmetric matrix must be square"},
      {GENERAL "2 2 1\n1 1 1\n2 2 1\n", "line 2: 1 entry promised, 2 found"},
      {GENERAL "2 2 1\n0 1 1\n", "line 3: the row '0' is out of range: the 2 rows count from 1"},
      {GENERAL "2 2 1\n1 3 1\n", "line 3: the column '3' is out of range"},
      {GENERAL "2 2 1\n18446744073709551617 1 1\n", "line 3: the row '18446744073709551617' is out of range"},
      {GENERAL "2 2 1\n1 1.5\n", "line 3: the column '1.5' is not a whole number"},
      {GENERAL "2 2 1\n1", "line 3: the entry lacks its column"},
      {GENERAL "2 2 1\n1 1\n", "line 3: the entry lacks its value"},
      {GENERAL "2 2 1\n1 1 1 0\n", "line 3: '0' follows the value"},
      {GENERAL "2 2 1\n1 1 1,5\n", "line 3: the value '1,5' has a comma"},
      {GENERAL "2 2 1\n1 1 1.5-100\n", "line 3: the value '1.5-100' is not a number"},
      {GENERAL "2 2 1\n1 1 1e999\n", "line 3: the value '1e999' is too large for a double"},
      {GENERAL "2 2 1\n1 1 -1e39\n", "line 3: the value '-1e39' is too large for a float"},
      {COORDINATE "integer general\n2 2 1\n1 1 1.5\n", "line 3: the value '1.5' is not an integer"},
      {COORDINATE "real skew-symmetric\n2 2 1\n1 1 3\n", "line 3: the diagonal of a skew-symmetric matrix must be 0"},
      {COORDINATE "real symmetric\n2 2 3\n2 1 3\n1 2 3\nx\n",
       "line 4: the entry is above the diagonal, but that of line 3 is below it"},
  };
  for (size_t i = 0; i < 2 * COUNT(FAULTS); i++) {
    const char *text = FAULTS[i / 2][0], *path = i % 2 ? pipe_text(text) : write_text("a", text);
    treadle_matrix *matrix = NULL;
    CHECK_STATUS(context, treadle_matrix_read(context, path, TREADLE_FLOAT, &matrix), TREADLE_ERROR_INPUT);
    CHECK_CONTAINS(treadle_context_message(context), FAULTS[i / 2][1]);
  }
}

enum { LONG_ENTRIES = 60000, LONG_SIZE = 1 << 20 }; /* about 2 MB, in several pieces */

typedef struct {
  int row, column;
  double value;
} entry;

static entry random_entry(uint64_t *state) {
  int row = 1 + random_below(state, LONG_SIZE - 1), column = random_below(state, row);
  return (entry){row, column, random_double(state, -80, 80)};
}

/* From entry `spoilt` on, every thousandth is above the diagonal. */
static const char *write_long_file(int spoilt) {
  FILE *file = fopen("long", "w");
  CHECK(file);
  fprintf(file, "%s%d %d %d\n", COORDINATE "real skew-symmetric\n", LONG_SIZE, LONG_SIZE, LONG_ENTRIES);
  uint64_t state = 1;
  for (int i = 0; i < LONG_ENTRIES; i++) {
    entry next = random_entry(&state);
    if (i >= spoilt && i % 1000 == 0) next = (entry){next.column, next.row, next.value};
    fprintf(file, i % 2 ? "%d %d %.17g\n" : "%d %d %.16E\n", next.row + 1, next.column + 1, next.value);
  }
  CHECK_EQUAL(fclose(file), 0);
  return "long";
}

static void threads_change_neither_entries_nor_faults(void) {
  for (int threads = 1; threads <= 5; threads += 2) {
    treadle_context *own = cpu_context(threads);
    treadle_matrix_arrays arrays = TREADLE_MATRIX_ARRAYS_INIT;
    CHECK_OK(own, treadle_matrix_arrays_read(own, write_long_file(LONG_ENTRIES), TREADLE_DOUBLE, &arrays));
    CHECK_EQUAL(arrays.entries, 2 * LONG_ENTRIES);
    const int32_t *row_of = arrays.row_of, *column_of = arrays.column_of;
    const double *values = arrays.values;
    uint64_t state = 1;
    for (int64_t i = 0; i < arrays.entries; i += 2) {
      entry next = random_entry(&state);
      CHECK(row_of[i] == next.row && column_of[i] == next.column && values[i] == next.value);
      CHECK(row_of[i + 1] == next.column && column_of[i + 1] == next.row && values[i + 1] == -next.value);
    }
    treadle_matrix_arrays_release(&arrays);
    CHECK_STATUS(own, treadle_matrix_arrays_read(own, write_long_file(40000), TREADLE_DOUBLE, &arrays),
                 TREADLE_ERROR_INPUT);
    CHECK_CONTAINS(treadle_context_message(own), "long: line 40003: the entry is above the diagonal");
    treadle_context_destroy(own);
  }
}

static void prepares_what_it_reads(void) {
  treadle_matrix *matrix = NULL;
  treadle_matrix_info info = TREADLE_MATRIX_INFO_INIT;
  CHECK_OK(context, treadle_matrix_read(context, write_text("a", GENERAL "5 7 1\n1 1 1\n"), TREADLE_FLOAT, &matrix));
  CHECK_OK(context, treadle_matrix_describe(context, matrix, &info));
  CHECK(info.rows == 5 && info.columns == 7 && info.entries == 1 && info.type == TREADLE_FLOAT);
  treadle_matrix_destroy(matrix);
}

static void refuses_bad_arguments(void) {
  treadle_vector *vector = NULL;
  treadle_matrix_arrays unstarted = {0};
  CHECK_STATUS(context, treadle_matrix_arrays_read(context, "a", TREADLE_FLOAT, &unstarted), TREADLE_ERROR_ARGUMENT);
  CHECK_STATUS(context, treadle_matrix_read(context, "a", TREADLE_FLOAT, NULL), TREADLE_ERROR_ARGUMENT);
  CHECK_STATUS(context, treadle_vector_read(context, NULL, TREADLE_FLOAT, &vector), TREADLE_ERROR_ARGUMENT);
  CHECK_STATUS(context, treadle_vector_read(context, "a", (treadle_number_type)2, &vector), TREADLE_ERROR_ARGUMENT);
  CHECK_STATUS(context, treadle_vector_write(context, NULL, "y"), TREADLE_ERROR_ARGUMENT);
}

static void reads_and_writes_every_form_of_vector(void) {
  static const char *const FORMS[][2] = {
      {"1\n-2.5", "1\n-2.5\n"},
      {"\xEF\xBB\xBF# comment\r\nforce\r\n +1 \r\n\r\n0.25D+01\r\n", "1\n2.5\n"},
      {"NaN\n-Infinity\ninf\n", "nan\n-inf\ninf\n"},
      {"1 2\n3\t4\n", "1 2\n3 4\n"},
      {"1, 2\n3, 4\n", "1 2\n3 4\n"},
      {"1,2\n3.5,4\n", "1 2\n3.5 4\n"},
      {ARRAY "real general\n2 2\n1\n3\n2\n4\n", "1 2\n3 4\n"},
  };
  for (size_t i = 0; i < 2 * COUNT(FORMS); i++) {
    treadle_vector *vector = NULL;
    treadle_number_type type = i % 2 ? TREADLE_FLOAT : TREADLE_DOUBLE;
    CHECK_OK(context, treadle_vector_read(context, write_text("x", FORMS[i / 2][0]), type, &vector));
    CHECK_OK(context, treadle_vector_write(context, vector, "y"));
    check_file_holds("y", FORMS[i / 2][1]);
    treadle_vector_destroy(vector);
  }
}

static void names_the_line_and_cause_of_a_bad_vector(void) {
  static const char *const FAULTS[][2] = {
      {"", "x: the file is empty"},
      {"# only this\n", "x: the file has no rows of numbers"},
      {"1\ntwo\n", "x: line 2: column 1: 'two' is not a number"},
      {"1\n2 3\n", "x: line 2: it has 2 cells, but line 1 has 1"},
      {"1;\n2;3\n", "x: line 2: it has 2 cells"},
      {"1 2\n1e999 2\n", "x: line 2: column 1: '1e999' is too large for a double"},
      {"1\n\n1e39\n", "x: line 3: the number 1e+39 is too large for a float"},
      {"1,5\n-2,5E-03\n", "x: line 1: the comma may be a decimal comma"},
      {ARRAY "real general\n3 1\n1\n", "x: line 2: 3 entries promised, 1 found"},
  };
  for (size_t i = 0; i < COUNT(FAULTS); i++) {
    treadle_vector *vector = NULL;
    CHECK_STATUS(context, treadle_vector_read(context, write_text("x", FAULTS[i][0]), TREADLE_FLOAT, &vector),
                 TREADLE_ERROR_INPUT);
    CHECK_CONTAINS(treadle_context_message(context), FAULTS[i][1]);
  }
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(2);
  RUN(reads_every_form_of_matrix);
  RUN(names_the_line_and_cause_of_a_bad_matrix);
  RUN(threads_change_neither_entries_nor_faults);
  RUN(prepares_what_it_reads);
  RUN(refuses_bad_arguments);
  RUN(reads_and_writes_every_form_of_vector);
  RUN(names_the_line_and_cause_of_a_bad_vector);
  treadle_context_destroy(context);
}
