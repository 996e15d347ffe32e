/* What `treadle train` was asked to do. */
#ifndef TREADLE_CLI_TRAIN_REQUEST_H
#define TREADLE_CLI_TRAIN_REQUEST_H

#include "reading_options.h"
#include "train_selection.h"
#include "treadle/table.h"

/* What -wLABEL gave. Which class a label means is known only once the data are read. */
typedef struct {
  treadle_class_weight *items;
  word_list labels;
} class_weights;

typedef struct {
  treadle_train_options options;
  class_weights weights;
  reading_request reading;
  selection_request selection;
  command_line line;
  const char *data_path;
  treadle_share data_share, held_out_share;
  const char *model_path;                                          /* NULL if no model is to be written */
  const char *costs_path, *weights_path, *start_path, *trace_path; /* NULL if not given */
  const char *restart_path;                                        /* likewise; it need not exist */
  int64_t weighted_rows;                                           /* in the file of weights, once that is read */
  const treadle_table *costs;                                      /* likewise */
  bool forces_liblinear, quiet;
} train_request;

/* Refuses options that make no sense together. It opens no file. */
train_request read_train_request(treadle_context *context, char **words);

/* As --solver spells it. */
const char *train_method_name(treadle_method method);

#endif
