/* A rank's run of the rows of a file that it has had to read whole. */
#ifndef TREADLE_IO_SHARE_RUN_H
#define TREADLE_IO_SHARE_RUN_H

#include "data/dataset.h"

/* Copies them to a new data set, which takes over the schema and the dropped rows of `whole`. Destroy both, after a
 * failure too. */
treadle_status run_take(treadle_context *context, treadle_dataset *whole, treadle_dataset **run);

#endif
