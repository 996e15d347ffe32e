#include "train_inputs.h"

#include "console.h"
#include "files.h"
#include "reading_report.h"
#include "tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void read_class_costs(treadle_context *context, train_request *request) {
  table_choice table = read_table(context, request->costs_path, NULL);
  int64_t classes = treadle_table_rows(table.table);
  if (classes != table.count)
    fail("%s: the table is %" PRId64 " by %d, but --costs needs a row and a column for each class, without labels",
         table.source, classes, table.count);
  double *costs = require_memory(classes * classes, sizeof *costs);
  for (int column = 0; column < table.count; column++) {
    const double *numbers = chosen_numbers(context, &table, column);
    for (int64_t row = 0; row < classes; row++) costs[row * classes + column] = numbers[row];
  }
  request->costs = table.table;
  request->options.class_costs = costs;
  request->options.class_cost_rows = classes;
}

static void read_row_weights(treadle_context *context, train_request *request) {
  table_choice table = read_table(context, request->weights_path, NULL);
  if (table.count != 1)
    fail("%s: the table has %d columns, but --weights needs one number a line, as in 1.5", table.source, table.count);
  const double *weights = chosen_numbers(context, &table, 0);
  int64_t rows = treadle_table_rows(table.table);
  bool any_counts = false;
  for (int64_t row = 0; row < rows; row++) {
    if (weights[row] < 0)
      fail("%s: line %" PRId64 ": the weight is %g, but cannot be negative", table.source,
           treadle_table_line(table.table, row), weights[row]);
    any_counts |= weights[row] > 0;
  }
  if (!any_counts) fail("%s: every weight is 0, which leaves nothing to train on", table.source);
  request->options.row_weights = weights;
  request->weighted_rows = rows;
}

static void check_standard_input(const train_request *request) {
  const struct {
    const char *name, *path;
  } inputs[] = {{"--costs", request->costs_path},
                {"--weights", request->weights_path},
                {"--start", request->start_path},
                {"--validate", request->selection.held_out_path},
                {"the data", request->data_path}};
  const char *reader = NULL;
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
    if (!inputs[i].path || !is_standard_stream(inputs[i].path)) continue;
    if (reader) fail("%s and %s cannot share standard input: name a file", reader, inputs[i].name);
    reader = inputs[i].name;
  }
}

void read_train_inputs(treadle_context *context, train_request *request) {
  check_standard_input(request);
  if (request->costs_path) read_class_costs(context, request);
  if (request->weights_path) read_row_weights(context, request);
  treadle_model *start = NULL;
  if (request->start_path) require(context, treadle_model_read(context, request->start_path, &start));
  request->options.start = start;
}

static const char *source_name(const char *path) { return is_standard_stream(path) ? "standard input" : path; }

/* The file has a weight for each of the data file's rows, dropped or not, and whichever rank has it. */
static void match_row_weights(train_request *request, const treadle_dataset *dataset) {
  const int64_t kept = treadle_dataset_all_rows(dataset), drops = treadle_dataset_dropped_rows(dataset);
  if (request->weighted_rows != kept + drops)
    fail("%s: there are %" PRId64 " weights, but the data have %" PRId64 " rows%s", source_name(request->weights_path),
         request->weighted_rows, kept + drops, drops > 0 ? ", counting those that are dropped" : "");
  const int64_t first = treadle_dataset_first_row(dataset), own = treadle_dataset_rows(dataset);
  if (drops == 0) {
    request->options.row_weights += first;
    return;
  }
  const int64_t *dropped = treadle_dataset_dropped(dataset);
  double *weights = require_memory(own, sizeof *weights);
  for (int64_t row = first, passed = 0; row < first + own; row++) {
    while (passed < drops && dropped[passed] <= row + passed) passed++;
    weights[row - first] = request->options.row_weights[row + passed];
  }
  request->options.row_weights = weights;
}

static bool has_text_labels(const treadle_dataset *dataset) { return treadle_dataset_class_name(dataset, 1) != NULL; }

static int label_named(const treadle_dataset *dataset, const char *source, const char *name) {
  for (int label = 1; treadle_dataset_class_name(dataset, label); label++)
    if (strcmp(name, treadle_dataset_class_name(dataset, label)) == 0) return label;
  fail("%s: the data have no class '%s': they have %s", source, name, list_class_names(dataset));
}

static void match_class_weights(class_weights *weights, const treadle_dataset *dataset) {
  for (int i = 0; i < weights->labels.count; i++) {
    const char *label = weights->labels.words[i];
    if (has_text_labels(dataset))
      weights->items[i].label = label_named(dataset, "-wLABEL", label);
    else
      read_integer("the label in -wLABEL", label, &weights->items[i].label);
  }
}

/* From the order of the header to that of the labels' numbers, which the user cannot be asked to know. */
static void match_class_costs(train_request *request, const treadle_dataset *dataset) {
  const char *source = source_name(request->costs_path);
  const int count = treadle_table_columns(request->costs);
  if (!treadle_table_name(request->costs, 0) || treadle_dataset_class_name(dataset, count + 1))
    fail("%s: the labels are text, so --costs needs a header that names every class: %s", source,
         list_class_names(dataset));
  int64_t *place = require_memory(count, sizeof *place);
  for (int column = 0; column < count; column++) {
    const char *name = treadle_table_name(request->costs, column);
    place[column] = label_named(dataset, source, name) - 1;
    for (int earlier = 0; earlier < column; earlier++)
      if (place[earlier] == place[column]) fail("%s: the header names the class '%s' twice", source, name);
  }
  double *costs = require_memory((int64_t)count * count, sizeof *costs);
  for (int64_t row = 0; row < count; row++)
    for (int column = 0; column < count; column++)
      costs[place[row] * count + place[column]] = request->options.class_costs[row * count + column];
  request->options.class_costs = costs;
  free(place);
}

void match_train_inputs(train_request *request, const treadle_dataset *dataset) {
  if (request->weights_path) match_row_weights(request, dataset);
  match_class_weights(&request->weights, dataset);
  if (request->costs && has_text_labels(dataset)) match_class_costs(request, dataset);
}
