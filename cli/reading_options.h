/* The options that say how to read a table of data, for every command that reads one afresh. */
#ifndef TREADLE_CLI_READING_OPTIONS_H
#define TREADLE_CLI_READING_OPTIONS_H

#include "options.h"
#include "treadle/reading.h"

/* Start from {0}. */
typedef struct {
  const char *label;
  word_list ignored, categorical;
  treadle_missing missing;
} reading_request;

value_reader read_columns; /* onto the end of a word_list */
value_reader read_missing; /* into a treadle_missing */

/* Entries for a command's table of options. */
#define READING_OPTIONS(request)                                                                                       \
  {.name = "--label", .read = read_text, .target = &(request).label},                                                  \
      {.name = "--ignore", .read = read_columns, .target = &(request).ignored},                                        \
      {.name = "--categorical", .read = read_columns, .target = &(request).categorical}, {                             \
    .name = "--missing", .read = read_missing, .target = &(request).missing                                            \
  }

#define READING_HELP                                                                                                   \
  "Reading a table (a column is its name, or its number from 1):\n"                                                    \
  "  --label COLUMN         the column to predict, of numbers or text (default: the first)\n"                          \
  "  --ignore COLUMNS       leave these out. Repeat the option or use commas; \\, is a comma within a name\n"          \
  "  --categorical COLUMNS  make a feature of each value of these\n"                                                   \
  "  --missing RULE         for an empty cell: zero, the column's mean, or drop its row (default: refuse it)\n"        \
  "\n"

treadle_read_options reading_options(const reading_request *request);

#endif
