/* Matching the columns of a table to those of the training data. */
#include "io/csv_plan.h"

#include "base/memory.h"
#include "io/file_error.h"

static bool is_index(const data_schema *schema, int64_t column) {
  return column == 0 && schema->columns[0].role == COLUMN_IGNORED && schema->headings.count > 0 &&
         !*names_at(&schema->headings, 0);
}

/* Pairs the columns off in order, but for an index on either side, and perhaps the label. False if some are left, or if
 * `by_name` and two names differ. */
static bool match_in_order(csv_plan *plan, bool with_label, bool by_name) {
  const data_schema *schema = plan->schema;
  const csv_head *head = &plan->head;
  const bool skips_index =
      head->has_index && !(schema->headings.count > 0 && !*names_at(&schema->headings, 0) && !is_index(schema, 0));
  int64_t column = skips_index;
  for (int64_t target = 0; target < schema->column_count; target++) {
    if (is_index(schema, target) || (schema->columns[target].role == COLUMN_LABEL && !with_label)) continue;
    if (column == head->columns) return false;
    if (by_name && strcmp(names_at(&head->headings, column), names_at(&schema->headings, target)) != 0) return false;
    plan->columns[column++].target = (int32_t)target;
  }
  return column == head->columns;
}

static treadle_status refuse_width(const input_file *input, const csv_head *head, int64_t features) {
  return FAIL_AT_LINE(input->context, input->name, head->first_line,
                      "it has %" PRId64 " column%s, but the training data had %" PRId64 " and the label",
                      head->columns - head->has_index, head->columns - head->has_index == 1 ? "" : "s", features);
}

static treadle_status match_by_position(const input_file *input, csv_plan *plan) {
  const data_schema *schema = plan->schema;
  csv_head *head = &plan->head;
  if (match_in_order(plan, true, false)) return TREADLE_OK;
  if (!match_in_order(plan, false, false))
    return refuse_width(input, head, schema->column_count - 1 - is_index(schema, 0));
  const bool may_be_labelled = head->headings.count == 0 && head->sample.usual_cells > head->columns;
  if (!may_be_labelled || schema->columns[schema->column_count - 1].role == COLUMN_LABEL) return TREADLE_OK;
  return FAIL_AT_LINE(input->context, input->name, head->first_line, "%s",
                      "either the rows have no label or their last cell is empty: add a header, or remove the "
                      "separator at the end of each row");
}

static treadle_status refuse_twins(const input_file *input, const csv_head *head, const char *name) {
  return FAIL_AT_LINE(input->context, input->name, head->first_line,
                      "several columns have the name %s, here or in the training data, so the columns must be those of "
                      "the training data, in their order",
                      quote_text(name).text);
}

static treadle_status match_by_name(const input_file *input, csv_plan *plan) {
  const data_schema *schema = plan->schema;
  const csv_head *head = &plan->head;
  if (match_in_order(plan, true, true) || match_in_order(plan, false, true)) return TREADLE_OK;
  for (int64_t column = 0; column < head->columns; column++) plan->columns[column].target = -1;
  for (int64_t target = 0; target < schema->column_count; target++) {
    const column_role role = schema->columns[target].role;
    const char *name = names_at(&schema->headings, target);
    const int64_t length = (int64_t)strlen(name), column = names_find(&head->headings, name, length);
    if (role == COLUMN_IGNORED || (column < 0 && role == COLUMN_LABEL)) continue;
    if (column < 0)
      return FAIL_AT_LINE(input->context, input->name, head->first_line,
                          "the header lacks the column %s, which the training data had", quote_text(name).text);
    if (names_find(&schema->headings, name, length) != target) return refuse_twins(input, head, name);
    plan->columns[column].target = (int32_t)target;
  }
  for (int64_t column = 0; column < head->columns; column++) {
    const char *name = names_at(&head->headings, column);
    const int64_t first = names_find(&head->headings, name, (int64_t)strlen(name));
    if (first != column && plan->columns[first].target >= 0) return refuse_twins(input, head, name);
  }
  return TREADLE_OK;
}

/* The label, then numbers. The count is checked first, since a model may have billions of features. */
static treadle_status make_plain_schema(const input_file *input, int64_t features, csv_plan *plan) {
  if (features > plan->head.columns) return refuse_width(input, &plan->head, features);
  plan->plain.columns = allocate_zeroed(features + 1, sizeof *plan->plain.columns);
  if (!plan->plain.columns) return OUT_OF_MEMORY(input->context);
  plan->plain.column_count = features + 1;
  plan->plain.columns[0].role = COLUMN_LABEL;
  plan->schema = &plan->plain;
  return TREADLE_OK;
}

/* A column of labels that are all missing is how rows to be predicted often come. */
static void ignore_empty_labels(csv_plan *plan) {
  for (int64_t column = 0; column < plan->head.columns; column++) {
    int32_t *target = &plan->columns[column].target;
    const bool is_label = *target >= 0 && plan->schema->columns[*target].role == COLUMN_LABEL;
    if (is_label && token_is_empty(csv_first_value(&plan->head, column))) *target = -1;
  }
}

/* Names suggest that the order does not matter, and an index or an id can pass for the label. */
static void warn_of_unused_names(const input_file *input, const csv_plan *plan) {
  if (plan->head.headings.count == 0 || plan->schema->headings.count > 0 || plan->head.columns == 1) return;
  const column_title label =
      plan->label_column < 0 ? (column_title){"none"} : csv_column_title(&plan->head, plan->label_column);
  notify(input->context, TREADLE_WARNING,
         "%s: the training data had no names, so the columns are matched by position, and %s is the label", input->name,
         label.text);
}

treadle_status csv_follow(input_file *input, const data_schema *schema, int64_t features, csv_follower **follower) {
  TRY(csv_plan_start(input, &(header_clues){&schema->headings, true}, follower));
  csv_plan *plan = *follower;
  plan->schema = schema;
  plan->has_text_labels = schema->classes.count > 0;
  if (schema->column_count == 0) TRY(make_plain_schema(input, features, plan));
  const bool has_names = plan->head.headings.count > 0 && plan->schema->headings.count > 0;
  TRY(has_names ? match_by_name(input, plan) : match_by_position(input, plan));
  ignore_empty_labels(plan);
  TRY(csv_plan_finish(input, plan));
  warn_of_unused_names(input, plan);
  return TREADLE_OK;
}

void csv_warn_of_unseen(const csv_follower *follower, const input_file *input) {
  const int64_t cells = follower->oddities->unseen_cells;
  if (cells == 0) return;
  notify(input->context, TREADLE_WARNING,
         "%s: %s has a category that the training data lacked; %" PRId64 " such cell%s as no category at all",
         input->name, csv_column_title(&follower->head, follower->oddities->unseen_column).text, cells,
         cells == 1 ? " counts" : "s count");
}

void csv_warn_of_empty_rows(const csv_follower *follower, const input_file *input) {
  const csv_head *head = &follower->head;
  const bool starts_with_gap = head->headings.count > 0 && head->sample.records[head->first_row].follows_gap;
  if (starts_with_gap || follower->oddities->has_empty_row)
    notify(input->context, TREADLE_WARNING,
           "%s: rows whose cells are all empty are skipped, and get no line in the output", input->name);
}
