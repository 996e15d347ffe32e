/* The loss that `treadle train` was given: a name or a formula. */
#ifndef TREADLE_CLI_TRAIN_LOSS_H
#define TREADLE_CLI_TRAIN_LOSS_H

#include "treadle/train.h"

/* `text` is NAME, NAME:PARAMETER or a formula. */
void choose_loss(treadle_context *context, const char *text, treadle_train_options *options);

/* Like require(), but it shows where a syntax error lies in the formula. */
void require_loss(const treadle_context *context, treadle_status status, const treadle_train_options *options);

#endif
