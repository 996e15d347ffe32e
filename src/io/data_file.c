#include "io/data_file.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/libsvm_read.h"

/* Text and rows together about fill a second-level cache. */
enum { PIECE_BYTES = 1 << 20 };

/* Fills an empty data set, its schema too. */
typedef treadle_status format_reader(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                                     treadle_dataset *dataset);

static format_reader *const READERS[] = {[DATA_LIBSVM] = libsvm_read};

/* Binary formats are told by their first bytes, before anything is asked of the text. */
treadle_status data_file_open(treadle_context *context, const char *path, input_file *input, data_format *format) {
  TRY(input_open_any(context, path, input));
  TRY(input_expect_text(input));
  *format = DATA_LIBSVM;
  return TREADLE_OK;
}

treadle_status data_file_take(input_file *input, data_format format, const treadle_read_options *options,
                              int64_t piece_bytes, treadle_dataset **dataset) {
  treadle_read_options chosen = TREADLE_READ_OPTIONS_INIT;
  copy_versioned(&chosen, options);
  TRY(dataset_create(input->context, input->name, dataset));
  treadle_status status = READERS[format](input, &chosen, piece_bytes, *dataset);
  if (status == TREADLE_OK) return TREADLE_OK;
  treadle_dataset_destroy(*dataset);
  *dataset = NULL;
  return status;
}

treadle_status data_file_read(treadle_context *context, const char *path, const treadle_read_options *options,
                              int64_t piece_bytes, treadle_dataset **dataset) {
  input_file input;
  data_format format = DATA_LIBSVM;
  *dataset = NULL;
  treadle_status status = data_file_open(context, path, &input, &format);
  if (status == TREADLE_OK) status = data_file_take(&input, format, options, piece_bytes, dataset);
  return input_finish(&input, status);
}

treadle_status treadle_dataset_read_with(treadle_context *context, const char *path,
                                         const treadle_read_options *options, treadle_dataset **dataset) {
  return data_file_read(context, path, options, PIECE_BYTES, dataset);
}

treadle_status treadle_dataset_read(treadle_context *context, const char *path, treadle_dataset **dataset) {
  return treadle_dataset_read_with(context, path, NULL, dataset);
}
