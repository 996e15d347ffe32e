#include "io/share/run.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/ranks.h"
#include "data/survey.h"

/* `first` and `end` are rows of the whole set. */
static treadle_status copy_overlap(treadle_context *context, const row_block *block, int64_t first, int64_t end,
                                   treadle_dataset *run) {
  const int64_t skipped = greatest(0, first - block->first_row);
  row_block part = *block;
  part.rows = least(block->rows, end - block->first_row) - skipped;
  if (part.rows <= 0) return TREADLE_OK;
  part.start += skipped;
  part.label += skipped;
  if (part.group) part.group += skipped;
  if (!block_store(&part, &run->storage)) return OUT_OF_MEMORY(context);
  block_forget_ones(&part);
  return dataset_append(context, run, &part);
}

treadle_status run_take(treadle_context *context, treadle_dataset *whole, treadle_dataset **run) {
  const int64_t first = share_start(whole->rows, ranks_own(context), ranks_count(context));
  const int64_t end = share_start(whole->rows, ranks_own(context) + 1, ranks_count(context));
  TRY(dataset_create(context, whole->name, run));
  treadle_dataset *own = *run;
  for (int64_t i = 0; i < whole->block_count; i++) TRY(copy_overlap(context, &whole->blocks[i], first, end, own));
  for (int64_t row = first; row < end; row++)
    TRY(dataset_set_line(context, own, row - first, dataset_line(whole, row)));
  survey_again(own);
  own->columns = whole->columns;
  own->elsewhere.rows_before = first;
  own->elsewhere.rows = whole->rows - own->rows;
  own->elsewhere.entries = whole->entries - own->entries;
  own->schema = whole->schema;
  own->dropped = whole->dropped;
  own->dropped_rows = whole->dropped_rows;
  whole->schema = (data_schema){0};
  whole->dropped = NULL;
  return TREADLE_OK;
}
