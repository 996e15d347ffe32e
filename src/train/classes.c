#include "train/classes.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static class_record *find_class(const class_list *classes, int label) {
  class_record *found = NULL; /* no early exit: with shuffled labels, its branch would mostly be guessed wrong */
  for (int k = 0; k < classes->count; k++) found = classes->record[k].label == label ? &classes->record[k] : found;
  return found;
}

static class_record *add_class(class_list *classes, int label, double cost) {
  if (classes->count == classes->room) {
    int room = (int)least(2 * (int64_t)classes->room + 2, MOST_ROWS);
    class_record *grown = realloc(classes->record, (size_t)room * sizeof *grown);
    if (!grown) return NULL;
    classes->record = grown;
    classes->room = room;
  }
  classes->record[classes->count] = (class_record){label, 0, 0, cost};
  return &classes->record[classes->count++];
}

static void weigh_classes(treadle_context *context, const treadle_train_options *options, class_list *classes) {
  for (int64_t i = 0; i < options->class_weight_count; i++) {
    treadle_class_weight given = options->class_weights[i];
    class_record *record = find_class(classes, given.label);
    if (record)
      record->cost *= given.weight;
    else
      notify(context, TREADLE_WARNING, "class %d is given a weight, but is not in the data", given.label);
  }
}

/* scikit-learn's rule, under which every class weighs the same and the total is unchanged. */
static void balance_classes(class_list *classes) {
  double total = 0, weighty = 0;
  for (int k = 0; k < classes->count; k++) total += classes->record[k].weight, weighty += classes->record[k].weight > 0;
  for (class_record *record = classes->record; record < classes->record + classes->count; record++)
    if (record->weight > 0) record->cost *= total / (weighty * record->weight);
}

/* LIBLINEAR keeps the order of first appearance, except that +1 goes before -1. Our own losses may treat the two sides
 * differently, so there the greater label is always the positive one. */
static bool goes_second(const train_problem *problem, int first, int second) {
  return problem->options.solver == TREADLE_NO_SOLVER ? first < second : first == -1 && second == 1;
}

treadle_status classes_list(treadle_context *context, const train_problem *problem, class_list *classes) {
  for (int64_t i = 0; i < problem->data->rows; i++) {
    int label = (int)problem->labels[i];
    class_record *record = find_class(classes, label);
    if (!record) record = add_class(classes, label, problem->options.cost);
    if (!record) return OUT_OF_MEMORY(context);
    record->rows++;
    record->weight += problem->options.row_weights ? problem->options.row_weights[i] : 1;
  }
  class_record *record = classes->record;
  if (classes->count == 2 && goes_second(problem, record[0].label, record[1].label)) {
    class_record negative = record[0];
    record[0] = record[1];
    record[1] = negative;
  }
  if (classes->count == 1)
    notify(context, TREADLE_WARNING, "the data hold only one class, %d, which the model will always predict",
           record[0].label);
  weigh_classes(context, &problem->options, classes);
  if (problem->options.balances_classes) balance_classes(classes);
  return TREADLE_OK;
}

/* The user's matrix is in rising order of label. */
static treadle_status reorder_margins(treadle_context *context, const class_list *classes, train_problem *problem) {
  const treadle_train_options *options = &problem->options;
  int64_t count = classes->count;
  if (options->class_cost_rows != count)
    return FAIL(context, TREADLE_ERROR_INPUT,
                "the cost matrix (--costs) has %" PRId64 " rows, but the data hold %d classes",
                options->class_cost_rows, classes->count);
  int64_t *rank = allocate_zeroed(count, sizeof *rank);
  if (rank) problem->class_margins = allocate(count * count, sizeof *problem->class_margins);
  if (problem->class_margins) {
    for (int64_t k = 0; k < count; k++)
      for (int64_t m = 0; m < count; m++) rank[k] += classes->record[m].label < classes->record[k].label;
    for (int64_t k = 0; k < count; k++)
      for (int64_t m = 0; m < count; m++)
        problem->class_margins[k * count + m] = options->class_costs[rank[k] * count + rank[m]];
  }
  free(rank);
  return problem->class_margins ? TREADLE_OK : OUT_OF_MEMORY(context);
}

treadle_status classes_tabulate(treadle_context *context, const class_list *classes, train_problem *problem) {
  problem->class_costs = allocate(classes->count, sizeof *problem->class_costs);
  if (!problem->class_costs) return OUT_OF_MEMORY(context);
  for (int k = 0; k < classes->count; k++) problem->class_costs[k] = classes->record[k].cost;
  for (int64_t i = 0; i < problem->data->rows; i++)
    problem->labels[i] = (double)(find_class(classes, (int)problem->labels[i]) - classes->record);
  return problem->options.class_costs ? reorder_margins(context, classes, problem) : TREADLE_OK;
}
