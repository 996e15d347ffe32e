#include "train/ranks_data.h"

#include "base/error.h"
#include "base/integer_set.h"
#include "base/memory.h"
#include "base/ranks.h"

#include <stdlib.h>

enum { TRIFLING_COLUMNS = 1 << 16 }; /* cost less than looking for the empty ones among them */

static treadle_status check_sharing(treadle_context *context, const treadle_train_options *options) {
  if (options->method == TREADLE_METHOD_DESCENT)
    return REFUSE_OPTION(context, "coordinate descent takes one row at a time, so ranks cannot share it: use "
                                  "--solver auto");
  if (loss_is_ranked(options->loss))
    return REFUSE_OPTION(context, "the %s loss is not a sum over rows, so ranks cannot share it: use one process",
                         treadle_loss_name(options->loss));
  return TREADLE_OK;
}

treadle_status ranks_data_agree(treadle_context *context, train_problem *problem) {
  const treadle_dataset *data = problem->data;
  int64_t entries_before = 0;
  double greatest_of[] = {(double)data->columns, fabs(data->survey.largest_label.value)};
  if (ranks_are_many(context)) TRY(check_sharing(context, &problem->options));
  TRY(ranks_count_up(context, data->rows, &problem->all.first_row, &problem->all.rows));
  TRY(ranks_count_up(context, data->entries, &entries_before, &problem->all.entries));
  TRY(ranks_max(context, greatest_of, 2));
  if (problem->all.rows == 0) return FAIL(context, TREADLE_ERROR_INPUT, "no rank has a row to train on");
  problem->all.ranks = ranks_count(context);
  problem->all.largest_label = greatest_of[1];
  if ((int64_t)greatest_of[0] == data->columns) return TREADLE_OK;
  problem->data = problem->widened = allocate(1, sizeof *problem->widened);
  if (!problem->widened) return OUT_OF_MEMORY(context);
  *problem->widened = *data;
  problem->widened->columns = (int64_t)greatest_of[0];
  return TREADLE_OK;
}

static bool number_union(const int32_t *features, int64_t count, int64_t span, feature_numbering *used) {
  integer_set seen = {0};
  bool fits = true;
  for (int64_t i = 0; fits && i < count; i++) fits = integer_set_add(&seen, features[i]);
  fits = fits && numbering_create(span, seen.count, used);
  if (fits) integer_set_list(&seen, used->features);
  free(seen.slots);
  return fits && numbering_index(used);
}

static treadle_status unite(treadle_context *context, const feature_numbering *own, train_problem *problem) {
  void *features = NULL;
  int64_t bytes = 0;
  double declines = !own->features;
  TRY(ranks_sum(context, &declines, 1));
  if (declines > 0) return TREADLE_OK;
  treadle_status status =
      ranks_gather(context, own->features, own->count * (int64_t)sizeof(int32_t), &features, &bytes);
  if (status == TREADLE_OK && !number_union(features, bytes / (int64_t)sizeof(int32_t), own->span, &problem->used))
    status = OUT_OF_MEMORY(context);
  free(features);
  return status;
}

/* Each rank looks as hard as for the widest model, so that one declines only if it uses many of the columns. */
treadle_status ranks_data_number_columns(treadle_context *context, train_problem *problem) {
  if (problem->data->columns <= TRIFLING_COLUMNS) return TREADLE_OK;
  feature_numbering own = {0};
  bool is_on_host = !dataset_is_on_card(problem->data);
  treadle_status status = is_on_host ? compaction_choose(context, problem->data, MOST_CLASSES, &own) : TREADLE_OK;
  if (status == TREADLE_OK) status = unite(context, &own, problem);
  numbering_release(&own);
  return status;
}
