#include "io/arrays/array_columns.h"

#include "base/memory.h"
#include "io/tokens.h"

#include <stdlib.h>

/* A wider matrix, as of hashed features, takes no options: the model would have to list every column. */
enum { MOST_LISTED_COLUMNS = 1 << 20 };

#define REFUSE_OPTION(input, format, ...)                                                                              \
  FAIL((input)->context, TREADLE_ERROR_ARGUMENT, "%s: " format, (input)->name, __VA_ARGS__)

static treadle_status find_column(const input_file *input, const array_table *table, const char *option,
                                  const char *text, int64_t *column) {
  char *end = NULL;
  const int64_t number = strtoll(text, &end, 10);
  if (*end || number < 1 || number > table->columns)
    return REFUSE_OPTION(input, "%s %s: the columns of this array have no names, only the numbers 1 to %" PRId64,
                         option, quote_text(text).text, table->columns);
  *column = number - 1;
  return TREADLE_OK;
}

static treadle_status choose_roles(const input_file *input, const array_table *table,
                                   const treadle_read_options *options, data_schema *schema) {
  const int64_t count = table->columns + (table->labels_name != NULL);
  int64_t label = table->labels_name ? table->columns : 0;
  if (options->label) TRY(find_column(input, table, "--label", options->label, &label));
  schema->columns = allocate_zeroed(count, sizeof *schema->columns);
  if (!schema->columns) return OUT_OF_MEMORY(input->context);
  schema->column_count = count;
  schema->missing = options->missing;
  schema->columns[label].role = COLUMN_LABEL;
  for (int64_t i = 0, column = 0; i < options->ignored_count; i++) {
    TRY(find_column(input, table, "--ignore", options->ignored[i], &column));
    if (column == label)
      return REFUSE_OPTION(input, "--ignore: column %" PRId64 " is the label: choose another with --label", label + 1);
    schema->columns[column].role = COLUMN_IGNORED;
  }
  return TREADLE_OK;
}

/* The matrix has the schema's columns, or all but the label. */
static treadle_status follow_schema(const input_file *input, const array_table *table, const data_schema *schema,
                                    column_plan *plan) {
  const bool has_label = !table->labels_name && table->columns == schema->column_count;
  if (table->columns != schema->column_count - !has_label)
    return REFUSE_FILE(input, "the array has %" PRId64 " columns, but the training data had %" PRId64 " and a label",
                       table->columns, schema->column_count - 1);
  column_use *use = plan->uses = allocate(table->columns, sizeof *plan->uses);
  if (!use) return OUT_OF_MEMORY(input->context);
  plan->missing = schema->missing;
  for (int32_t column = 0, feature = 0; column < schema->column_count; column++) {
    const schema_column *known = &schema->columns[column];
    if (known->role == COLUMN_CATEGORY)
      return REFUSE_FILE(input, "%s", "the training data had categories, so these rows must be a table of text too");
    if (known->role == COLUMN_LABEL && !has_label) continue;
    if (known->role == COLUMN_LABEL) plan->label = column;
    *use++ = (column_use){known->role == COLUMN_NUMBER ? feature++ : NO_FEATURE, known->fill};
  }
  return TREADLE_OK;
}

/* Of the training data, only the number of features is known. */
static treadle_status follow_width(const input_file *input, const array_table *table, int64_t features,
                                   column_plan *plan) {
  if (!table->labels_name && table->columns == features + 1) plan->label = 0;
  if (plan->label == 0 || table->columns == features || (table->labels_name && table->row_start)) return TREADLE_OK;
  return REFUSE_FILE(input, "the array has %" PRId64 " columns, but the training data had %" PRId64 " and a label",
                     table->columns, features);
}

static treadle_status plan_afresh(const input_file *input, const array_table *table,
                                  const treadle_read_options *options, data_schema *schema, column_plan *plan) {
  const bool has_options = options->label || options->ignored_count > 0 || options->missing != TREADLE_MISSING_REFUSE;
  const bool is_wide = table->columns > MOST_LISTED_COLUMNS;
  if (options->categorical_count > 0)
    return REFUSE_OPTION(input, "%s is for tables of text such as CSV, but this file is an array", "--categorical");
  if (options->label && table->labels_name)
    return REFUSE_OPTION(input, "--label cannot be used, since the labels are the array '%s'", table->labels_name);
  if (has_options && is_wide)
    return REFUSE_OPTION(input, "--label, --ignore and --missing take at most %d columns", MOST_LISTED_COLUMNS);
  if (!table->labels_name) plan->label = 0;
  if (is_wide || (table->labels_name && !has_options && !npy_holds_text(&table->labels.layout))) return TREADLE_OK;
  TRY(choose_roles(input, table, options, schema));
  return follow_schema(input, table, schema, plan);
}

treadle_status plan_columns(const input_file *input, const array_table *table, const treadle_read_options *options,
                            treadle_dataset *dataset, column_plan *plan) {
  const treadle_dataset *like = options->like;
  const data_schema *schema = like ? &like->schema : &dataset->schema;
  *plan = (column_plan){.label = NO_COLUMN};
  if (!like)
    TRY(plan_afresh(input, table, options, &dataset->schema, plan));
  else if (schema->column_count > 0)
    TRY(follow_schema(input, table, schema, plan));
  else
    TRY(follow_width(input, table, like->columns, plan));
  dataset->columns = plan->uses ? schema_features(schema) : table->columns - (plan->label == 0);
  plan->lacks_labels = plan->label == NO_COLUMN && !table->labels_name;
  return TREADLE_OK;
}
