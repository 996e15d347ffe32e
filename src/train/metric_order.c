#include "train/metric_order.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"
#include "base/radix_sort.h"

#include <stdlib.h>

/* Room for an item for each row, and after that as much for the sort to work in. */
static keyed_row *allocate_items(const kept_scores *kept) { return allocate(2 * kept->rows, sizeof(keyed_row)); }

/* Where the run of equal keys that starts at `first` ends. */
static int64_t end_of_tie(const keyed_row *items, int64_t first, int64_t count) {
  int64_t end = first + 1;
  while (end < count && items[end].key == items[first].key) end++;
  return end;
}

static metric_outcome check_scores(const double *scores, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    if (isnan(scores[i])) return metric_fault("a row's values are so large that its score is not a number", NAN);
  return metric_of(0);
}

/* The share of pairs of a positive row and another in which the positive scores higher; NaN if there is no pair. */
static double area_under_curve(const kept_scores *kept, int column, int columns, double positive, keyed_row *items) {
  for (int64_t row = 0; row < kept->rows; row++) /* an item carries its row's class, which is all that counts */
    items[row] = (keyed_row){rising_key(kept->score[row * columns + column]), kept->label[row] == positive};
  sort_keyed_rows(items, items + kept->rows, kept->rows);
  double wins = 0, negatives_below = 0;
  for (int64_t first = 0, end = 0; first < kept->rows; first = end) {
    end = end_of_tie(items, first, kept->rows);
    double positives = 0;
    for (int64_t i = first; i < end; i++) positives += (double)items[i].row;
    double negatives = (double)(end - first) - positives;
    wins += positives * (negatives_below + negatives / 2);
    negatives_below += negatives;
  }
  return wins / (negatives_below * ((double)kept->rows - negatives_below));
}

/* Its value is the greatest label. */
static metric_outcome check_classes(const kept_scores *kept, bool only_two) {
  double lowest = INFINITY, highest = -INFINITY;
  for (int64_t row = 0; row < kept->rows; row++) {
    if (kept->label[row] < lowest) lowest = kept->label[row];
    if (kept->label[row] > highest) highest = kept->label[row];
  }
  if (lowest == highest) return metric_fault("it needs two classes, and every label is", lowest);
  for (int64_t row = 0; only_two && row < kept->rows; row++)
    if (kept->label[row] != lowest && kept->label[row] != highest)
      return metric_fault("with one score for each row it needs just two labels, and a third is", kept->label[row]);
  return metric_of(highest);
}

static treadle_status mean_area_of_classes(treadle_context *context, const treadle_model *model,
                                           const kept_scores *kept, keyed_row *items, metric_outcome *outcome) {
  double sum = 0, occurring = 0;
  for (int place = 0; place < model->classes; place++) {
    TRY(report_progress(context, "predict", 1)); /* many classes take long enough to be worth cancelling */
    double area = area_under_curve(kept, place, model->classes, model->labels[place], items);
    if (isnan(area)) continue;
    sum += area;
    occurring++;
  }
  *outcome = occurring > 0 ? metric_of(sum / occurring) : metric_fault("no label is one of the model's classes", NAN);
  return TREADLE_OK;
}

treadle_status measure_auc(treadle_context *context, const treadle_model *model, const kept_scores *kept,
                           metric_outcome *outcome) {
  bool by_class = scores_each_class(model);
  *outcome = check_scores(kept->score, kept->rows * (by_class ? model->classes : 1));
  if (!outcome->fault) *outcome = check_classes(kept, !by_class);
  if (outcome->fault) return TREADLE_OK;

  keyed_row *items = allocate_items(kept);
  if (!items) return OUT_OF_MEMORY(context);
  treadle_status status = TREADLE_OK;
  if (by_class)
    status = mean_area_of_classes(context, model, kept, items, outcome);
  else
    *outcome = metric_of(area_under_curve(kept, 0, 1, outcome->value, items));
  free(items);
  return status;
}

/* The rows of one group, while its NDCG is found. */
typedef struct {
  keyed_row *items, *spare;
  int64_t rows;
  int64_t places; /* that count: at most `rows` */
  const double *label;
  double best_label;
} result_list;

/* 2^label - 1, in units of 2^best so that no label overflows. */
static double gain_of_label(double label, double best) {
  return label == 0 ? 0 : -expm1(-label * M_LN2) * exp2(label - best);
}

/* The discounted cumulative gain when the rows are listed by falling `merit`. */
static double discounted_gain(const result_list *list, const double *merit) {
  keyed_row *items = list->items;
  for (int64_t i = 0; i < list->rows; i++) items[i].key = rising_key(-merit[items[i].row]);
  sort_keyed_rows(items, list->spare, list->rows);
  double sum = 0;
  for (int64_t first = 0, end = 0; first < list->places; first = end) {
    end = end_of_tie(items, first, list->rows);
    double gains = 0, discounts = 0;
    for (int64_t i = first; i < end; i++) gains += gain_of_label(list->label[items[i].row], list->best_label);
    for (int64_t i = first; gains > 0 && i < least(end, list->places); i++) discounts += 1 / log2((double)i + 2);
    sum += gains / (double)(end - first) * discounts;
  }
  return sum;
}

/* A group without a relevant row scores 0, as in scikit-learn. */
static double ndcg_of_group(const kept_scores *kept, double places, keyed_row *items, int64_t rows, keyed_row *spare) {
  result_list list = {items, spare, rows, places > 0 && places < (double)rows ? (int64_t)places : rows, kept->label, 0};
  for (int64_t i = 0; i < rows; i++) list.best_label = fmax(list.best_label, kept->label[items[i].row]);
  if (list.best_label == 0) return 0;
  double reached = discounted_gain(&list, kept->score);
  return fmin(1, reached / discounted_gain(&list, kept->label)); /* the two sums round differently */
}

static metric_outcome check_relevance(const kept_scores *kept) {
  bool any_relevant = false;
  for (int64_t row = 0; row < kept->rows; row++) {
    if (kept->label[row] < 0) return metric_fault("a relevance cannot be negative, and one label is", kept->label[row]);
    any_relevant |= kept->label[row] > 0;
  }
  return any_relevant ? metric_of(0) : metric_fault("no row is relevant: every label is", 0);
}

treadle_status measure_ndcg(treadle_context *context, const kept_scores *kept, double places, metric_outcome *outcome) {
  *outcome = check_scores(kept->score, kept->rows);
  if (!outcome->fault) *outcome = check_relevance(kept);
  if (outcome->fault) return TREADLE_OK;

  keyed_row *items = allocate_items(kept);
  if (!items) return OUT_OF_MEMORY(context);
  keyed_row *spare = items + kept->rows;
  for (int64_t row = 0; row < kept->rows; row++) items[row] = (keyed_row){(uint64_t)kept->group[row], row};
  sort_keyed_rows(items, spare, kept->rows);
  double sum = 0, groups = 0;
  for (int64_t first = 0, end = 0; first < kept->rows; first = end) {
    end = end_of_tie(items, first, kept->rows);
    sum += ndcg_of_group(kept, places, items + first, end - first, spare);
    groups++;
  }
  free(items);
  *outcome = metric_of(sum / groups);
  return TREADLE_OK;
}
