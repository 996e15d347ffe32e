/* What `treadle train` prints. */
#ifndef TREADLE_CLI_TRAIN_REPORT_H
#define TREADLE_CLI_TRAIN_REPORT_H

#include "treadle/train.h"

#include <stdio.h>

typedef struct {
  treadle_dataset *dataset;
  treadle_model *model;
  treadle_train_report fit;
  double read_seconds, write_seconds, total_seconds;
} train_outcome;

void print_train_summary(FILE *stream, const train_outcome *outcome);
void print_train_json(const train_outcome *outcome, const char *model_path);

#endif
