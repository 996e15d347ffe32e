#include "data/schema_match.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool names_agree(const name_list *first, const name_list *second) {
  bool agree = first->count == second->count;
  for (int64_t i = 0; agree && i < first->count; i++) agree = strcmp(names_at(first, i), names_at(second, i)) == 0;
  return agree;
}

bool schemas_agree(const data_schema *first, const data_schema *second) {
  if (schema_is_plain(first) && schema_is_plain(second)) return true;
  bool agree = first->zero_based == second->zero_based && first->column_count == second->column_count &&
               names_agree(&first->classes, &second->classes) && names_agree(&first->headings, &second->headings);
  for (int64_t i = 0; agree && i < first->column_count; i++)
    agree = first->columns[i].role == second->columns[i].role &&
            names_agree(&first->columns[i].values, &second->columns[i].values);
  return agree;
}

static int64_t find_same_name(const name_list *from, int64_t number, const name_list *to) {
  const char *name = names_at(from, number);
  return names_find(to, name, (int64_t)strlen(name));
}

/* -1 if there is none, or if it is put to another use. */
static int64_t matching_column(const data_schema *from, int64_t column, const data_schema *to) {
  const bool by_name = from->headings.count > 0 && to->headings.count > 0;
  const int64_t other = by_name ? find_same_name(&from->headings, column, &to->headings) : column;
  return other >= 0 && other < to->column_count && to->columns[other].role == from->columns[column].role ? other : -1;
}

static void fill_table(const data_schema *from, const data_schema *to, const int64_t *first_feature, int64_t *table) {
  for (int64_t column = 0; column < from->column_count; column++) {
    const schema_column *own = &from->columns[column];
    const int64_t other = matching_column(from, column, to);
    for (int64_t value = 0; value < column_features(own); value++) {
      int64_t place = other < 0 ? -1 : 0;
      if (other >= 0 && own->role == COLUMN_CATEGORY)
        place = find_same_name(&own->values, value, &to->columns[other].values);
      *table++ = place < 0 ? -1 : first_feature[other] + place;
    }
  }
}

bool schema_match_features(const data_schema *from, const data_schema *to, feature_match *match) {
  *match = (feature_match){.shift = to->zero_based - from->zero_based};
  if (from->column_count == 0 || to->column_count == 0) return true;
  int64_t *first_feature = allocate_zeroed(to->column_count, sizeof *first_feature);
  if (!first_feature) return false;
  for (int64_t column = 1; column < to->column_count; column++)
    first_feature[column] = first_feature[column - 1] + column_features(&to->columns[column - 1]);
  match->table = allocate(schema_features(from), sizeof *match->table);
  if (match->table) fill_table(from, to, first_feature, match->table);
  free(first_feature);
  return match->table != NULL;
}

bool schema_match_label(const data_schema *from, const data_schema *to, int *label) {
  if (!schema_class_name(from, *label)) return to->classes.count == 0;
  *label = (int)find_same_name(&from->classes, *label - 1, &to->classes) + 1;
  return *label > 0;
}
