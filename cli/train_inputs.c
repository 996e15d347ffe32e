#include "train_inputs.h"

#include "console.h"
#include "files.h"
#include "tables.h"

#include <inttypes.h>

static void read_class_costs(treadle_context *context, const char *path, treadle_train_options *options) {
  table_choice table = read_table(context, path, NULL);
  int64_t classes = treadle_table_rows(table.table);
  if (classes != table.count)
    fail("%s: the table is %" PRId64 " by %d, but --costs needs a row and a column for each class, without labels",
         table.source, classes, table.count);
  double *costs = require_memory(classes * classes, sizeof *costs);
  for (int column = 0; column < table.count; column++) {
    const double *numbers = chosen_numbers(context, &table, column);
    for (int64_t row = 0; row < classes; row++) costs[row * classes + column] = numbers[row];
  }
  options->class_costs = costs;
  options->class_cost_rows = classes;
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
  if (request->costs_path) read_class_costs(context, request->costs_path, &request->options);
  if (request->weights_path) read_row_weights(context, request);
  treadle_model *start = NULL;
  if (request->start_path) require(context, treadle_model_read(context, request->start_path, &start));
  request->options.start = start;
}

void require_weight_for_each_row(const train_request *request, const treadle_dataset *dataset) {
  int64_t rows = treadle_dataset_rows(dataset);
  if (!request->weights_path || request->weighted_rows == rows) return;
  fail("%s: there are %" PRId64 " weights, but the data have %" PRId64 " rows",
       is_standard_stream(request->weights_path) ? "standard input" : request->weights_path, request->weighted_rows,
       rows);
}
