/* Which method takes which objective. */
#ifndef TREADLE_TRAIN_METHODS_H
#define TREADLE_TRAIN_METHODS_H

#include "data/losses.h"
#include "treadle/train.h"

static inline bool method_is_bundle(treadle_method method) {
  return method == TREADLE_METHOD_BUNDLE || method == TREADLE_METHOD_PLAIN_BUNDLE;
}

/* The method that the options name or, if they leave it open, the one that suits the loss on every device. It refuses
 * a method that cannot minimise their objective. The options must have been through train_options_take(). */
treadle_status method_choose(treadle_context *context, const treadle_train_options *options, loss_smoothness smoothness,
                             treadle_method *method);

#endif
