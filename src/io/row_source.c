#include "io/row_source.h"

#include "base/error.h"
#include "io/data_file.h"
#include "io/libsvm_base.h"
#include "io/libsvm_parse.h"

static treadle_status follow_table(const treadle_model *model, row_source *source) {
  TRY(csv_follow(&source->input, &model->schema, treadle_model_features(model), &source->table));
  source->has_labels = csv_has_labels(source->table);
  return TREADLE_OK;
}

static treadle_status read_whole(const treadle_model *model, data_format format, row_source *source) {
  const treadle_dataset training = {.columns = treadle_model_features(model), .schema = model->schema};
  treadle_read_options options = TREADLE_READ_OPTIONS_INIT;
  options.like = &training;
  TRY(data_file_take(&source->input, format, &options, DATA_PIECE_BYTES, &source->whole));
  source->has_labels = !source->input.lacks_labels;
  return TREADLE_OK;
}

treadle_status row_source_open(treadle_context *context, const char *path, const treadle_model *model,
                               row_source *source) {
  data_format format = DATA_LIBSVM;
  *source = (row_source){.has_labels = true, .zero_based = model->schema.zero_based};
  TRY(data_file_open(context, path, &source->input, &format));
  format = data_file_format_like(&source->input, format, &model->schema);
  TRY(data_file_check_match(&source->input, format, &model->schema));
  if (format == DATA_LIBSVM) return TREADLE_OK;
  return format == DATA_TABLE ? follow_table(model, source) : read_whole(model, format, source);
}

treadle_status row_source_finish(row_source *source, treadle_status status) {
  if (source->table) csv_follower_destroy(source->table);
  treadle_dataset_destroy(source->whole);
  return input_finish(&source->input, status);
}

void row_source_parse(const row_source *source, const text_piece *piece, parsed_rows *rows, piece_outcome *outcome) {
  if (source->table) {
    csv_parse(source->table, piece, false, rows, outcome);
    return;
  }
  libsvm_parse(piece, false, rows, outcome);
  if (!outcome->out_of_memory) libsvm_apply_base(rows, source->zero_based);
}
