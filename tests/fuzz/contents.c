#include "contents.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

enum { MOST_WRITTEN_ROWS = 1 << 12 }; /* a few bytes of a sparse model can stand for millions of lines */

static void add_names(digester *contents, const name_list *names) {
  ADD_VALUE(contents, names->count);
  for (int64_t i = 0; i < names->count; i++) add_text(contents, names_at(names, i));
}

static void add_schema(digester *contents, const data_schema *schema) {
  if (schema_is_plain(schema)) return; /* which a model's file leaves out */
  ADD_VALUE(contents, schema->zero_based);
  ADD_VALUE(contents, schema->missing);
  add_names(contents, &schema->classes);
  add_names(contents, &schema->headings);
  for (int64_t i = 0; i < schema->column_count; i++) {
    const schema_column *column = &schema->columns[i];
    ADD_VALUE(contents, column->role);
    add_names(contents, &column->values);
    CHECK(isfinite(column->fill));
    if (column->role == COLUMN_NUMBER && schema->missing == TREADLE_MISSING_MEAN) ADD_VALUE(contents, column->fill);
  }
}

static void add_row(digester *contents, const treadle_dataset *dataset, const row_block *block, int64_t row) {
  CHECK(isfinite(block->label[row]) && block->start[row] <= block->start[row + 1]);
  ADD_VALUE(contents, block->label[row]);
  ADD_VALUE(contents, (int64_t){dataset_line(dataset, block->first_row + row)});
  if (block->group) ADD_VALUE(contents, block->group[row]);
  for (int64_t entry = block->start[row], before = -1; entry < block->start[row + 1]; before = block->column[entry++]) {
    double value = block->value ? block->value[entry] : 1;
    CHECK(block->column[entry] > before && block->column[entry] < dataset->columns && isfinite(value));
    ADD_VALUE(contents, block->column[entry]);
    ADD_VALUE(contents, value);
  }
}

void add_dataset(digester *contents, const treadle_dataset *dataset) {
  int64_t rows = 0, entries = 0;
  for (const row_block *block = dataset->blocks; block < dataset->blocks + dataset->block_count; block++) {
    CHECK(block->rows > 0 && block->first_row == rows && block->first_entry == entries && block->start[0] == 0);
    CHECK(!block->value || !dataset->all_ones);
    for (int64_t row = 0; row < block->rows; row++) add_row(contents, dataset, block, row);
    rows += block->rows;
    entries += block_entries(block);
  }
  CHECK(rows > 0 && rows == dataset->rows && entries == dataset->entries && dataset->columns <= MOST_COLUMNS);
  ADD_VALUE(contents, dataset->columns);
  ADD_VALUE(contents, dataset->survey);
  add_array(contents, dataset->dropped, dataset->dropped_rows, sizeof *dataset->dropped);
  add_schema(contents, &dataset->schema);
}

/* The same whether it is kept sparse or not. */
static void add_model(digester *contents, const treadle_model *model) {
  const double numbers[] = {model->kind.solver,   model->kind.task, model->kind.loss, model->kind.loss_parameter,
                            model->kind.l1_ratio, model->classes,   model->columns,   (double)model_full_rows(model),
                            model->bias,          model->rho};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) ADD_VALUE(contents, (double){numbers[i] + 0.0});
  add_array(contents, model->labels, model->classes, sizeof *model->labels);
  add_schema(contents, &model->schema);
  for (int64_t i = 0; i < model_rows(model) * model->columns; i++) {
    CHECK(isfinite(model->weights[i]));
    if (model->weights[i] == 0) continue;
    ADD_VALUE(contents,
              (int64_t){model_feature_of_row(model, i / model->columns) * model->columns + i % model->columns});
    ADD_VALUE(contents, model->weights[i]);
  }
}

treadle_status read_model(treadle_context *context, const char *path, digester *contents) {
  treadle_model *model = NULL;
  TRY(treadle_model_read(context, path, &model));
  add_model(contents, model);
  treadle_model_destroy(model);
  return TREADLE_OK;
}

void check_model_survives(treadle_context *context, const treadle_model *model) {
  if (model_full_rows(model) > MOST_WRITTEN_ROWS && treadle_model_features(model) <= SPARSE_FILE_FEATURES) return;
  digester before = digest_start(), after = digest_start();
  const char *path = empty_file();
  add_model(&before, model);
  CHECK_OK(context, treadle_model_write(context, model, path));
  CHECK_OK(context, read_model(context, path, &after));
  CHECK(are_equal(digest_finish(&before), digest_finish(&after)));
}
