/* What `treadle train` prints. */
#ifndef TREADLE_CLI_TRAIN_REPORT_H
#define TREADLE_CLI_TRAIN_REPORT_H

#include "json.h"
#include "treadle/validate.h"

#include <stdio.h>

typedef struct {
  treadle_dataset *dataset;
  treadle_model *model; /* NULL after a selection without a refit */
  treadle_train_report fit;
  treadle_validate_report selection; /* zeros if there was none */
  double read_seconds, write_seconds, total_seconds;
} train_outcome;

void print_train_summary(FILE *stream, const train_outcome *outcome);
void print_train_json(const train_outcome *outcome, const char *model_path);

/* What that says of the fit and its model, for an object that is open. */
void write_fit_members(json_writer *json, const train_outcome *outcome, const char *model_path);

#endif
