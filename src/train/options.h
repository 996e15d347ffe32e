/* The options of a fit, checked and made whole. */
#ifndef TREADLE_TRAIN_OPTIONS_H
#define TREADLE_TRAIN_OPTIONS_H

#include "base/error.h"
#include "data/losses.h"
#include "treadle/train.h"

/* Beyond this a value's square, summed over the rows, is in danger of overflowing. */
#define LARGEST_TRAINABLE 1e149

#define REFUSE_OPTION(context, ...) FAIL(context, TREADLE_ERROR_ARGUMENT, __VA_ARGS__)

/* Fills in defaults for any that the caller's version lacks. Afterwards `loss`, `loss_parameter` and `l1_ratio` say
 * what is to be minimised, and `solver` which of LIBLINEAR's models that makes, if any. The one-class loss gets a cost
 * of 1 and a free bias of 1, whose weight is -rho. */
treadle_status train_options_take(treadle_context *context, const treadle_train_options *given,
                                  treadle_train_options *options);

/* The number that the caller gave; TREADLE_NO_SOLVER if it gave a loss instead. */
treadle_solver train_options_named_solver(const treadle_train_options *given);

#endif
