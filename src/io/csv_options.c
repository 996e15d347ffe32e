/* The caller's options and a table's header become its schema. */
#include "io/csv_plan.h"

#include "base/memory.h"
#include "io/cell_values.h"
#include "io/digits.h"
#include "io/file_error.h"

#define REFUSE_OPTION(input, format, ...)                                                                              \
  FAIL((input)->context, TREADLE_ERROR_ARGUMENT, "%s: " format, (input)->name, __VA_ARGS__)

/* From 1; 0 if the text is no such number. */
static int64_t column_number(const char *text) {
  int64_t number = 0;
  for (; is_digit(*text) && number <= MOST_TABLE_COLUMNS; text++) number = 10 * number + (*text - '0');
  return *text && !is_digit(*text) ? 0 : number;
}

static treadle_status refuse_unknown(const input_file *input, const csv_head *head, const char *option,
                                     const char *text) {
  if (column_number(text) > 0 || strcmp(text, "0") == 0)
    return REFUSE_OPTION(input, "%s %s: the columns are numbered from 1 to %" PRId64, option, quote_text(text).text,
                         head->columns);
  if (head->headings.count == 0)
    return REFUSE_OPTION(input, "%s %s: the table has no header, so give the column's number, from 1 to %" PRId64,
                         option, quote_text(text).text, head->columns);
  return REFUSE_OPTION(input, "%s %s: no column has that name; line %" PRId64 " names them, from %s to %s", option,
                       quote_text(text).text, head->first_line, quote_text(names_at(&head->headings, 0)).text,
                       quote_text(names_at(&head->headings, head->columns - 1)).text);
}

/* A name comes before a number. */
static treadle_status find_column(const input_file *input, const csv_head *head, const char *option, const char *text,
                                  int64_t *column) {
  const int64_t named = names_find(&head->headings, text, (int64_t)strlen(text)), numbered = column_number(text) - 1;
  const bool is_number = numbered >= 0 && numbered < head->columns;
  *column = named >= 0 ? named : numbered;
  if (named < 0) return is_number ? TREADLE_OK : refuse_unknown(input, head, option, text);
  for (int64_t other = named + 1; other < head->columns; other++)
    if (strcmp(names_at(&head->headings, other), text) == 0)
      return REFUSE_OPTION(input, "%s %s: columns %" PRId64 " and %" PRId64 " both have that name, so give a number",
                           option, quote_text(text).text, named + 1, other + 1);
  if (is_number && numbered != named)
    notify(input->context, TREADLE_WARNING, "%s: %s %s is taken as the name of column %" PRId64 ", not as a number",
           input->name, option, text, named + 1);
  return TREADLE_OK;
}

static treadle_status give_role(const input_file *input, const csv_head *head, const char *const *names, int count,
                                column_role role, data_schema *schema) {
  const char *option = role == COLUMN_IGNORED ? "--ignore" : "--categorical";
  for (int i = 0; i < count; i++) {
    int64_t column = 0;
    TRY(find_column(input, head, option, names[i], &column));
    if (schema->columns[column].role != COLUMN_NUMBER && schema->columns[column].role != role)
      return REFUSE_OPTION(input, "%s cannot be both ignored and categorical", csv_column_title(head, column).text);
    schema->columns[column].role = role;
  }
  return TREADLE_OK;
}

static treadle_status choose_label(const input_file *input, const csv_head *head, const char *name, data_schema *schema,
                                   int64_t *label) {
  *label = -1;
  if (name) TRY(find_column(input, head, "--label", name, label));
  if (name && schema->columns[*label].role == COLUMN_IGNORED)
    return REFUSE_OPTION(input, "%s cannot be both ignored and the label", csv_column_title(head, *label).text);
  if (head->has_index && *label != 0 && schema->columns[0].role == COLUMN_NUMBER) {
    schema->columns[0].role = COLUMN_IGNORED;
    notify(input->context, TREADLE_NOTE, "%s: column 1 has no name, and is ignored as an index of the rows",
           input->name);
  }
  for (int64_t column = 0; *label < 0 && column < head->columns; column++)
    if (schema->columns[column].role != COLUMN_IGNORED) *label = column;
  return *label >= 0 ? TREADLE_OK : REFUSE_OPTION(input, "%s", "--ignore leaves no column for the label");
}

/* Only the first column is ignored unasked, and only under a header. */
static void warn_of_indexes(const input_file *input, const csv_head *head, const data_schema *schema,
                            bool is_label_chosen) {
  for (int64_t column = 0; column < head->columns; column++) {
    const column_role role = schema->columns[column].role;
    const bool is_default_label = role == COLUMN_LABEL && !is_label_chosen;
    if (role != COLUMN_NUMBER && !is_default_label) continue;
    if (!csv_is_unnamed(head, column) && !(is_default_label && csv_counts_rows(head, column))) continue;
    notify(input->context, TREADLE_WARNING,
           "%s: %s looks like an index of the rows, but is taken for %s: --ignore %" PRId64 " leaves it out",
           input->name, csv_column_title(head, column).text, is_default_label ? "the label" : "a feature", column + 1);
    return;
  }
}

static bool copy_headings(const name_list *headings, data_schema *schema) {
  for (int64_t column = 0; column < headings->count; column++) {
    const char *name = names_at(headings, column);
    if (!names_append(&schema->headings, name, (int64_t)strlen(name))) return false;
  }
  return true;
}

static treadle_status make_schema(const input_file *input, const treadle_read_options *options, csv_plan *plan,
                                  data_schema *schema) {
  const csv_head *head = &plan->head;
  if (head->columns == 1 && token_find(csv_first_value(head, 0), '|'))
    return FAIL_AT_LINE(input->context, input->name, head->first_line, "%s",
                        "'|' does not separate cells: use commas, semicolons, tabs or blanks");
  if (head->columns == 1)
    notify(input->context, TREADLE_WARNING, "%s: the table has one column, which is the label, and so no features",
           input->name);
  schema->missing = options->missing;
  schema->columns = allocate_zeroed(head->columns, sizeof *schema->columns);
  if (!schema->columns || !copy_headings(&head->headings, schema)) return OUT_OF_MEMORY(input->context);
  schema->column_count = head->columns;
  TRY(give_role(input, head, options->ignored, options->ignored_count, COLUMN_IGNORED, schema));
  TRY(give_role(input, head, options->categorical, options->categorical_count, COLUMN_CATEGORY, schema));
  int64_t label = 0;
  TRY(choose_label(input, head, options->label, schema, &label));
  const token first = csv_first_value(head, label);
  plan->takes_any_label = schema->columns[label].role == COLUMN_CATEGORY;
  plan->has_text_labels = plan->takes_any_label || (!token_is_empty(first) && kind_of_cell(first) != CELL_NUMBER);
  schema->columns[label].role = COLUMN_LABEL;
  warn_of_indexes(input, head, schema, options->label != NULL);
  return TREADLE_OK;
}

static bool add_names(name_list *list, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (!names_append(list, names[i], (int64_t)strlen(names[i]))) return false;
  return true;
}

treadle_status csv_plan_training(input_file *input, const treadle_read_options *options, data_schema *schema,
                                 csv_plan **plan) {
  name_list named = {0};
  const bool fits = add_names(&named, &options->label, options->label != NULL) &&
                    add_names(&named, options->ignored, options->ignored_count) &&
                    add_names(&named, options->categorical, options->categorical_count);
  *plan = NULL;
  treadle_status status =
      fits ? csv_plan_start(input, &(header_clues){&named, false}, plan) : OUT_OF_MEMORY(input->context);
  names_release(&named);
  TRY(status);
  TRY(make_schema(input, options, *plan, schema));
  (*plan)->schema = schema;
  for (int64_t column = 0; column < schema->column_count; column++) (*plan)->columns[column].target = (int32_t)column;
  return csv_plan_finish(input, *plan);
}
