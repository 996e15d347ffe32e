/* The part of `treadle train` that chooses a model: -v, -C, --validate, and the options that go with them. */
#ifndef TREADLE_CLI_TRAIN_SELECTION_H
#define TREADLE_CLI_TRAIN_SELECTION_H

#include "predict_metrics.h"
#include "treadle/validate.h"

/* Start with the options' defaults, and zeros. */
typedef struct {
  treadle_validate_options options;
  const char *folds; /* as typed; NULL if it was not */
  metric_list metrics;
  const char *held_out_path, *path_path; /* NULL if not given */
  bool refits;
} selection_request;

static inline bool selection_is_wanted(const selection_request *request) {
  return request->folds || request->options.searches || request->held_out_path;
}

/* Completes the options from what was typed, and refuses those that make no sense together. */
void settle_selection(selection_request *request);

/* The points of a search, which it prints as they come. Start from {0}, but for the stream. */
typedef struct {
  FILE *stream; /* NULL to print none */
  struct path_row *rows;
  int64_t count;
} search_path;

treadle_path_function record_point; /* into a search_path */
void write_path(treadle_context *context, const search_path *path, const char *file);

#endif
