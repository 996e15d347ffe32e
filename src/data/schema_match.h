/* Finding the features and classes of one schema in another. */
#ifndef TREADLE_DATA_SCHEMA_MATCH_H
#define TREADLE_DATA_SCHEMA_MATCH_H

#include "data/schema.h"

/* Whether rows that were read by each have their features and labels in the same places. */
bool schemas_agree(const data_schema *first, const data_schema *second);

typedef struct {
  int64_t *table; /* between two tables, the answer for each feature; otherwise NULL. The caller frees it */
  int shift;      /* otherwise, what keeps a LIBSVM index the same */
} feature_match;

/* Columns match by name if both have names, and otherwise by number. False when memory runs out. */
bool schema_match_features(const data_schema *from, const data_schema *to, feature_match *match);

/* The number in `to` of a feature of `from`; -1 if it is known to have none. */
static inline int64_t matching_feature(const feature_match *match, int64_t feature) {
  return match->table ? match->table[feature] : feature + match->shift;
}

/* Likewise for a label. False if `to` has no such name, or if only one of the two has names. */
bool schema_match_label(const data_schema *from, const data_schema *to, int *label);

#endif
