/* One row or column of a sparse matrix at a time, for coordinate descent.
 *
 * These loops wait on memory: 8 bytes an entry from a line at a random place, and a number at a random index.
 * They are therefore scalar, inlined, and the same at every vector level. */
#ifndef TREADLE_BACKEND_CPU_LINE_H
#define TREADLE_BACKEND_CPU_LINE_H

#include "backend/cpu/matrix.h"
#include "backend/values.h"

typedef enum { LINE_OF_ONES, LINE_ROUNDED, LINE_EXACT } line_values;

typedef struct {
  const sparse_lines *lines;
  int64_t first, last;
  line_values values;
} sparse_line;

/* Unless it is `exact`, its values are the nearest floats. */
PORTABLE sparse_line line_between(const sparse_lines *lines, int64_t first, int64_t last, bool exact) {
  line_values values = !lines->high ? LINE_OF_ONES : exact || lines->raw ? LINE_EXACT : LINE_ROUNDED;
  return (sparse_line){lines, first, last, values};
}

PORTABLE sparse_line line_at(const sparse_lines *lines, int64_t number, bool exact) {
  return line_between(lines, lines->start[number], lines->start[number + 1], exact);
}

PORTABLE int64_t line_entries(sparse_line line) { return line.last - line.first; }

/* Runs a statement with `index` and `value` set to those of each entry, in a loop for each kind of value. */
#define FOR_EACH_ENTRY(line, statement)                                                                                \
  do {                                                                                                                 \
    const sparse_lines all = *(line).lines;                                                                            \
    if ((line).values == LINE_ROUNDED)                                                                                 \
      ENTRY_LOOP(line, all.high[entry], statement)                                                                     \
    else if ((line).values == LINE_EXACT)                                                                              \
      ENTRY_LOOP(line, value_join(all.high[entry], all.low[entry], all.raw), statement)                                \
    else                                                                                                               \
      ENTRY_LOOP(line, 1, statement)                                                                                   \
  } while (0)

#define ENTRY_LOOP(line, entry_value, statement)                                                                       \
  for (int64_t entry = (line).first; entry < (line).last; entry++) {                                                   \
    const int64_t index = all.index[entry];                                                                            \
    const double value = (entry_value);                                                                                \
    (void)index;                                                                                                       \
    statement;                                                                                                         \
  }

/* Two sums take turns, so that an addition does not wait for the one before. */
PORTABLE void add_in_turn(double *next, double *other, double term) {
  double sum = *next + term;
  *next = *other;
  *other = sum;
}

PORTABLE double line_dot(sparse_line line, const double *vector) {
  double next = 0, other = 0;
  FOR_EACH_ENTRY(line, add_in_turn(&next, &other, value * vector[index]));
  return next + other;
}

PORTABLE double line_square(sparse_line line) {
  double next = 0, other = 0;
  FOR_EACH_ENTRY(line, add_in_turn(&next, &other, value * value));
  return next + other;
}

/* Of the line times the weights. */
PORTABLE double line_weighted_square(sparse_line line, const double *weight) {
  double next = 0, other = 0;
  FOR_EACH_ENTRY(line, add_in_turn(&next, &other, value * weight[index] * (value * weight[index])));
  return next + other;
}

/* The vector's elements are `stride` apart. */
PORTABLE void line_add(sparse_line line, double factor, double *vector, int64_t stride) {
  FOR_EACH_ENTRY(line, vector[index * stride] += factor * value);
}

/* Likewise, and returns the product with the vector as it was. */
PORTABLE double line_dot_and_add(sparse_line line, double factor, double *vector, int64_t stride) {
  double next = 0, other = 0;
  FOR_EACH_ENTRY(
      line, (add_in_turn(&next, &other, value * vector[index * stride]), vector[index * stride] += factor * value));
  return next + other;
}

enum { DOTS_AT_ONCE = 4 };

PORTABLE void add_to_dots(double value, const double *row, const int *column, double *dot) {
  for (int c = 0; c < DOTS_AT_ONCE; c++) dot[c] += value * row[column[c]];
}

/* Products with DOTS_AT_ONCE of the columns of a table whose rows are `stride` apart. */
PORTABLE void line_dots(sparse_line line, const double *table, int64_t stride, const int *column, double *dots) {
  double dot[DOTS_AT_ONCE] = {0};
  FOR_EACH_ENTRY(line, add_to_dots(value, table + index * stride, column, dot));
  memcpy(dots, dot, sizeof dot);
}

/* Asks for the start of a line. The processor follows a longer one by itself. */
PORTABLE void line_prefetch(sparse_line line) {
  enum { ENTRIES_A_CACHE_LINE = 16, MOST_ENTRIES = 8 * ENTRIES_A_CACHE_LINE };
  int64_t last = least(line.last + ENTRIES_A_CACHE_LINE - 1, line.first + MOST_ENTRIES);
  for (int64_t entry = line.first; entry < last; entry += ENTRIES_A_CACHE_LINE) {
    __builtin_prefetch(line.lines->index + least(entry, line.last));
    if (line.values != LINE_OF_ONES) __builtin_prefetch(line.lines->high + least(entry, line.last));
  }
}

#endif
