/* Records to rows, while the schema is still being learnt. Any thread may call this. */
#ifndef TREADLE_IO_CSV_PARSE_H
#define TREADLE_IO_CSV_PARSE_H

#include "io/csv_plan.h"

/* The texts of one piece, numbered from 0 as they first appear in it. */
typedef struct {
  name_list classes;
  name_list *categories; /* for each of the plan's sources; NULL if none is categorical */
} piece_names;

/* As csv_parse(), but the rows are not final. An entry's column is its source's place in the plan. A category's value
 * is its number in `names`, as is a text label, and a cell that waits for its column's mean is NaN. */
void csv_parse_and_learn(const csv_plan *plan, const text_piece *piece, bool with_survey, piece_names *names,
                         parsed_rows *rows, piece_outcome *outcome);

#endif
