#include "datasets.h"

#include "check.h"

static double value_at(const row_block *block, int64_t entry) { return block->value ? block->value[entry] : 1; }

/* Returns whether all its values are 1. */
static bool check_block(const row_block *block, const row_block *expected) {
  CHECK(block->rows > 0 && block->first_row + block->rows <= expected->rows);
  CHECK_EQUAL(block->start[0], 0);
  for (int64_t row = 0; row < block->rows; row++) {
    CHECK(block->label[row] == expected->label[block->first_row + row]);
    CHECK_EQUAL(block->first_entry + block->start[row + 1], expected->start[block->first_row + row + 1]);
  }
  bool all_ones = true;
  for (int64_t entry = 0; entry < block_entries(block); entry++) {
    CHECK_EQUAL(block->column[entry], expected->column[block->first_entry + entry]);
    CHECK(value_at(block, entry) == value_at(expected, block->first_entry + entry));
    if (value_at(block, entry) != 1) all_ones = false;
  }
  CHECK_EQUAL(block->value == NULL, all_ones);
  return all_ones;
}

void check_dataset_holds(const treadle_dataset *dataset, const row_block *expected) {
  int64_t rows = 0;
  bool all_ones = true;
  for (const row_block *block = dataset->blocks; block < dataset->blocks + dataset->block_count; block++) {
    CHECK_EQUAL(block->first_row, rows);
    CHECK_EQUAL(block->first_entry, expected->start[rows]);
    if (!check_block(block, expected)) all_ones = false;
    rows += block->rows;
  }
  CHECK_EQUAL(rows, expected->rows);
  CHECK_EQUAL(treadle_dataset_rows(dataset), rows);
  CHECK_EQUAL(treadle_dataset_entries(dataset), block_entries(expected));
  CHECK_EQUAL(dataset->all_ones, all_ones);
}

void check_sighting(sighting actual, double value, int64_t line) {
  CHECK_CLOSE(actual.value, value, 0);
  CHECK_EQUAL(actual.line, line);
}
