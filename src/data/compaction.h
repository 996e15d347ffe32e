/* A data set without its empty columns, so that nothing after it takes memory or time for the largest index. */
#ifndef TREADLE_DATA_COMPACTION_H
#define TREADLE_DATA_COMPACTION_H

#include "data/dataset.h"
#include "data/numbering.h"

typedef struct {
  treadle_dataset data; /* has blocks and column numbers of its own, and borrows all else from the original */
  int32_t *columns;
} compact_data;

/* Numbers the columns that have entries, if a model with `width` weights for each column would gain by it. Otherwise
 * `used` stays as zeros. Release it after a failure too. */
treadle_status compaction_choose(treadle_context *context, const treadle_dataset *data, int64_t width,
                                 feature_numbering *used);

/* A column that is not in use gets a number past the last, so such data can be scored but not trained on. After a
 * failure too, destroy what it gives. */
treadle_status compact_data_create(treadle_context *context, const treadle_dataset *data, const feature_numbering *used,
                                   compact_data **compact);
void compact_data_destroy(compact_data *compact);

#endif
