/* Counts the entries in each column of a data set on the host, and orders columns by those counts. */
#ifndef TREADLE_BACKEND_COLUMN_CENSUS_H
#define TREADLE_BACKEND_COLUMN_CENSUS_H

#include "backend/backend.h"

/* The rows are cut into parts, and each part counts its own entries in every column of the source. */
typedef struct {
  int parts;
  int64_t columns;
  int32_t *count; /* parts x columns, from malloc(); NULL if memory ran out */
} column_census;

column_census column_census_take(const matrix_source *source, int threads);

/* Those that a part counts. */
row_range column_census_rows(const column_census *census, const treadle_dataset *data, int part);

typedef struct {
  int64_t used;       /* indices that have entries */
  int64_t first_lone; /* the first place of those that have only one */
  int32_t *source;    /* a new array of the index in each place; NULL if memory ran out */
} fullness_order;

/* Turns each index's count of entries into its place, from the fullest, so that the numbers most in demand share a
 * cache. Indices without entries get no place. */
fullness_order order_by_fullness(int32_t *count_then_place, int64_t indices);

/* Likewise for a census, which may have failed. `place` gets a new array, or NULL. */
fullness_order column_census_order(const column_census *census, int32_t **place);

#endif
