#include "io/csv_plan.h"

#include "base/memory.h"
#include "io/csv_decimals.h"
#include "io/file_error.h"

#include <stdio.h>
#include <stdlib.h>

column_title csv_column_title(const csv_head *head, int64_t column) {
  const char *name = column < head->headings.count ? names_at(&head->headings, column) : "";
  column_title title;
  if (*name)
    snprintf(title.text, sizeof title.text, "column %" PRId64 " (%s)", column + 1, quote_text(name).text);
  else
    snprintf(title.text, sizeof title.text, "column %" PRId64, column + 1);
  return title;
}

treadle_status csv_plan_start(input_file *input, const header_clues *clues, csv_plan **plan) {
  csv_plan *made = *plan = allocate_zeroed(1, sizeof *made);
  if (!made) return OUT_OF_MEMORY(input->context);
  made->is_training = !clues->follows_schema;
  TRY(csv_head_read(input, clues, &made->head));
  made->columns = allocate_zeroed(made->head.columns, sizeof *made->columns);
  made->oddities = allocate_zeroed(1, sizeof *made->oddities);
  if (!made->columns || !made->oddities) return OUT_OF_MEMORY(input->context);
  for (int64_t column = 0; column < made->head.columns; column++) made->columns[column].target = -1;
  made->oddities->unseen_column = INT64_MAX;
  return TREADLE_OK;
}

/* `sources` first holds the file's column for each of the schema's, and is then closed up. */
static void order_sources(csv_plan *plan) {
  for (int64_t target = 0; target < plan->schema->column_count; target++) {
    const schema_column *own = &plan->schema->columns[target];
    if (own->role != COLUMN_NUMBER && own->role != COLUMN_CATEGORY) continue;
    const int32_t source = plan->sources[plan->source_count++] = plan->sources[target];
    plan->columns[source].first_feature = (int32_t)plan->features;
    plan->features += plan->is_training ? 1 : column_features(own);
  }
}

treadle_status csv_plan_finish(input_file *input, csv_plan *plan) {
  plan->sources = allocate_zeroed(plan->schema->column_count, sizeof *plan->sources);
  if (!plan->sources) return OUT_OF_MEMORY(input->context);
  plan->label_column = -1;
  for (int64_t column = 0; column < plan->head.columns; column++) {
    file_column *own = &plan->columns[column];
    own->role = own->target < 0 ? COLUMN_IGNORED : plan->schema->columns[own->target].role;
    if (own->target >= 0) plan->sources[own->target] = (int32_t)column;
    if (own->role == COLUMN_LABEL) plan->label_column = column;
  }
  order_sources(plan);
  return csv_find_decimal_mark(input, plan);
}

bool csv_has_labels(const csv_follower *follower) { return follower->label_column >= 0; }

void csv_follower_destroy(csv_follower *follower) {
  if (!follower) return;
  csv_head_release(&follower->head);
  schema_release(&follower->plain);
  free(follower->columns);
  free(follower->sources);
  free(follower->oddities);
  free(follower);
}
