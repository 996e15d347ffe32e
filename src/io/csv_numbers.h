/* The short way through a record that holds nothing but numbers, each written plainly. */
#ifndef TREADLE_IO_CSV_NUMBERS_H
#define TREADLE_IO_CSV_NUMBERS_H

#include "io/csv_plan.h"

/* The arrays have room for each of the plan's sources. */
typedef struct {
  double label;
  int64_t entries;
  int32_t *column;
  double *value;
} csv_row;

/* Whether the plan has such records, with their features in the file's order. */
bool csv_has_only_numbers(const csv_plan *plan);

/* Returns the record's line end, or NULL if it is of any other kind. */
const char *csv_take_numbers(const csv_plan *plan, const char *record, csv_row *row);

#endif
