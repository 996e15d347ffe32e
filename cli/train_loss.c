#include "train_loss.h"

#include "console.h"
#include "formulas.h"
#include "options.h"
#include "treadle/integrate.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A formula and a callback have names only for reports. */
static bool is_built_in(treadle_loss loss) {
  return loss != TREADLE_LOSS_OF_SOLVER && loss != TREADLE_LOSS_FORMULA && loss != TREADLE_LOSS_CALLBACK;
}

static _Noreturn void fail_with_loss_names(const char *name) {
  char *list = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&list, &length);
  if (!stream) fail("out of memory");
  for (treadle_loss loss = 1; treadle_loss_name(loss); loss++)
    if (is_built_in(loss)) fprintf(stream, "%s, ", treadle_loss_name(loss));
  if (fclose(stream) != 0) fail("out of memory");
  fail("--loss: there is no loss '%s': choose %sor a formula of f and y such as 'abs(f - y)^1.5'", name, list);
}

static bool looks_like_name(const char *text) {
  for (; *text; text++)
    if (!isalnum((unsigned char)*text) && !strchr("-_ ", *text)) return false;
  return true;
}

/* Tells "f-y" from "f-score". */
static bool parses_as_loss(treadle_context *context, const char *text) {
  char *closed = NULL;
  if (asprintf(&closed, "f = 1; y = 1; %s", text) < 0) fail("out of memory");
  double value = 0;
  bool parses = treadle_formula_value(context, closed, &value) == TREADLE_OK;
  free(closed);
  return parses;
}

static double loss_parameter(const char *name, const char *text) {
  if (strcasecmp(name, "f1") == 0) fail("--loss %s takes no parameter: write f-beta:%s", name, text);
  double parameter = 0;
  read_number("the parameter in --loss NAME:PARAMETER", text, &parameter);
  if (parameter < 0) fail("--loss %s: the parameter is %s, but cannot be negative", name, text);
  return parameter;
}

void choose_loss(treadle_context *context, const char *text, treadle_train_options *options) {
  const char *colon = strchr(text, ':'), *name = split_word(text, ':').words[0];
  options->loss = treadle_loss_named(name);
  if (is_built_in(options->loss)) {
    if (colon) options->loss_parameter = loss_parameter(name, colon + 1);
    return;
  }
  if (looks_like_name(name) && !parses_as_loss(context, text)) fail_with_loss_names(name);
  options->loss = TREADLE_LOSS_FORMULA;
  options->formula = text;
}

void require_loss(const treadle_context *context, treadle_status status, const treadle_train_options *options) {
  const char *place = status == TREADLE_OK ? NULL : strstr(treadle_context_message(context), "column ");
  if (place && options->formula) fail_if_syntax_error("--loss", place, options->formula);
  require(context, status);
}
