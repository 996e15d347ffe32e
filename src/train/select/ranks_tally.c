#include "train/select/ranks_tally.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"

#include <stdlib.h>

static treadle_status join_moments(treadle_context *context, tally *own) {
  void *parts = NULL;
  int64_t bytes = 0;
  treadle_status status = ranks_gather(context, own, sizeof *own, &parts, &bytes);
  *own = (tally){0};
  for (int rank = 0; status == TREADLE_OK && rank < ranks_count(context); rank++)
    tally_merge(own, (tally *)parts + rank);
  free(parts);
  return status;
}

/* All take the fault of the first rank that has one, so that they warn alike. */
static treadle_status join_fault(treadle_context *context, metric_outcome *own) {
  double fault[] = {0, own->culprit};
  for (int i = 0; i < ROW_FAULT_COUNT; i++)
    if (own->fault == ROW_FAULTS[i]) fault[0] = i;
  void *faults = NULL;
  int64_t bytes = 0;
  treadle_status status = ranks_gather(context, fault, own->fault ? (int64_t)sizeof fault : 0, &faults, &bytes);
  const double *first = faults;
  if (status == TREADLE_OK) *own = metric_fault(ROW_FAULTS[(int)first[0]], first[1]);
  free(faults);
  return status;
}

static treadle_status join_sum(treadle_context *context, metric_outcome *own) {
  double sums[] = {own->fault ? 0 : own->value, own->fault != NULL};
  TRY(ranks_sum(context, sums, 2));
  if (sums[1] > 0) return join_fault(context, own);
  *own = metric_of(sums[0]);
  return TREADLE_OK;
}

static treadle_status join_matches(treadle_context *context, int classes, metric_tally *own) {
  if (!own->classes) own->classes = allocate_zeroed(classes, sizeof *own->classes);
  if (!own->classes) return OUT_OF_MEMORY(context);
  for (class_matches *each = own->classes; each < own->classes + classes; each++) {
    double counts[] = {(double)each->labelled, (double)each->predicted, (double)each->both};
    TRY(ranks_sum(context, counts, 3));
    *each = (class_matches){(int64_t)counts[0], (int64_t)counts[1], (int64_t)counts[2]};
  }
  return TREADLE_OK;
}

static treadle_status join_bytes(treadle_context *context, buffer *own) {
  void *all = NULL;
  int64_t bytes = 0;
  treadle_status status = ranks_gather(context, own->bytes, own->length, &all, &bytes);
  own->length = 0;
  if (status == TREADLE_OK && bytes > 0 && !buffer_append(own, all, bytes)) status = OUT_OF_MEMORY(context);
  free(all);
  return status;
}

treadle_status ranks_tally_join(treadle_context *context, const metric_plan *plan, metric_tally *own) {
  if (!ranks_are_many(context)) return TREADLE_OK;
  TRY(join_moments(context, &own->basic));
  if (own->basic.rows == 0) return FAIL(context, TREADLE_ERROR_INPUT, "no rank has a row that is held out");
  for (int i = 0; i < plan->count; i++) TRY(join_sum(context, &own->sums[i]));
  if (plan->counts_classes) TRY(join_matches(context, plan->model->classes, own));
  if (plan->keeps_scores) TRY(join_bytes(context, &own->labels));
  if (plan->keeps_scores) TRY(join_bytes(context, &own->scores));
  return plan->keeps_groups ? join_bytes(context, &own->groups) : TREADLE_OK;
}
