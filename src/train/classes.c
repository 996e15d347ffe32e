#include "train/classes.h"

#include "base/error.h"
#include "base/integer_set.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "train/class_text.h"

#include <inttypes.h>
#include <stdlib.h>

int classes_find(const class_list *classes, int label) {
  int found = -1; /* no early exit: with shuffled labels, its branch would mostly be guessed wrong */
  for (int k = 0; k < classes->count; k++) found = classes->record[k].label == label ? k : found;
  return found;
}

static class_record *add_class(class_list *classes, int label, int64_t when) {
  if (classes->count == classes->room) {
    int room = (int)least(2 * (int64_t)classes->room + 2, MOST_ROWS);
    class_record *grown = realloc(classes->record, (size_t)room * sizeof *grown);
    if (!grown) return NULL;
    classes->record = grown;
    classes->room = room;
  }
  classes->record[classes->count] = (class_record){.label = label, .factor = 1, .first = when};
  return &classes->record[classes->count++];
}

static bool count_row(const train_problem *problem, int64_t row, int label, int64_t when, class_list *classes) {
  int place = classes_find(classes, label);
  class_record *record = place < 0 ? add_class(classes, label, when) : &classes->record[place];
  if (!record) return false;
  record->rows++;
  record->weight += problem->options.row_weights ? problem->options.row_weights[row] : 1;
  classes->rows++;
  return true;
}

/* scikit-learn's rule, under which every class weighs the same and the total is unchanged. */
static void balance_classes(class_list *classes) {
  double total = 0, weighty = 0;
  for (int k = 0; k < classes->count; k++) total += classes->record[k].weight, weighty += classes->record[k].weight > 0;
  for (class_record *record = classes->record; record < classes->record + classes->count; record++)
    if (record->weight > 0) record->factor *= total / (weighty * record->weight);
}

/* LIBLINEAR keeps the order of first appearance, except that +1 goes before -1. Our own losses may treat the two sides
 * differently, so there the greater label is always the positive one. */
static bool goes_second(const treadle_train_options *options, int first, int second) {
  return options->solver == TREADLE_NO_SOLVER ? first < second : first == -1 && second == 1;
}

static void order_and_weigh(const treadle_train_options *options, class_list *classes) {
  class_record *record = classes->record;
  if (classes->count == 2 && goes_second(options, record[0].label, record[1].label)) {
    class_record negative = record[0];
    record[0] = record[1];
    record[1] = negative;
  }
  for (int64_t i = 0; i < options->class_weight_count; i++) {
    int place = classes_find(classes, options->class_weights[i].label);
    if (place >= 0) record[place].factor *= options->class_weights[i].weight;
  }
  if (options->balances_classes) balance_classes(classes);
}

static int compare_first_rows(const void *a, const void *b) {
  int64_t first = ((const class_record *)a)->first, second = ((const class_record *)b)->first;
  return (first > second) - (first < second);
}

static treadle_status merge_records(treadle_context *context, class_record *parts, int64_t count, class_list *classes) {
  qsort(parts, (size_t)count, sizeof *parts, compare_first_rows);
  classes->count = 0, classes->rows = 0;
  for (const class_record *part = parts; part < parts + count; part++) {
    int place = classes_find(classes, part->label);
    if (place < 0 && classes->count == MOST_CLASSES)
      return FAIL(context, TREADLE_ERROR_INPUT, "the ranks' labels pass the limit of %d classes", MOST_CLASSES);
    class_record *record = place < 0 ? add_class(classes, part->label, part->first) : &classes->record[place];
    if (!record) return OUT_OF_MEMORY(context);
    record->rows += part->rows;
    record->weight += part->weight;
    classes->rows += part->rows;
  }
  return TREADLE_OK;
}

static treadle_status join_ranks(treadle_context *context, class_list *classes) {
  const int64_t record_bytes = sizeof *classes->record;
  void *parts = NULL;
  int64_t bytes = 0;
  treadle_status status = ranks_gather(context, classes->record, classes->count * record_bytes, &parts, &bytes);
  if (status == TREADLE_OK) status = merge_records(context, parts, bytes / record_bytes, classes);
  free(parts);
  return status;
}

treadle_status classes_complete(treadle_context *context, const train_problem *problem, class_list *classes) {
  if (ranks_are_many(context)) TRY(join_ranks(context, classes));
  order_and_weigh(&problem->options, classes);
  return TREADLE_OK;
}

int64_t classes_at_most(const treadle_dataset *data) {
  return (int64_t)fmin((double)data->rows, 2 * fabs(data->survey.largest_label.value) + 1);
}

/* Listing them takes time in proportion to rows times classes, so too many are found beforehand. */
static treadle_status check_class_count(treadle_context *context, const train_problem *problem) {
  const treadle_dataset *data = problem->data;
  if (classes_at_most(data) <= MOST_CLASSES) return TREADLE_OK;
  integer_set labels = {0};
  int64_t row = 0;
  bool fits = true;
  while (fits && row < data->rows && labels.count <= MOST_CLASSES)
    fits = integer_set_add(&labels, (int32_t)problem->labels[row++]);
  free(labels.slots);
  if (!fits) return OUT_OF_MEMORY(context);
  if (labels.count <= MOST_CLASSES) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_INPUT,
              "%s%s %" PRId64 ": the labels pass the limit of %d classes. If they are values to predict, choose a "
              "regression, such as -s 11",
              data->name ? data->name : "", data->name ? ": line" : "row", dataset_line(data, row - 1), MOST_CLASSES);
}

treadle_status classes_list(treadle_context *context, train_problem *problem) {
  const treadle_train_options *options = &problem->options;
  class_list *classes = &problem->classes;
  TRY(check_class_count(context, problem));
  for (int64_t i = 0; i < problem->data->rows; i++)
    if (!count_row(problem, i, (int)problem->labels[i], problem->all.first_row + i, classes))
      return OUT_OF_MEMORY(context);
  TRY(classes_complete(context, problem, classes));
  if (classes->count == 1)
    notify(context, TREADLE_WARNING, "the data hold only one class, %s, which the model will always predict",
           class_text(problem->schema, classes->record[0].label).text);
  if (classes->count == 2 && problem->schema->classes.count > 0 &&
      (options->loss == TREADLE_LOSS_F_BETA || loss_is_own(options->loss)))
    notify(context, TREADLE_NOTE, "the positive class is %s, the second to appear",
           class_text(problem->schema, classes->record[0].label).text);
  for (int64_t i = 0; i < options->class_weight_count; i++) {
    int label = options->class_weights[i].label;
    if (classes_find(classes, label) < 0)
      notify(context, TREADLE_WARNING, "class %s is given a weight, but is not in the data",
             class_text(problem->schema, label).text);
  }
  return TREADLE_OK;
}

bool classes_outside_fold(const train_problem *problem, const row_order *order, int fold, class_list *classes) {
  bool is_numbered = loss_ties_classes(problem->options.loss);
  class_list found = {0}; /* the caller's may share a cache line with another thread's */
  bool fits = true;
  for (int64_t i = 0; fits && i < order->count; i++) {
    int64_t row = order->first + (order->row ? order->row[i] : i) - problem->all.first_row;
    if (row < 0 || row >= problem->data->rows) continue;
    int label = (int)problem->labels[row];
    if (!problem->folds || problem->folds[row] != fold)
      fits =
          count_row(problem, row, is_numbered ? problem->classes.record[label].label : label, order->first + i, &found);
  }
  *classes = found;
  return fits;
}

/* The user's matrix has all of the problem's classes, in rising order of label. */
static treadle_status reorder_margins(treadle_context *context, const class_list *classes, train_problem *problem) {
  const treadle_train_options *options = &problem->options;
  const class_list *all = &problem->classes;
  if (options->class_cost_rows != all->count)
    return FAIL(context, TREADLE_ERROR_INPUT,
                "the cost matrix (--costs) has %" PRId64 " rows, but the data hold %d classes",
                options->class_cost_rows, all->count);
  int64_t count = classes->count, *rank = allocate_zeroed(count, sizeof *rank);
  free(problem->class_margins);
  problem->class_margins = rank ? allocate(count * count, sizeof *problem->class_margins) : NULL;
  if (problem->class_margins) {
    for (int64_t k = 0; k < count; k++)
      for (int m = 0; m < all->count; m++) rank[k] += all->record[m].label < classes->record[k].label;
    for (int64_t k = 0; k < count; k++)
      for (int64_t m = 0; m < count; m++)
        problem->class_margins[k * count + m] = options->class_costs[rank[k] * all->count + rank[m]];
  }
  free(rank);
  return problem->class_margins ? TREADLE_OK : OUT_OF_MEMORY(context);
}

/* A row whose class is not listed is one that the fit leaves out, so any number will do for it. */
treadle_status classes_tabulate(treadle_context *context, const class_list *classes, train_problem *problem) {
  const treadle_dataset *data = problem->data;
  free(problem->class_costs);
  problem->class_costs = allocate(classes->count, sizeof *problem->class_costs);
  if (!problem->class_costs) return OUT_OF_MEMORY(context);
  for (int k = 0; k < classes->count; k++) problem->class_costs[k] = problem->options.cost * classes->record[k].factor;
  for (const row_block *block = data->blocks; block < data->blocks + data->block_count; block++)
    for (int64_t i = 0; i < block->rows; i++)
      problem->labels[block->first_row + i] = (double)greatest(0, classes_find(classes, (int)block->label[i]));
  return problem->options.class_costs ? reorder_margins(context, classes, problem) : TREADLE_OK;
}
