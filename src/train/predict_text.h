/* The lines of a file of predictions. Each function gives false when memory runs out. */
#ifndef TREADLE_TRAIN_PREDICT_TEXT_H
#define TREADLE_TRAIN_PREDICT_TEXT_H

#include "data/model.h"
#include "io/buffer.h"

typedef struct {
  const treadle_model *model;
  int listed;    /* numbers after each prediction */
  int precision; /* of every number */
  char separator;
  bool names_classes, for_spreadsheet;
} prediction_style;

prediction_style prediction_style_for(const treadle_model *model, bool probabilities, bool decision_values,
                                      const char *output_path);

/* Appends nothing unless a classifier lists numbers. */
bool append_prediction_heading(buffer *text, const prediction_style *style);

bool append_prediction(buffer *text, const prediction_style *style, double prediction, const double *listed);

/* Holds the place of a row that was dropped. */
bool append_no_prediction(buffer *text, const prediction_style *style);

#endif
