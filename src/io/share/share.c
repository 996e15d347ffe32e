#include "io/share/share.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"

treadle_status treadle_dataset_read_with(treadle_context *context, const char *path,
                                         const treadle_read_options *options, treadle_dataset **dataset) {
  treadle_read_options chosen = TREADLE_READ_OPTIONS_INIT;
  copy_versioned(&chosen, options);
  *dataset = NULL;
  if ((unsigned)chosen.share > TREADLE_SHARE_SHARD)
    return ranks_settle(context,
                        FAIL(context, TREADLE_ERROR_ARGUMENT, "there is no way %d to share rows", (int)chosen.share));
  if (chosen.share == TREADLE_SHARE_NONE || !ranks_are_many(context))
    return data_file_read(context, path, &chosen, DATA_PIECE_BYTES, dataset);

  treadle_status status =
      (chosen.share == TREADLE_SHARE_PART ? part_read : shard_read)(context, path, &chosen, dataset);
  status = ranks_settle(context, status);
  if (status == TREADLE_OK) return TREADLE_OK;
  treadle_dataset_destroy(*dataset);
  *dataset = NULL;
  return status;
}
