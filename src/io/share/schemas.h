/* Making one schema of those of shards that are tables or arrays. */
#ifndef TREADLE_IO_SHARE_SCHEMAS_H
#define TREADLE_IO_SHARE_SCHEMAS_H

#include "data/dataset.h"

/* Collective. Refuses shards whose columns differ, and renumbers the rank's classes and categories by their first
 * appearance in any shard. */
treadle_status schemas_merge(treadle_context *context, treadle_dataset *dataset);

#endif
