#include "data/schema.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

bool schema_is_plain(const data_schema *schema) {
  if (schema->zero_based || schema->classes.count > 0 || schema->headings.count > 0) return false;
  for (int64_t column = 0; column < schema->column_count; column++)
    if (schema->columns[column].role != (column == 0 ? COLUMN_LABEL : COLUMN_NUMBER)) return false;
  return schema->missing == TREADLE_MISSING_REFUSE;
}

int64_t column_features(const schema_column *column) {
  return column->role == COLUMN_CATEGORY ? column->values.count : column->role == COLUMN_NUMBER;
}

int64_t schema_features(const data_schema *schema) {
  int64_t features = 0;
  for (int64_t column = 0; column < schema->column_count; column++)
    features += column_features(&schema->columns[column]);
  return features;
}

const char *schema_class_name(const data_schema *schema, int label) {
  return label >= 1 && label <= schema->classes.count ? names_at(&schema->classes, label - 1) : NULL;
}

static bool copy_names(const name_list *from, name_list *to) {
  for (int64_t i = 0; i < from->count; i++) {
    const char *name = names_at(from, i);
    if (!names_append(to, name, (int64_t)strlen(name))) return false;
  }
  return true;
}

static bool copy_columns(const data_schema *from, data_schema *to) {
  if (from->column_count == 0) return true;
  to->columns = allocate_zeroed(from->column_count, sizeof *to->columns);
  if (!to->columns) return false;
  to->column_count = from->column_count;
  for (int64_t column = 0; column < from->column_count; column++) {
    to->columns[column].role = from->columns[column].role;
    to->columns[column].fill = from->columns[column].fill;
    if (!copy_names(&from->columns[column].values, &to->columns[column].values)) return false;
  }
  return true;
}

treadle_status schema_copy(treadle_context *context, const data_schema *from, data_schema *to) {
  to->zero_based = from->zero_based;
  to->missing = from->missing;
  bool fits =
      copy_names(&from->classes, &to->classes) && copy_names(&from->headings, &to->headings) && copy_columns(from, to);
  return fits ? TREADLE_OK : OUT_OF_MEMORY(context);
}

void schema_release(data_schema *schema) {
  for (int64_t column = 0; schema->columns && column < schema->column_count; column++)
    names_release(&schema->columns[column].values);
  free(schema->columns);
  names_release(&schema->classes);
  names_release(&schema->headings);
  *schema = (data_schema){0};
}
