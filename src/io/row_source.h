/* A data file of any format, read to match a model. Text comes a piece at a time, so that memory stays bounded. */
#ifndef TREADLE_IO_ROW_SOURCE_H
#define TREADLE_IO_ROW_SOURCE_H

#include "data/model.h"
#include "io/csv.h"

typedef struct {
  input_file input;
  bool has_labels;
  bool zero_based;        /* LIBSVM's indices */
  csv_follower *table;    /* NULL unless it is one */
  treadle_dataset *whole; /* the rows of a file that is not text; otherwise NULL */
} row_source;

/* Finish it even after a failure, as with input_finish(). */
treadle_status row_source_open(treadle_context *context, const char *path, const treadle_model *model,
                               row_source *source);
treadle_status row_source_finish(row_source *source, treadle_status status);

/* For scan_text(), unless the rows are `whole`. */
void row_source_parse(const row_source *source, const text_piece *piece, parsed_rows *rows, piece_outcome *outcome);

#endif
