/* What one pass over a data set tells of its features and labels. */
#ifndef TREADLE_IO_DESCRIBE_CENSUS_H
#define TREADLE_IO_DESCRIBE_CENSUS_H

#include "data/dataset.h"
#include "data/numbering.h"
#include "treadle/describe.h"

#include <math.h>

/* Of the values other than 0 in a feature, or among the labels. */
typedef struct {
  int32_t count;
  bool has_fraction, ever_fails_to_rise, ever_differs_from_label;
  double least, greatest, last;
} column_facts;

/* Starts as zeros. */
typedef struct {
  feature_numbering used; /* zeros unless the features are hashed */
  int64_t count;
  column_facts *features; /* by their places in `used`, or else by their own numbers */
  column_facts labels;
  int64_t empty_rows;
  int class_count; /* of distinct labels; 0 unless all are whole */
  treadle_class_size *classes;
} data_census;

/* Release it even after a failure. */
treadle_status census_take(treadle_context *context, const treadle_dataset *data, data_census *census);
void census_release(data_census *census);

static inline int64_t census_feature(const data_census *census, int64_t place) {
  return census->used.span ? census->used.features[place] : place;
}

static inline double scale_of(const column_facts *facts) { return fmax(fabs(facts->least), fabs(facts->greatest)); }

#endif
