/* The options of a fit, checked and made whole. */
#ifndef TREADLE_TRAIN_OPTIONS_H
#define TREADLE_TRAIN_OPTIONS_H

#include "data/losses.h"
#include "treadle/train.h"

/* Beyond this a value's square, summed over the rows, is in danger of overflowing. */
#define LARGEST_TRAINABLE 1e149

/* Fills in defaults for any that the caller's version lacks. Afterwards `loss` and `loss_parameter` say what is to be
 * minimised, and `solver` which of LIBLINEAR's models that makes, if any. */
treadle_status train_options_take(treadle_context *context, const treadle_train_options *given,
                                  treadle_train_options *options);

/* Refuses Newton's method for a kinked loss. */
treadle_status method_check(treadle_context *context, treadle_method method, const char *loss_name,
                            loss_smoothness smoothness);

#endif
