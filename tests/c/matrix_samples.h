/* Random matrices, as lists of entries and as the arrays that a caller would pass. */
#ifndef TREADLE_TESTS_MATRIX_SAMPLES_H
#define TREADLE_TESTS_MATRIX_SAMPLES_H

#include "product_judge.h"

typedef enum {
  PATTERN_UNIFORM,
  PATTERN_SKEWED_COLUMNS, /* by Zipf's law, with the full ones anywhere */
  PATTERN_SKEWED_ROWS,
  PATTERN_SKEWED_BOTH,
  PATTERN_BANDED,
  PATTERN_LONG_ROW, /* half of the entries are in one */
  PATTERN_LONG_COLUMN,
  PATTERN_GAPS,   /* two rows and columns in three are empty */
  PATTERN_FILLED, /* each cell has one entry or none; if there are enough, each has one */
  PATTERN_COUNT
} sample_pattern;

typedef enum {
  SAMPLE_MIXED,  /* some are stored zeros */
  SAMPLE_FLOATS, /* in either type */
  SAMPLE_ONES,
  SAMPLE_NO_VALUES,
  SAMPLE_NOT_FINITE, /* a few of them */
  SAMPLE_VALUES_COUNT
} sample_values;

typedef struct {
  sample_pattern pattern;
  int64_t rows, columns, entries; /* about so many */
  sample_values values;
  bool tidy; /* sorted and without repeats */
} matrix_sample;

/* Its values are exact in `type`. The caller frees the entries. */
entry_list sample_entries(const matrix_sample *sample, number_type type, uint64_t *state);

/* Sets the sizes and pointers of arrays whose format, types and memory are chosen. In the memory of `holder`, each
 * starts `shift` numbers into its allocation, and so far apart are the lines of a dense format. */
typedef struct {
  treadle_matrix_arrays arrays;
  backend *holder;
  int shift, count;
  void *allocations[4];
} sample_arrays;

void sample_arrays_fill(sample_arrays *sample, const entry_list *list, bool with_values);
void sample_arrays_release(sample_arrays *sample);

#endif
