/* Tables of numbers, to and from text. docs/formats.md describes the files. */
#ifndef TREADLE_TABLE_H
#define TREADLE_TABLE_H

#include "treadle/context.h"

#include <stddef.h>
#include <stdint.h>

/* A table never changes, so threads may share one. Its rows and columns count from 0. */
typedef struct treadle_table treadle_table;

/* Reads cells between commas, semicolons, tabs or blanks, from a file, a pipe, or standard input when `path` is "-". */
TREADLE_API treadle_status treadle_table_read(treadle_context *context, const char *path, treadle_table **table);
TREADLE_API void treadle_table_destroy(treadle_table *table);

/* Both are at least 1. */
TREADLE_API int64_t treadle_table_rows(const treadle_table *table);
TREADLE_API int treadle_table_columns(const treadle_table *table);

/* NULL if the file has no header. */
TREADLE_API const char *treadle_table_name(const treadle_table *table, int column);

/* The line of the file that holds a row, counted from 1. */
TREADLE_API int64_t treadle_table_line(const treadle_table *table, int64_t row);

/* Points `numbers` at a column, which lives as long as the table. A cell that is not a finite number fails here, not
 * when the file is read, so that a column of dates or labels does no harm unless it is asked for. */
TREADLE_API treadle_status treadle_table_numbers(treadle_context *context, const treadle_table *table, int column,
                                                 const double **numbers);

/* A column to write. Its cells lie `stride` bytes apart, so they may be one member of an array of structs. */
typedef struct treadle_column {
  const char *name;
  const void *cells;
  size_t stride;
  const char *(*word_for)(int cell); /* NULL if the cells are doubles. If not they are ints; any thread may call it */
} treadle_column;

/* Writes CSV with a header; "-" is standard output. Each double has the fewest digits that read back to its bits. */
TREADLE_API treadle_status treadle_table_write(treadle_context *context, const treadle_column *columns, int count,
                                               int64_t rows, const char *path);

#endif
