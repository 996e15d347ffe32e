/* The first records of a table, by which its dialect is judged. They stay in the input. */
#ifndef TREADLE_IO_CSV_SAMPLE_H
#define TREADLE_IO_CSV_SAMPLE_H

#include "io/cells.h"
#include "io/input_file.h"

enum {
  MOST_SAMPLED_RECORDS = 256,
  MOST_TABLE_COLUMNS = 1 << 20 /* each costs about 100 bytes, and 30 more for each thread */
};

/* One that has something in it: not a comment, and not an empty row. */
typedef struct {
  const char *begin, *end;
  const char *comment; /* the last between it and the record before, or NULL */
  bool follows_gap;    /* an empty row */
  bool is_broken;      /* in its quotes */
  int64_t cells;
  int64_t used;   /* the cells up to the last that is not empty */
  int64_t filled; /* those that are not empty */
} csv_record;

/* Starts as zeros. */
typedef struct {
  buffer storage;
  text_piece text;
  char separator;
  int64_t usual_cells; /* what most records have */
  int count;
  csv_record records[MOST_SAMPLED_RECORDS];
} csv_sample;

/* Finds the separator and at least one record. Release the storage even after a failure. */
treadle_status csv_sample_input(input_file *input, csv_sample *sample);

static inline cell_cursor sample_cursor(const csv_sample *sample, const char *begin) {
  return (cell_cursor){.next = begin, .separator = sample->separator, .limit = sample->text.end};
}

/* Measures the record at `begin`, which may be empty. */
csv_record measure_record(const text_piece *text, const char *begin, char separator);

int64_t count_line_ends(const char *begin, const char *end);

treadle_status csv_refuse_no_rows(input_file *input);

#endif
