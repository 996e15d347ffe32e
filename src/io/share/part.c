/* One file for all the ranks. Of plain LIBSVM text, each reads the lines that start in its run of the bytes. It learns
 * only afterwards how many lines come before its own, so a rank that meets a fault reads up to it again, to name it. */
#include "io/share/share.h"

#include "base/ranks.h"
#include "data/survey.h"
#include "io/binary_file.h"
#include "io/libsvm_parse.h"
#include "io/share/run.h"
#include "io/share/tally.h"

#include <sys/stat.h>

/* Asked before the file is opened, since reading would wait for a pipe's writer. */
static treadle_status expect_regular_file(treadle_context *context, const char *path, double *bytes) {
  struct stat facts = {0};
  const bool is_standard = strcmp(path, "-") == 0;
  if (!is_standard && stat(path, &facts) != 0) return fail_on_file(context, path, "open", errno);
  *bytes = (double)facts.st_size;
  if (S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode)) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT,
              "%s: ranks cannot share a pipe or a device: name a regular file, or a shard for each rank",
              is_standard ? "standard input" : path);
}

/* On different machines, one path may lead to different files. */
static treadle_status expect_same_file(const input_file *input, double bytes, bool is_cut) {
  double extremes[] = {bytes, -bytes, is_cut, -is_cut};
  TRY(ranks_max(input->context, extremes, sizeof extremes / sizeof *extremes));
  if (extremes[0] == -extremes[1] && extremes[2] == -extremes[3]) return TREADLE_OK;
  return REFUSE_FILE(input, "%s", "the ranks see different files by this name: give all the same, or name shards");
}

/* Leaves the message that one reader of the whole file would have given. */
static void name_fault(input_file *input, const treadle_read_options *options, const share_tally *before,
                       treadle_dataset **dataset) {
  libsvm_findings found = before->found;
  input->lines = before->lines;
  treadle_dataset_destroy(*dataset);
  if (dataset_create(input->context, input->name, dataset) == TREADLE_OK)
    libsvm_read_rows(input, options, DATA_PIECE_BYTES, *dataset, &found);
}

static void raise_lines(treadle_dataset *dataset, int64_t lines_before) {
  number_survey raised = EMPTY_SURVEY;
  survey_extend(&raised, &dataset->survey, lines_before);
  dataset->survey = raised;
  dataset->elsewhere.lines_before = lines_before;
}

static treadle_status read_own_bytes(input_file *input, const treadle_read_options *options,
                                     treadle_dataset **dataset) {
  treadle_context *context = input->context;
  libsvm_findings found = {0};
  if (options->like) TRY(data_file_check_match(input, DATA_LIBSVM, &options->like->schema));
  TRY(dataset_create(context, input->name, dataset));
  input_keep_part(input, ranks_own(context), ranks_count(context));
  const treadle_status status = libsvm_read_rows(input, options, DATA_PIECE_BYTES, *dataset, &found);

  share_tallies tallies = {.own = tally_of(*dataset, true, found)};
  tallies.own.lines = input->lines;
  tallies.own.failures = status != TREADLE_OK;
  TRY(tallies_exchange(context, &tallies));
  const bool names_line = status == TREADLE_ERROR_INPUT || status == TREADLE_ERROR_MEMORY;
  if (names_line && tallies.before.lines > 0 && tallies.before.failures == 0)
    name_fault(input, options, &tallies.before, dataset);
  TRY(status);

  input->lines = tallies.before.lines;
  TRY(libsvm_check_qids(input, &found.qids, &tallies.before.found.qids));
  if (tallies.all.failures > 0) return TREADLE_OK; /* another's, whose message is to be the one */
  if (tallies.all.rows == 0) return libsvm_refuse_no_rows(input);
  raise_lines(*dataset, tallies.before.lines);
  return tallies_apply(input, &tallies, options->like, *dataset);
}

static treadle_status read_whole(input_file *input, data_format format, const treadle_read_options *options,
                                 treadle_dataset **dataset) {
  treadle_dataset *whole = NULL;
  TRY(data_file_take_labelled(input, format, options, DATA_PIECE_BYTES, &whole));
  treadle_status status = run_take(input->context, whole, dataset);
  treadle_dataset_destroy(whole);
  if (status == TREADLE_OK && ranks_own(input->context) == 0)
    notify(input->context, TREADLE_NOTE,
           "%s: every rank read all of it, since only plain LIBSVM text can be cut by bytes; shards would spare that",
           input->name);
  return status;
}

static treadle_status read_opened(input_file *input, double bytes, data_format format,
                                  const treadle_read_options *options, treadle_dataset **dataset) {
  if (options->like) format = data_file_format_like(input, format, &options->like->schema);
  const bool is_cut = format == DATA_LIBSVM && input->size >= 0;
  TRY(expect_same_file(input, bytes, is_cut));
  return is_cut ? read_own_bytes(input, options, dataset) : read_whole(input, format, options, dataset);
}

treadle_status part_read(treadle_context *context, const char *path, const treadle_read_options *options,
                         treadle_dataset **dataset) {
  double bytes = 0;
  TRY(expect_regular_file(context, path, &bytes));
  input_file input;
  data_format format = DATA_LIBSVM;
  treadle_status status = data_file_open(context, path, &input, &format);
  if (status == TREADLE_OK) status = read_opened(&input, bytes, format, options, dataset);
  return input_finish(&input, status);
}
