#include "tables.h"

#include "console.h"
#include "files.h"
#include "interrupt.h"
#include "options.h"
#include "progress.h"

#include <stdlib.h>
#include <string.h>

/* -1 if no column has that name. */
static int column_named(const table_choice *choice, const char *wanted, int (*compare)(const char *, const char *)) {
  int found = -1;
  for (int i = 0; i < treadle_table_columns(choice->table); i++) {
    const char *name = treadle_table_name(choice->table, i);
    if (!name || compare(name, wanted) != 0) continue;
    if (found >= 0) fail("%s: columns %d and %d are both called '%s'", choice->source, found + 1, i + 1, wanted);
    found = i;
  }
  return found;
}

/* Case matters only where it tells two columns apart, as it does t and T. */
static int find_column(const table_choice *choice, const char *wanted) {
  int count = treadle_table_columns(choice->table), found = column_named(choice, wanted, strcmp);
  if (found < 0) found = column_named(choice, wanted, strcasecmp);
  if (found >= 0) return found;
  char *end = NULL;
  long number = strtol(wanted, &end, 10);
  if (*end || number < 1 || number > count)
    fail("%s: there is no column '%s': give %sa number from 1 to %d", choice->source, wanted,
         treadle_table_name(choice->table, 0) ? "a name from the header or " : "", count);
  return (int)number - 1;
}

table_choice read_table(treadle_context *context, const char *path, const char *list) {
  treadle_table *table = NULL;
  require(context, treadle_table_read(context, path, &table));
  table_choice choice = {.source = input_name(path), .table = table};
  word_list wanted = list ? split_word(list, ',') : (word_list){0};
  choice.count = list ? wanted.count : treadle_table_columns(table);
  choice.columns = require_memory(choice.count, sizeof *choice.columns);
  for (int i = 0; i < choice.count; i++) choice.columns[i] = list ? find_column(&choice, wanted.words[i]) : i;
  return choice;
}

const char *chosen_name(const table_choice *choice, int place) {
  return treadle_table_name(choice->table, choice->columns[place]);
}

const double *chosen_numbers(treadle_context *context, const table_choice *choice, int place) {
  const double *numbers = NULL;
  require(context, treadle_table_numbers(context, choice->table, choice->columns[place], &numbers));
  return numbers;
}

void write_table(treadle_context *context, const treadle_column *columns, int count, int64_t rows, const char *path) {
  if (is_standard_stream(path)) progress_follow(context, true); /* a bar would land among the rows on a terminal */
  interrupt_defer();
  require(context, treadle_table_write(context, columns, count, rows, path));
}
