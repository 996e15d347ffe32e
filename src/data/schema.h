/* How a file's text became labels and features, which a model keeps so that other files can be read to match. */
#ifndef TREADLE_DATA_SCHEMA_H
#define TREADLE_DATA_SCHEMA_H

#include "data/names.h"
#include "treadle/reading.h"

typedef enum { COLUMN_NUMBER, COLUMN_CATEGORY, COLUMN_LABEL, COLUMN_IGNORED } column_role;

/* Features follow the order of the columns: one for a number, and one for each of a category's values. */
typedef struct {
  column_role role;
  double fill;      /* for an empty cell of a number, under TREADLE_MISSING_MEAN */
  name_list values; /* of a category, in the order in which they first appear */
} schema_column;

/* Starts as zeros, which stand for LIBSVM text with indices from 1. */
typedef struct {
  bool zero_based;   /* LIBSVM's indices */
  name_list classes; /* text labels: name i has the label i + 1. Empty when labels are numbers */

  int64_t column_count; /* of a table, in the file's order; otherwise 0 */
  schema_column *columns;
  name_list headings; /* one for each column; empty if the table had no header */
  treadle_missing missing;
} data_schema;

/* Whether LIBLINEAR's way of reading gives the same rows, so that a model has nothing to remember. */
bool schema_is_plain(const data_schema *schema);

int64_t column_features(const schema_column *column);
int64_t schema_features(const data_schema *schema);

/* NULL if the label has no name. */
const char *schema_class_name(const data_schema *schema, int label);

/* `to` starts as zeros. Release it even after a failure. */
treadle_status schema_copy(treadle_context *context, const data_schema *from, data_schema *to);
void schema_release(data_schema *schema);

#endif
