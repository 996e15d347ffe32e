#include "io/share/tally.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/ranks.h"
#include "io/libsvm_base.h"

#include <stdlib.h>

share_tally tally_of(const treadle_dataset *dataset, bool is_libsvm, libsvm_findings found) {
  return (share_tally){.rows = dataset->rows,
                       .entries = dataset->entries,
                       .columns = dataset->columns,
                       .dropped_rows = dataset->dropped_rows,
                       .libsvm_rows = is_libsvm ? dataset->rows : 0,
                       .found = found};
}

static void keep_first(int64_t *held, int64_t next, int64_t lines_before) {
  if (!*held && next) *held = lines_before + next;
}

static void extend(share_tally *sum, const share_tally *next) {
  keep_first(&sum->found.qids.first_with, next->found.qids.first_with, sum->lines);
  keep_first(&sum->found.qids.first_without, next->found.qids.first_without, sum->lines);
  keep_first(&sum->found.index_zero_line, next->found.index_zero_line, sum->lines);
  sum->rows += next->rows;
  sum->entries += next->entries;
  sum->columns = greatest(sum->columns, next->columns);
  sum->lines += next->lines;
  sum->dropped_rows += next->dropped_rows;
  sum->libsvm_rows += next->libsvm_rows;
  sum->failures += next->failures;
}

treadle_status tallies_exchange(treadle_context *context, share_tallies *tallies) {
  void *gathered = NULL;
  int64_t bytes = 0;
  treadle_status status = ranks_gather(context, &tallies->own, sizeof tallies->own, &gathered, &bytes);
  tallies->before = tallies->all = (share_tally){0};
  for (int rank = 0; status == TREADLE_OK && rank < ranks_count(context); rank++) {
    if (rank == ranks_own(context)) tallies->before = tallies->all;
    extend(&tallies->all, (const share_tally *)gathered + rank);
  }
  free(gathered);
  return status;
}

/* One rank does it: the first that has met an index 0, or else the first that has rows of LIBSVM text. */
static void warn_of_base(const input_file *input, const share_tallies *tallies, const treadle_dataset *like,
                         int64_t lines_before) {
  const share_tally *own = &tallies->own, *before = &tallies->before;
  const int64_t line = own->found.index_zero_line;
  const bool is_first = tallies->all.found.index_zero_line ? line && !before->found.index_zero_line
                                                           : own->libsvm_rows && !before->libsvm_rows;
  if (is_first)
    libsvm_warn_of_base(input, like->schema.zero_based, like->columns, tallies->all.columns,
                        line ? lines_before + line : 0);
}

treadle_status tallies_apply(const input_file *input, const share_tallies *tallies, const treadle_dataset *like,
                             treadle_dataset *dataset) {
  const bool shifts = !like && tallies->all.found.index_zero_line;
  if (like) warn_of_base(input, tallies, like, dataset->elsewhere.lines_before);
  if (shifts) libsvm_count_from_zero(input->context, dataset);
  TRY(libsvm_check_width(input->context, dataset));
  dataset->columns = tallies->all.columns + shifts;
  dataset->elsewhere.rows_before = tallies->before.rows;
  dataset->elsewhere.rows = tallies->all.rows - dataset->rows;
  dataset->elsewhere.entries = tallies->all.entries - dataset->entries;
  if (!like) return TREADLE_OK;
  schema_release(&dataset->schema);
  return schema_copy(input->context, &like->schema, &dataset->schema);
}
