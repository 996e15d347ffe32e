/* The stages of training one model, between which model selection does its own work. */
#ifndef TREADLE_TRAIN_TRAINING_H
#define TREADLE_TRAIN_TRAINING_H

#include "train/checkpoint.h"
#include "train/trainer.h"

/* Start from {0}, and release it after a failure too. */
typedef struct {
  train_problem problem;
  trainer trainer;
  checkpoint checkpoint;
} training;

/* Poses the problem. The caller then opens the trainer. */
treadle_status training_begin(treadle_context *context, const treadle_dataset *dataset,
                              const treadle_train_options *options, training *job);

/* Solves the problem, warns if it stopped short, and gives its model to the caller. `report` may be NULL. */
treadle_status training_complete(treadle_context *context, training *job, treadle_model **model,
                                 treadle_train_report *report);

void training_release(training *job);

/* Ends a public call. If another rank has failed, so does this, and gives no model. `model` may be NULL. */
treadle_status training_settle(treadle_context *context, treadle_status status, treadle_model **model);

/* What the fits of one model come to together. */
typedef struct {
  double objective, excess, gap;
  int64_t iterations; /* of the fit that took the most */
  fit_state state;    /* of one that stopped short, if any did */
} fit_total;

fit_total fits_total(const column_fit *fits, int count);

/* What stopped a fit short, such as "the iteration limit". */
const char *fit_limit_name(fit_state state);

#endif
