#include "train/methods.h"

#include "train/options.h"

/* Newton's method and the Lagrangian take every penalty. What neither takes is left to the bundle. */
static treadle_method usual_method(treadle_loss loss, loss_smoothness smoothness) {
  if (smoothness != LOSS_KINKED) return TREADLE_METHOD_NEWTON;
  return loss_is_ranked(loss) || loss_is_own(loss) ? TREADLE_METHOD_BUNDLE : TREADLE_METHOD_LAGRANGIAN;
}

static treadle_status check_bundle(treadle_context *context, const treadle_train_options *options,
                                   treadle_method usual) {
  const char *name = treadle_loss_name(options->loss);
  if (options->l1_ratio > 0 && usual == TREADLE_METHOD_BUNDLE)
    return REFUSE_OPTION(context, "the %s loss needs the bundle method, which takes no L1 penalty (--l1-ratio)", name);
  if (options->l1_ratio > 0)
    return REFUSE_OPTION(context, "the bundle method takes no L1 penalty (-s 5, -s 6, --l1-ratio): use --solver auto");
  if (options->loss == TREADLE_LOSS_ONE_CLASS)
    return REFUSE_OPTION(context, "the bundle method does not take the one-class loss (-s 21): use --solver auto");
  if (options->free_bias && loss_ties_classes(options->loss))
    return REFUSE_OPTION(context, "the bundle method takes no free bias (-R) with the %s loss: use --solver auto",
                         name);
  return TREADLE_OK;
}

treadle_status method_choose(treadle_context *context, const treadle_train_options *options, loss_smoothness smoothness,
                             treadle_method *method) {
  const char *name = treadle_loss_name(options->loss);
  treadle_method usual = usual_method(options->loss, smoothness);
  *method = options->method == TREADLE_METHOD_AUTO ? usual : options->method;
  if (*method == TREADLE_METHOD_NEWTON && usual != TREADLE_METHOD_NEWTON)
    return REFUSE_OPTION(context,
                         "Newton's method needs a smooth loss, and the %s loss is not known to be one: use --solver %s",
                         name, usual == TREADLE_METHOD_BUNDLE ? "bundle" : "lagrangian");
  if (*method == TREADLE_METHOD_LAGRANGIAN && usual != TREADLE_METHOD_LAGRANGIAN)
    return REFUSE_OPTION(context,
                         "the Lagrangian method needs a built-in kinked loss that is a sum over rows, and the %s loss "
                         "is not one: use --solver %s",
                         name, usual == TREADLE_METHOD_BUNDLE ? "bundle" : "newton");
  return method_is_bundle(*method) ? check_bundle(context, options, usual) : TREADLE_OK;
}
