/* Data sets from compressed sparse rows. */
#include "datasets.h"
#include "files.h"

#include <math.h>

enum { ROWS = 100000, ENTRIES = 2 * ROWS, COLUMNS = 10 };

static treadle_context *context;
static int64_t start[ROWS + 1];
static int32_t column[ENTRIES];
static double value[ENTRIES], label[ROWS];

/* Two entries a row, in several blocks, of which the first holds only ones. */
static void fill(void) {
  for (int64_t row = 0; row < ROWS; row++) {
    start[row + 1] = 2 * row + 2;
    label[row] = (double)(row % 3);
    column[2 * row] = (int32_t)(row % 5);
    column[2 * row + 1] = COLUMNS - 1;
    value[2 * row] = 1;
    value[2 * row + 1] = row < ROWS / 2 ? 1 : 0.5;
  }
}

static treadle_dataset *copy(const double *values) {
  treadle_dataset *dataset = NULL;
  CHECK_OK(context, treadle_dataset_from_csr(context, ROWS, COLUMNS, start, column, values, label, &dataset));
  check_dataset_holds(dataset, &(row_block){0, 0, ROWS, start, column, values, label, NULL});
  CHECK_EQUAL(treadle_dataset_columns(dataset), COLUMNS);
  return dataset;
}

static void copies_and_surveys(void) {
  fill();
  value[2 * 60000] = -8;
  value[2 * 99000] = 8;
  value[2 * 70000] = 0;
  value[2 * 80000] = -1e-300;
  label[30000] = 3e9;
  label[90000] = 0.5;
  treadle_dataset *dataset = copy(value);
  CHECK(dataset->block_count > 2 && !dataset->blocks[0].value);
  check_sighting(dataset->survey.largest_value, -8, 60001);
  check_sighting(dataset->survey.largest_label, 3e9, 30001);
  check_sighting(dataset->survey.non_class_label, 3e9, 30001);
  CHECK_CLOSE(dataset->survey.smallest_value, 1e-300, 0);
  treadle_dataset_destroy(dataset);
}

static void check_stretch(const treadle_dataset *dataset, int64_t first_row, int64_t rows) {
  static int64_t some_starts[ROWS + 1];
  static int32_t some_columns[ENTRIES];
  static double some_values[ENTRIES];
  int64_t first = start[first_row], entries = start[first_row + rows] - first;
  dataset_copy_starts(dataset, first_row, rows + 1, some_starts);
  dataset_copy_entries(dataset, first, entries, some_columns, NULL);
  dataset_copy_entries(dataset, first, entries, NULL, some_values);
  for (int64_t i = 0; i <= rows; i++) CHECK_EQUAL(some_starts[i], start[first_row + i]);
  for (int64_t k = 0; k < entries; k++)
    CHECK(some_columns[k] == column[first + k] && some_values[k] == value[first + k]);
}

static void gives_back_stretches_that_cross_blocks(void) {
  fill();
  treadle_dataset *dataset = copy(value);
  int64_t border = dataset->blocks[1].first_row;
  const int64_t edges[] = {0, 1, border - 1, border, border + 1, ROWS - 1, ROWS};
  for (size_t last = 0; last < sizeof edges / sizeof *edges; last++)
    for (size_t first = 0; first <= last; first++) check_stretch(dataset, edges[first], edges[last] - edges[first]);
  treadle_dataset_destroy(dataset);
}

static void takes_null_for_ones(void) {
  fill();
  treadle_dataset *dataset = copy(NULL);
  check_sighting(dataset->survey.largest_value, 1, 1);
  CHECK_EQUAL(dataset->survey.non_class_label.line, 0);
  treadle_dataset_destroy(dataset);
}

static void takes_rows_without_entries(void) {
  treadle_dataset *dataset = NULL;
  const int64_t empty[] = {0, 0, 0};
  CHECK_OK(context, treadle_dataset_from_csr(context, 2, 0, empty, NULL, NULL, label, &dataset));
  check_dataset_holds(dataset, &(row_block){.rows = 2, .start = empty, .label = label});
  CHECK(dataset->survey.largest_value.line == 0 && isinf(dataset->survey.smallest_value));
  treadle_dataset_destroy(dataset);
}

static void check_refusal(int64_t rows, int64_t columns, const char *message) {
  treadle_dataset *dataset = NULL;
  CHECK_STATUS(context, treadle_dataset_from_csr(context, rows, columns, start, column, value, label, &dataset),
               TREADLE_ERROR_INPUT);
  CHECK_CONTAINS(treadle_context_message(context), message);
  CHECK(!dataset);
}

/* Each fault comes before the ones already there. */
static void names_the_first_bad_row(void) {
  fill();
  check_refusal(0, COLUMNS, "0 rows");
  check_refusal(ROWS, MOST_COLUMNS + 1, "2147483647 columns");
  check_refusal(ROWS, COLUMNS - 1, "row 1: a column number is out of range");
  value[2 * 90000] = NAN;
  check_refusal(ROWS, COLUMNS, "row 90001: a value is NaN");
  label[60000] = -INFINITY;
  check_refusal(ROWS, COLUMNS, "row 60001: the label is infinite");
  column[2 * 30000] = COLUMNS - 1;
  check_refusal(ROWS, COLUMNS, "row 30001: a column appears twice");
  column[2 * 4 + 1] = 0;
  check_refusal(ROWS, COLUMNS, "row 5: the column numbers do not rise");
  start[3] = 1;
  check_refusal(ROWS, COLUMNS, "row 3: it ends before it starts");
}

int main(void) {
  context = cpu_context(3);
  RUN(copies_and_surveys);
  RUN(gives_back_stretches_that_cross_blocks);
  RUN(takes_null_for_ones);
  RUN(takes_rows_without_entries);
  RUN(names_the_first_bad_row);
  treadle_context_destroy(context);
  return 0;
}
