/* Every rank gets every shard's schema, packed as numbers and as texts that end with a NUL, and merges them alike. */
#include "io/share/schemas.h"

#include "base/memory.h"
#include "base/ranks.h"
#include "data/schema_match.h"
#include "data/survey.h"
#include "io/buffer.h"
#include "io/csv.h"
#include "io/file_error.h"

#include <stdlib.h>

static bool pack_number(buffer *packed, int64_t number) { return buffer_append(packed, &number, sizeof number); }
static bool pack_text(buffer *packed, const char *text) {
  return buffer_append(packed, text, (int64_t)strlen(text) + 1);
}

static bool pack_names(buffer *packed, const name_list *names) {
  bool fits = pack_number(packed, names->count);
  for (int64_t i = 0; fits && i < names->count; i++) fits = pack_text(packed, names_at(names, i));
  return fits;
}

static bool pack_schema(buffer *packed, const data_schema *schema) {
  bool fits = pack_number(packed, schema->missing) && pack_number(packed, schema->column_count) &&
              pack_names(packed, &schema->headings) && pack_names(packed, &schema->classes);
  for (int64_t i = 0; fits && i < schema->column_count; i++)
    fits = pack_number(packed, schema->columns[i].role) && pack_names(packed, &schema->columns[i].values);
  return fits;
}

static int64_t unpack_number(const char **at) {
  int64_t number = 0;
  memcpy(&number, *at, sizeof number);
  *at += sizeof number;
  return number;
}

static const char *unpack_text(const char **at) {
  const char *text = *at;
  *at += strlen(text) + 1;
  return text;
}

static bool unpack_names(const char **at, name_list *names) {
  for (int64_t left = unpack_number(at); left > 0; left--) {
    const char *name = unpack_text(at);
    if (!names_append(names, name, (int64_t)strlen(name))) return false;
  }
  return true;
}

/* `schema` starts as zeros. Release it even after a failure. */
static bool unpack_schema(const char **at, data_schema *schema) {
  schema->missing = (treadle_missing)unpack_number(at);
  schema->column_count = unpack_number(at);
  schema->columns = allocate_zeroed(schema->column_count, sizeof *schema->columns);
  bool fits = schema->columns && unpack_names(at, &schema->headings) && unpack_names(at, &schema->classes);
  for (int64_t i = 0; fits && i < schema->column_count; i++) {
    schema->columns[i].role = (column_role)unpack_number(at);
    fits = unpack_names(at, &schema->columns[i].values);
  }
  return fits;
}

/* NULL if the two can be merged. */
static const char *difference(const data_schema *first, const data_schema *next) {
  static const char COLUMNS[] = "every shard needs the same columns, in the same order";
  if (first->column_count != next->column_count) return COLUMNS;
  if (first->headings.count != next->headings.count) return "give every shard a header, or none";
  for (int64_t i = 0; i < first->column_count; i++) {
    if (first->columns[i].role != next->columns[i].role) return COLUMNS;
    if (i < first->headings.count && strcmp(names_at(&first->headings, i), names_at(&next->headings, i)) != 0)
      return COLUMNS;
  }
  if ((first->classes.count > 0) == (next->classes.count > 0)) return NULL;
  return "one has text for labels, and the other numbers; name the label's column in --categorical to take all as text";
}

static bool include_names(const name_list *from, name_list *to) {
  for (int64_t i = 0; i < from->count; i++)
    if (names_include(to, names_at(from, i), (int64_t)strlen(names_at(from, i))) < 0) return false;
  return true;
}

static treadle_status include_schema(treadle_context *context, const char *name, const data_schema *schema,
                                     const char *first_name, data_schema *merged) {
  const char *fault = difference(merged, schema);
  if (fault) return FAIL(context, TREADLE_ERROR_INPUT, "%s: this shard is unlike %s: %s", name, first_name, fault);
  if (!include_names(&schema->classes, &merged->classes)) return OUT_OF_MEMORY(context);
  int64_t categories = 0;
  for (int64_t i = 0; i < schema->column_count; i++) {
    if (!include_names(&schema->columns[i].values, &merged->columns[i].values)) return OUT_OF_MEMORY(context);
    categories += merged->columns[i].values.count;
  }
  if (categories <= MOST_CATEGORIES) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_INPUT,
              "%s: with this shard, the columns in --categorical have over %d different values, the limit", name,
              MOST_CATEGORIES);
}

static treadle_status merge_packed(treadle_context *context, const char *at, const char *end, data_schema *merged) {
  const char *first_name = unpack_text(&at);
  treadle_status status = unpack_schema(&at, merged) ? TREADLE_OK : OUT_OF_MEMORY(context);
  while (status == TREADLE_OK && at < end) {
    const char *name = unpack_text(&at);
    data_schema next = {0};
    status =
        unpack_schema(&at, &next) ? include_schema(context, name, &next, first_name, merged) : OUT_OF_MEMORY(context);
    schema_release(&next);
  }
  return status;
}

/* A row has one feature at most from each column of the table, so its features still rise. */
static bool renumber_features(treadle_dataset *dataset, const data_schema *merged) {
  data_schema unnamed = dataset->schema;
  unnamed.headings.count = 0; /* so that columns match by place: two may have the same name */
  feature_match match;
  if (!schema_match_features(&unnamed, merged, &match)) return false;
  for (int64_t i = 0; i < dataset->block_count; i++) {
    int32_t *column = (int32_t *)dataset->blocks[i].column;
    for (int64_t k = 0; k < block_entries(&dataset->blocks[i]); k++)
      column[k] = (int32_t)matching_feature(&match, column[k]);
  }
  free(match.table);
  return true;
}

static void renumber_labels(treadle_dataset *dataset, const data_schema *merged) {
  for (int64_t i = 0; i < dataset->block_count; i++) {
    double *labels = (double *)dataset->blocks[i].label;
    for (int64_t row = 0; row < dataset->blocks[i].rows; row++) {
      int label = (int)labels[row];
      schema_match_label(&dataset->schema, merged, &label);
      labels[row] = label;
    }
  }
  survey_again(dataset);
}

/* Trades `merged` for the data set's own schema. */
static treadle_status adopt(treadle_context *context, treadle_dataset *dataset, data_schema *merged) {
  if (!schemas_agree(&dataset->schema, merged)) {
    if (!renumber_features(dataset, merged)) return OUT_OF_MEMORY(context);
    if (merged->classes.count > 0) renumber_labels(dataset, merged);
  }
  if (merged->column_count > 0) dataset->columns = schema_features(merged);
  const data_schema own = dataset->schema;
  dataset->schema = *merged;
  *merged = own;
  return TREADLE_OK;
}

treadle_status schemas_merge(treadle_context *context, treadle_dataset *dataset) {
  buffer packed = {0};
  void *all = NULL;
  int64_t bytes = 0;
  data_schema merged = {0};
  const bool fits = dataset->rows == 0 || (pack_text(&packed, dataset->name) && pack_schema(&packed, &dataset->schema));
  treadle_status status =
      fits ? ranks_gather(context, packed.bytes, packed.length, &all, &bytes) : OUT_OF_MEMORY(context);
  if (status == TREADLE_OK) status = merge_packed(context, all, (const char *)all + bytes, &merged);
  if (status == TREADLE_OK) status = adopt(context, dataset, &merged);
  schema_release(&merged);
  buffer_release(&packed);
  free(all);
  return status;
}
