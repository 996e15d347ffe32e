#include "io/data_file.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/arrays/array_read.h"
#include "io/csv.h"
#include "io/libsvm_read.h"

/* Fills an empty data set, its schema too. */
typedef treadle_status format_reader(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                                     treadle_dataset *dataset);

static format_reader *const READERS[] = {
    [DATA_LIBSVM] = libsvm_read, [DATA_TABLE] = csv_read, [DATA_NPY] = array_read, [DATA_NPZ] = array_read};

/* Binary formats are told by their first bytes, before anything is asked of the text. */
treadle_status data_file_open(treadle_context *context, const char *path, input_file *input, data_format *format) {
  TRY(input_open_any(context, path, input));
  if (npy_is_next(input) || npz_is_next(input)) {
    *format = npy_is_next(input) ? DATA_NPY : DATA_NPZ;
    return TREADLE_OK;
  }
  TRY(input_expect_text(input));
  *format = csv_recognises(input) ? DATA_TABLE : DATA_LIBSVM;
  return TREADLE_OK;
}

data_format data_file_format_like(const input_file *input, data_format format, const data_schema *schema) {
  if (format != DATA_LIBSVM || schema->column_count == 0) return format;
  const size_t head_bytes = (size_t)(input->pending.length - input->pending_from);
  return memchr(input->pending.bytes + input->pending_from, ':', head_bytes) ? DATA_LIBSVM : DATA_TABLE;
}

static bool has_categories(const data_schema *schema) {
  for (int64_t column = 0; column < schema->column_count; column++)
    if (schema->columns[column].role == COLUMN_CATEGORY) return true;
  return false;
}

treadle_status data_file_check_match(const input_file *input, data_format format, const data_schema *schema) {
  if (format != DATA_LIBSVM || (schema->classes.count == 0 && !has_categories(schema))) return TREADLE_OK;
  return FAIL(
      input->context, TREADLE_ERROR_INPUT,
      "%s: the training data had %s, which this file's numbers cannot be matched to: give these rows as a table",
      input->name, schema->classes.count > 0 ? "text labels" : "categories");
}

/* Whatever its format, a set that was read like another has that one's schema. */
static treadle_status fill_dataset(input_file *input, data_format format, const treadle_read_options *options,
                                   int64_t piece_bytes, treadle_dataset *dataset) {
  if (options->like) TRY(data_file_check_match(input, format, &options->like->schema));
  TRY(READERS[format](input, options, piece_bytes, dataset));
  if (!options->like) return TREADLE_OK;
  schema_release(&dataset->schema);
  return schema_copy(input->context, &options->like->schema, &dataset->schema);
}

treadle_status data_file_take(input_file *input, data_format format, const treadle_read_options *options,
                              int64_t piece_bytes, treadle_dataset **dataset) {
  treadle_read_options chosen = TREADLE_READ_OPTIONS_INIT;
  copy_versioned(&chosen, options);
  if (chosen.like) format = data_file_format_like(input, format, &chosen.like->schema);
  TRY(dataset_create(input->context, input->name, dataset));
  treadle_status status = fill_dataset(input, format, &chosen, piece_bytes, *dataset);
  if (status == TREADLE_OK) return TREADLE_OK;
  treadle_dataset_destroy(*dataset);
  *dataset = NULL;
  return status;
}

treadle_status data_file_take_labelled(input_file *input, data_format format, const treadle_read_options *options,
                                       int64_t piece_bytes, treadle_dataset **dataset) {
  TRY(data_file_take(input, format, options, piece_bytes, dataset));
  if (!input->lacks_labels) return TREADLE_OK;
  treadle_dataset_destroy(*dataset);
  *dataset = NULL;
  return REFUSE_FILE(input, "%s", "the array has only the features of the training data, and no labels");
}

treadle_status data_file_read(treadle_context *context, const char *path, const treadle_read_options *options,
                              int64_t piece_bytes, treadle_dataset **dataset) {
  input_file input;
  data_format format = DATA_LIBSVM;
  *dataset = NULL;
  treadle_status status = data_file_open(context, path, &input, &format);
  if (status == TREADLE_OK) status = data_file_take_labelled(&input, format, options, piece_bytes, dataset);
  return input_finish(&input, status);
}

treadle_status treadle_dataset_read(treadle_context *context, const char *path, treadle_dataset **dataset) {
  return data_file_read(context, path, NULL, DATA_PIECE_BYTES, dataset);
}
