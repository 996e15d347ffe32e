/* What stands above the rows of a table: titles and the header. */
#ifndef TREADLE_IO_CSV_HEAD_H
#define TREADLE_IO_CSV_HEAD_H

#include "io/csv_header.h"

enum { MOST_NAME_BYTES = 4096 }; /* of a heading, a class or a category */

/* Starts as zeros. */
typedef struct {
  csv_sample sample;
  int first_row;      /* among the sample's records */
  int64_t columns;    /* without those that only trailing separators make */
  int64_t first_line; /* of the header, or else of the first row */
  name_list headings; /* empty without a header */
  bool has_index;     /* the first column has no name, and numbers or names the rows */
} csv_head;

/* Takes the lines above the first row, and tells the input how records end. Release the head even after a failure. */
treadle_status csv_head_read(input_file *input, const header_clues *clues, csv_head *head);
void csv_head_release(csv_head *head);

/* The first of a column's sampled cells that is not missing; empty if there is none. */
token csv_first_value(const csv_head *head, int64_t column);

/* The two signs of an index: it rises by 1 throughout the sample, or the header has no name for it. */
bool csv_counts_rows(const csv_head *head, int64_t column);
bool csv_is_unnamed(const csv_head *head, int64_t column);

/* Why a cell cannot be a name; NULL if it can. */
const char *name_fault(token cell);

#endif
