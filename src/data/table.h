/* A table in host memory, kept by columns. */
#ifndef TREADLE_DATA_TABLE_H
#define TREADLE_DATA_TABLE_H

#include "treadle/table.h"

typedef struct {
  char *name;      /* NULL without a header */
  double *numbers; /* one a row */
  char *fault;     /* the message about its first cell that is not a finite number, or NULL */
} table_column;

struct treadle_table {
  int column_count;
  table_column *columns;
  int64_t rows, capacity;
  int64_t *lines;                 /* one a row */
  bool starts_like_decimal_comma; /* its first line is such as 1,5 */
};

/* Without rows or names. NULL when memory runs out. */
treadle_table *table_create(int columns);

/* Makes room for `more` rows. False when memory runs out. */
bool table_reserve(treadle_table *table, int64_t more);

#endif
