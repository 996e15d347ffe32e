#include "train/own_loss.h"

#include "backend/own_loss.h"
#include "base/error.h"
#include "base/memory.h"
#include "formula/calculus.h"

#include <stdlib.h>
#include <string.h>

static const char *const VARIABLE_NAMES[LOSS_VARIABLES] = {[SCORE_VARIABLE] = "f", [LABEL_VARIABLE] = "y"};

static treadle_status parse_loss(treadle_context *context, const char *text, formula **value) {
  const formula_names names = {.variables = VARIABLE_NAMES, .variable_count = LOSS_VARIABLES};
  formula *written = NULL;
  TRY(formula_parse(context, text, &names, &written));
  treadle_status status = formula_uses_variable(written, SCORE_VARIABLE)
                              ? formula_stabilise(context, written, value)
                              : FAIL(context, TREADLE_ERROR_INPUT, "it does not depend on the score f");
  formula_destroy(written);
  return status;
}

static treadle_status derive(treadle_context *context, const formula *f, formula **result) {
  return formula_differentiate(context, f, SCORE_VARIABLE, VARIABLE_NAMES[SCORE_VARIABLE], result);
}

static treadle_status make_formulas(treadle_context *context, const char *text, own_loss *loss) {
  formula *curvature = NULL;
  TRY(parse_loss(context, text, &loss->value));
  TRY(derive(context, loss->value, &loss->slope));
  TRY(derive(context, loss->slope, &curvature));
  const formula *parts[] = {loss->value, loss->slope, curvature};
  treadle_status status = formula_join(context, parts, 2, &loss->joined[TO_SLOPE]);
  if (status == TREADLE_OK) status = formula_join(context, parts, 3, &loss->joined[TO_CURVATURE]);
  formula_destroy(curvature);
  return status;
}

static treadle_status blame_formula(treadle_context *context) {
  char cause[MESSAGE_BYTES];
  memcpy(cause, context->message, sizeof cause);
  return FAIL(context, TREADLE_ERROR_INPUT, "the loss's formula: %s", cause);
}

static treadle_status take_formula(treadle_context *context, const char *text, own_loss *loss) {
  if (!text) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the loss is a formula, but none is given");
  treadle_status status = make_formulas(context, text, loss);
  if (status != TREADLE_OK) return status == TREADLE_ERROR_INPUT ? blame_formula(context) : status;

  loss->evaluators = allocate_zeroed(context->threads, sizeof *loss->evaluators);
  if (!loss->evaluators) return OUT_OF_MEMORY(context);
  loss->threads = context->threads;
  for (int thread = 0; thread < loss->threads; thread++)
    for (int depth = 0; depth < LOSS_DEPTHS; depth++)
      TRY(formula_evaluator_create(context, loss->joined[depth], NULL, &loss->evaluators[thread][depth]));
  return TREADLE_OK;
}

static treadle_status take_callback(treadle_context *context, const treadle_train_options *options, own_loss *loss) {
  if (!options->callback) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the loss is a callback, but none is given");
  *loss = (own_loss){.threads = 1, .callback = options->callback, .callback_data = options->callback_data};
  loss->staging = allocate(STAGED_VECTORS, sizeof *loss->staging); /* its pages cost nothing unless a GPU is used */
  return loss->staging ? TREADLE_OK : OUT_OF_MEMORY(context);
}

treadle_status own_loss_create(treadle_context *context, const treadle_train_options *options, own_loss **loss) {
  *loss = NULL;
  own_loss *made = allocate_zeroed(1, sizeof *made);
  if (!made) return OUT_OF_MEMORY(context);
  treadle_status status = options->loss == TREADLE_LOSS_CALLBACK ? take_callback(context, options, made)
                                                                 : take_formula(context, options->formula, made);
  if (status == TREADLE_OK)
    *loss = made;
  else
    own_loss_destroy(made);
  return status;
}

void own_loss_destroy(own_loss *loss) {
  if (!loss) return;
  for (int depth = 0; depth < LOSS_DEPTHS; depth++) {
    for (int thread = 0; loss->evaluators && thread < loss->threads; thread++)
      formula_evaluator_destroy(loss->evaluators[thread][depth]);
    formula_destroy(loss->joined[depth]);
  }
  formula_destroy(loss->value);
  formula_destroy(loss->slope);
  free(loss->evaluators);
  free(loss->staging);
  free(loss);
}
