/* A file of labelled rows in any format, which its content tells. */
#ifndef TREADLE_IO_DATA_FILE_H
#define TREADLE_IO_DATA_FILE_H

#include "data/dataset.h"
#include "io/input_file.h"

/* Text and rows together about fill a second-level cache. */
enum { DATA_PIECE_BYTES = 1 << 20 };

typedef enum { DATA_LIBSVM, DATA_TABLE, DATA_NPY, DATA_NPZ } data_format;

/* Close the input even after a failure. */
treadle_status data_file_open(treadle_context *context, const char *path, input_file *input, data_format *format);

/* One number a line is LIBSVM's labels or a table's only column. After training on a table, it is a table. */
data_format data_file_format_like(const input_file *input, data_format format, const data_schema *schema);

/* Refuses a file whose format cannot say what the schema of the training data calls for. */
treadle_status data_file_check_match(const input_file *input, data_format format, const data_schema *schema);

/* Reads all of a file that has just been opened, making a block of about every `piece_bytes` of text. */
treadle_status data_file_take(input_file *input, data_format format, const treadle_read_options *options,
                              int64_t piece_bytes, treadle_dataset **dataset);

/* Likewise, but refuses an array that has no labels. */
treadle_status data_file_take_labelled(input_file *input, data_format format, const treadle_read_options *options,
                                       int64_t piece_bytes, treadle_dataset **dataset);

/* Opens and takes: treadle_dataset_read_with() for one process, with a choice of `piece_bytes`. */
treadle_status data_file_read(treadle_context *context, const char *path, const treadle_read_options *options,
                              int64_t piece_bytes, treadle_dataset **dataset);

#endif
