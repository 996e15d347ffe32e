/* A file for each rank. Together they give what their rows would give as one file, in the order of the ranks. */
#include "io/share/share.h"

#include "base/ranks.h"
#include "io/binary_file.h"
#include "io/csv_sample.h"
#include "io/share/schemas.h"
#include "io/share/tally.h"

#include <stdlib.h>

static treadle_status read_own(input_file *input, data_format format, const treadle_read_options *options,
                               treadle_dataset **dataset, share_tally *tally) {
  libsvm_findings found = {0};
  input->is_shard = true;
  if (options->like) format = data_file_format_like(input, format, &options->like->schema);
  if (format == DATA_LIBSVM) {
    TRY(dataset_create(input->context, input->name, dataset));
    TRY(libsvm_read_rows(input, options, DATA_PIECE_BYTES, *dataset, &found));
    if (options->like && (*dataset)->rows > 0) TRY(data_file_check_match(input, format, &options->like->schema));
  } else if (!options->like && options->missing == TREADLE_MISSING_MEAN) {
    return FAIL(
        input->context, TREADLE_ERROR_ARGUMENT,
        "%s: --missing mean cannot be used with shards, whose means differ: choose zero or drop, or give one file",
        input->name);
  } else {
    TRY(data_file_take_labelled(input, format, options, DATA_PIECE_BYTES, dataset));
  }
  *tally = tally_of(*dataset, format == DATA_LIBSVM, found);
  return TREADLE_OK;
}

/* The first shard that is unlike those before it takes the blame. */
static treadle_status check_likeness(const input_file *input, const share_tallies *tallies, bool follows_schema) {
  const share_tally *own = &tallies->own, *before = &tallies->before;
  if (!follows_schema && own->rows > 0 && before->rows > 0 && (own->libsvm_rows > 0) != (before->libsvm_rows > 0))
    return REFUSE_FILE(input, "this shard is %sLIBSVM text, unlike those before it: give all the same format",
                       own->libsvm_rows > 0 ? "" : "not ");
  const qid_lines *qids = &own->found.qids, *earlier = &before->found.qids;
  if (!(qids->first_with && earlier->first_without) && !(qids->first_without && earlier->first_with)) return TREADLE_OK;
  return FAIL_AT_LINE(input->context, input->name, qids->first_with ? qids->first_with : qids->first_without,
                      "this row has %s qid, unlike those of earlier shards: give every row a qid, or none",
                      qids->first_with ? "a" : "no");
}

static treadle_status join_dropped_rows(treadle_context *context, const share_tallies *tallies,
                                        treadle_dataset *dataset) {
  if (tallies->all.dropped_rows == 0) return TREADLE_OK;
  for (int64_t i = 0; i < dataset->dropped_rows; i++)
    dataset->dropped[i] += tallies->before.rows + tallies->before.dropped_rows;
  void *all = NULL;
  int64_t bytes = dataset->dropped_rows * (int64_t)sizeof *dataset->dropped;
  treadle_status status = ranks_gather(context, dataset->dropped, bytes, &all, &bytes);
  free(dataset->dropped);
  dataset->dropped = all;
  dataset->dropped_rows = tallies->all.dropped_rows;
  return status;
}

static treadle_status agree(const input_file *input, const treadle_dataset *like, share_tallies *tallies,
                            treadle_dataset *dataset) {
  TRY(tallies_exchange(input->context, tallies));
  if (tallies->all.rows == 0 && tallies->all.dropped_rows > 0)
    return REFUSE_FILE(input, "%s", "every row of every shard has a missing cell, so --missing drop leaves none");
  if (tallies->all.rows == 0) return REFUSE_FILE(input, "%s", "the file has no rows, and nor has any other shard");
  TRY(check_likeness(input, tallies, like != NULL));
  TRY(tallies_apply(input, tallies, like, dataset));
  TRY(join_dropped_rows(input->context, tallies, dataset));
  return like || tallies->all.libsvm_rows > 0 ? TREADLE_OK : schemas_merge(input->context, dataset);
}

treadle_status shard_read(treadle_context *context, const char *path, const treadle_read_options *options,
                          treadle_dataset **dataset) {
  input_file input;
  data_format format = DATA_LIBSVM;
  share_tallies tallies = {0};
  treadle_status status = data_file_open(context, path, &input, &format);
  if (status == TREADLE_OK) status = read_own(&input, format, options, dataset, &tallies.own);
  if (input.lacks_rows) status = dataset_create(context, input.name, dataset);
  TRY(input_finish(&input, status));
  TRY(agree(&input, options->like, &tallies, *dataset));
  /* Where no other shard has a header, what was taken for one may be a row. */
  const bool is_doubtful = input.lacks_rows && format == DATA_TABLE && (*dataset)->schema.headings.count == 0;
  return is_doubtful ? csv_refuse_no_rows(&input) : TREADLE_OK;
}
