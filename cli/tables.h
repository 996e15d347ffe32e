/* The table that a command reads, and the one that it writes. */
#ifndef TREADLE_CLI_TABLES_H
#define TREADLE_CLI_TABLES_H

#include "treadle/table.h"

typedef struct {
  const char *source; /* the file, as messages call it */
  const treadle_table *table;
  int count;
  int *columns; /* those chosen, in the order asked for */
} table_choice;

/* `list` is what --columns gave: names, or numbers from 1, between commas. NULL chooses every column. */
table_choice read_table(treadle_context *context, const char *path, const char *list);

/* Of the chosen column at `place` in the list. The name is NULL without a header. */
const char *chosen_name(const table_choice *choice, int place);
const double *chosen_numbers(treadle_context *context, const table_choice *choice, int place);

void write_table(treadle_context *context, const treadle_column *columns, int count, int64_t rows, const char *path);

#endif
