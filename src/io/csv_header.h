/* Whether a record names the columns, or is the first row. */
#ifndef TREADLE_IO_CSV_HEADER_H
#define TREADLE_IO_CSV_HEADER_H

#include "data/names.h"
#include "io/csv_sample.h"

typedef enum {
  HEADER_NO,
  HEADER_YES,
  HEADER_LIKELY,   /* worth a warning */
  HEADER_AMBIGUOUS /* numbers that could be either */
} header_verdict;

/* What the caller knows of the names. */
typedef struct {
  const name_list *expected; /* the training data's headings, or the names in the options */
  bool follows_schema;
} header_clues;

/* Judges a record against those below it. False when memory runs out. */
bool judge_header(const csv_sample *sample, int record, const header_clues *clues, header_verdict *verdict);

#endif
