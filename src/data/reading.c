/* What data sets and models tell of how the data were read. */
#include "data/dataset.h"
#include "data/model.h"

const char *treadle_dataset_class_name(const treadle_dataset *dataset, int label) {
  return schema_class_name(&dataset->schema, label);
}

/* A one-class model knows the names only so that it can read past them. */
const char *treadle_model_class_name(const treadle_model *model, int label) {
  return model->labels ? schema_class_name(&model->schema, label) : NULL;
}

int treadle_dataset_index_base(const treadle_dataset *dataset) { return dataset->schema.zero_based ? 0 : 1; }

bool treadle_model_feature_names(const treadle_model *model, const char **headings, const char **values) {
  const data_schema *schema = &model->schema;
  if (schema->headings.count == 0 || schema_features(schema) != treadle_model_features(model)) return false;
  for (int64_t i = 0; headings && values && i < schema->column_count; i++) {
    const schema_column *column = &schema->columns[i];
    for (int64_t k = 0; k < column_features(column); k++) {
      *headings++ = names_at(&schema->headings, i);
      *values++ = column->role == COLUMN_CATEGORY ? names_at(&column->values, k) : NULL;
    }
  }
  return true;
}

int64_t treadle_dataset_label_column(const treadle_dataset *dataset) {
  for (int64_t column = 0; column < dataset->schema.column_count; column++)
    if (dataset->schema.columns[column].role == COLUMN_LABEL) return column + 1;
  return 0;
}

const char *treadle_dataset_label_name(const treadle_dataset *dataset) {
  const name_list *headings = &dataset->schema.headings;
  return headings->count > 0 ? names_at(headings, treadle_dataset_label_column(dataset) - 1) : NULL;
}

int64_t treadle_dataset_all_rows(const treadle_dataset *dataset) { return dataset->rows + dataset->elsewhere.rows; }
int64_t treadle_dataset_first_row(const treadle_dataset *dataset) { return dataset->elsewhere.rows_before; }
int64_t treadle_dataset_all_entries(const treadle_dataset *dataset) {
  return dataset->entries + dataset->elsewhere.entries;
}

int64_t treadle_dataset_dropped_rows(const treadle_dataset *dataset) { return dataset->dropped_rows; }
const int64_t *treadle_dataset_dropped(const treadle_dataset *dataset) { return dataset->dropped; }
