/* The two ways in which ranks share data. Both are collective, and leave it to the caller to settle a failure and then
 * to destroy the data set. */
#ifndef TREADLE_IO_SHARE_SHARE_H
#define TREADLE_IO_SHARE_SHARE_H

#include "io/data_file.h"

treadle_status part_read(treadle_context *context, const char *path, const treadle_read_options *options,
                         treadle_dataset **dataset);
treadle_status shard_read(treadle_context *context, const char *path, const treadle_read_options *options,
                          treadle_dataset **dataset);

#endif
