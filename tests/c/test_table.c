/* Tables through the public API. tests/python/test_integrate_tables.py has the many ways to spell one. */
#include "files.h"
#include "treadle/table.h"

#include <math.h>
#include <stdio.h>

enum { ROWS = 60000 }; /* several pieces to read, and several runs to write */

static treadle_context *context;

typedef struct {
  double wide, narrow;
  int parity;
} record;

static const char *parity_word(int parity) { return parity ? "odd, surely" : "even"; }

static treadle_table *read_table(const char *path) {
  treadle_table *table = NULL;
  CHECK_OK(context, treadle_table_read(context, path, &table));
  return table;
}

static const double *numbers_of(const treadle_table *table, int column) {
  const double *numbers = NULL;
  CHECK_OK(context, treadle_table_numbers(context, table, column, &numbers));
  return numbers;
}

static void what_is_written_reads_back_to_its_bits(void) {
  static record records[ROWS];
  uint64_t state = 1;
  for (int row = 0; row < ROWS; row++)
    records[row] = (record){random_double(&state, -1022, 1023), random_double(&state, -4, 4), row % 2};
  const treadle_column columns[] = {
      {"wide, \"very\"", &records->wide, sizeof *records, NULL},
      {"parity", &records->parity, sizeof *records, parity_word},
      {"# narrow", &records->narrow, sizeof *records, NULL},
  };
  for (int threads = 1; threads <= 4; threads += 3) {
    CHECK_OK(context, treadle_context_set_threads(context, threads));
    CHECK_OK(context, treadle_table_write(context, columns, 3, ROWS, "table"));
    treadle_table *table = read_table("table");
    CHECK_EQUAL(treadle_table_rows(table), ROWS);
    CHECK_EQUAL(treadle_table_columns(table), 3);
    for (int i = 0; i < 3; i++) CHECK_CONTAINS(treadle_table_name(table, i), columns[i].name);
    const double *wide = numbers_of(table, 0), *narrow = numbers_of(table, 2);
    for (int row = 0; row < ROWS; row++) {
      CHECK(wide[row] == records[row].wide && narrow[row] == records[row].narrow);
      CHECK_EQUAL(treadle_table_line(table, row), row + 2);
    }
    treadle_table_destroy(table);
  }
}

static void numbers_are_written_with_the_fewest_digits(void) {
  const double numbers[] = {0.1, -0.0, 1234567, 1e23, 5e-324, -2.2250738585072014e-308, -INFINITY, -NAN};
  const treadle_column column = {"", numbers, sizeof *numbers, NULL};
  CHECK_OK(context, treadle_table_write(context, &column, 1, 8, "table"));
  check_file_holds("table", "\"\"\n0.1\n-0\n1234567\n1e+23\n5e-324\n-2.2250738585072014e-308\n-inf\nnan\n");
  CHECK_OK(context, treadle_table_write(context, &column, 1, 0, "table"));
  check_file_holds("table", "\"\"\n");
  CHECK_STATUS(context, treadle_table_write(context, &column, 0, 8, "table"), TREADLE_ERROR_ARGUMENT);
}

/* Every row from `first_bad` on is `bad_row`, and a comment follows each. */
static const char *write_spoilt_table(int first_bad, const char *bad_row) {
  FILE *file = fopen("table", "w");
  CHECK(file);
  for (int row = 0; row < ROWS; row++) fprintf(file, "%s\n# to fill the pieces\n", row < first_bad ? "1,2" : bad_row);
  CHECK(fclose(file) == 0);
  return "table";
}

static void the_first_fault_is_named_whichever_piece_has_it(void) {
  const double *numbers = NULL;
  treadle_table *table = read_table(write_spoilt_table(30000, "1,two"));
  CHECK_CLOSE(numbers_of(table, 0)[ROWS - 1], 1, 0);
  CHECK_STATUS(context, treadle_table_numbers(context, table, 1, &numbers), TREADLE_ERROR_INPUT);
  CHECK_CONTAINS(treadle_context_message(context), "table: line 60001: column 2: 'two' is not a number");
  CHECK_STATUS(context, treadle_table_numbers(context, table, 2, &numbers), TREADLE_ERROR_ARGUMENT);
  treadle_table_destroy(table);

  CHECK_STATUS(context, treadle_table_read(context, write_spoilt_table(40000, "1,2,3"), &table), TREADLE_ERROR_INPUT);
  CHECK_CONTAINS(treadle_context_message(context), "table: line 80001: it has 3 cells, but line 1 has 2");
  CHECK(!table);
}

static bool cancel(void *user, const char *stage, double fraction) {
  (void)user, (void)stage, (void)fraction;
  return false;
}

static void a_cancelled_write_leaves_the_old_file(void) {
  const double number = 1;
  const treadle_column column = {"one", &number, 0, NULL};
  write_text("table", "old");
  treadle_context_on_progress(context, cancel, NULL);
  CHECK_STATUS(context, treadle_table_write(context, &column, 1, ROWS, "table"), TREADLE_CANCELLED);
  treadle_context_on_progress(context, NULL, NULL);
  check_file_holds("table", "old");
  CHECK_EQUAL(count_files(), 1);
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(4);
  RUN(what_is_written_reads_back_to_its_bits);
  RUN(numbers_are_written_with_the_fewest_digits);
  RUN(the_first_fault_is_named_whichever_piece_has_it);
  RUN(a_cancelled_write_leaves_the_old_file);
  treadle_context_destroy(context);
}
