/* What is learnt of the user's loss before training. */
#include "formulas.h"
#include "train/own_loss.h"

#include <stdio.h>
#include <stdlib.h>

static treadle_context *context;

typedef enum { CLASSES, COUNTS, REALS_OF_ANY_SIZE, LABEL_KINDS } label_kind;
enum { ROWS = 6 };
static const double LABELS[LABEL_KINDS][ROWS] = {
    {1, 1, -1, 1, -1, 1}, {3, 1, 0, 17, 2, 4000}, {0.3, -2.75, 1e-7, 151.37, 1.234e6, -9.87e8}};

static treadle_status examine(const char *text, treadle_loss_function *callback, void *data, label_kind kind,
                              loss_smoothness *smoothness) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = callback ? TREADLE_LOSS_CALLBACK : TREADLE_LOSS_FORMULA;
  options.formula = text, options.callback = callback, options.callback_data = data;
  const int64_t start[ROWS + 1] = {0, 1, 2, 3, 4, 5, 6};
  const int32_t columns[ROWS] = {0};
  treadle_dataset *set = NULL;
  CHECK_OK(context, treadle_dataset_from_csr(context, ROWS, 1, start, columns, LABELS[CLASSES], LABELS[kind], &set));
  own_loss *loss = NULL;
  treadle_status status = own_loss_create(context, &options, &loss);
  if (status == TREADLE_OK) status = own_loss_examine(context, loss, set, LABELS[kind], kind == CLASSES, smoothness);
  own_loss_destroy(loss);
  treadle_dataset_destroy(set);
  return status;
}

static void convex_formulas_pass_and_are_graded(void) {
  const struct {
    const char *text;
    label_kind kind;
    loss_smoothness smoothness;
  } cases[] = {
      {"log(1 + exp(-y*f))", CLASSES, LOSS_SMOOTH},
      {"max(f, 0) + log1p(exp(-abs(f))) - (y > 0)*f", CLASSES, LOSS_SMOOTH},
      {"q = 1/(1 + exp(-f)); -(y > 0)*log(q) - (y < 0)*log(1 - q)", CLASSES, LOSS_SMOOTH},
      {"log(1 + exp(-y*f))^2", CLASSES, LOSS_SMOOTH},
      {"exp(-y*f)", CLASSES, LOSS_SMOOTH},
      {"-log(erfc(-y*f/sqrt(2))/2)", CLASSES, LOSS_SMOOTH},
      {"sqrt(1 + f^2) - y*f", CLASSES, LOSS_SMOOTH},
      {"exp(f) - y*f + lgamma(y + 1)", COUNTS, LOSS_SMOOTH},
      {"y*exp(-f/2)*2 + exp(f/2)*2", COUNTS, LOSS_SMOOTH},
      {"(y + 2)*log(2 + exp(f)) - y*f", COUNTS, LOSS_SMOOTH},
      {"(f - y)^2", REALS_OF_ANY_SIZE, LOSS_SMOOTH},
      {"f^2 - 2*f*y + y^2", REALS_OF_ANY_SIZE, LOSS_SMOOTH},
      {"(f - y)^4", REALS_OF_ANY_SIZE, LOSS_SMOOTH},
      {"abs(f - y)^2", REALS_OF_ANY_SIZE, LOSS_SMOOTH},
      {"log(cosh(f - y))", REALS_OF_ANY_SIZE, LOSS_SMOOTH},
      {"sqrt(1 + (f - y)^2) - 1", REALS_OF_ANY_SIZE, LOSS_SMOOTH},
      {"max(0, 1 - y*f)^2", CLASSES, LOSS_PIECEWISE},
      {"1e-9*max(0, 0.3 - y*f)^2", CLASSES, LOSS_PIECEWISE},
      {"z = y*f; if(z > 0.31, 0, if(z > 0.3, 50*(0.31 - z)^2, 0.305 - z))", CLASSES, LOSS_PIECEWISE},
      {"u = abs(f - y); if(u < 1.345, u^2/2, 1.345*(u - 1.345/2))", REALS_OF_ANY_SIZE, LOSS_PIECEWISE},
      {"abs(0.9 - (y < f))*(y - f)^2", REALS_OF_ANY_SIZE, LOSS_PIECEWISE},
      {"max(0, 1 - y*f)", CLASSES, LOSS_KINKED},
      {"1e-9*max(0, 0.3 - y*f)", CLASSES, LOSS_KINKED},
      {"log(1 + exp(-y*f)) + 0.001*abs(f - 0.3)", CLASSES, LOSS_KINKED},
      {"abs(f - y)", REALS_OF_ANY_SIZE, LOSS_KINKED},
      {"sqrt((f - y)^2)", REALS_OF_ANY_SIZE, LOSS_KINKED},
      {"hypot(f - y, 0)", REALS_OF_ANY_SIZE, LOSS_KINKED},
      {"max(0, abs(f - y) - 0.1)", REALS_OF_ANY_SIZE, LOSS_KINKED},
      {"(y - f)*(0.9 - (y < f))", REALS_OF_ANY_SIZE, LOSS_KINKED},
      {"abs(f - y)^1.5", REALS_OF_ANY_SIZE, LOSS_KINKED},
      {"max(0, 0.3 - y*f)^1.8", CLASSES, LOSS_KINKED},
  };
  int misgraded = 0;
  for (int i = 0; i < COUNT(cases); i++) {
    loss_smoothness smoothness = LOSS_KINKED;
    printf("  %s\n", cases[i].text);
    CHECK_OK(context, examine(cases[i].text, NULL, NULL, cases[i].kind, &smoothness));
    if (smoothness != cases[i].smoothness) printf("    has smoothness %d\n", smoothness), misgraded++;
  }
  CHECK_EQUAL(misgraded, 0);
}

static void check_refused(const char *text, label_kind kind, const char *message) {
  loss_smoothness smoothness = LOSS_KINKED;
  printf("  %s\n", text);
  CHECK_STATUS(context, examine(text, NULL, NULL, kind, &smoothness), TREADLE_ERROR_INPUT);
  CHECK_CONTAINS(treadle_context_message(context), message);
}

static void other_formulas_are_refused(void) {
  const char *const texts[] = {"sin(f)",
                               "1e-12*sin(f)",
                               "-f^2",
                               "f^3",
                               "f^2 + 3*sin(f)",
                               "min(2, max(0, 1 - y*f))",
                               "1/(1 + exp(y*f))",
                               "sqrt(abs(f - y))",
                               "y*f < 0",
                               "log(1 + (f - y)^2)",
                               "min((f - y)^2, 1e4)",
                               "floor(f)^2"};
  for (int i = 0; i < COUNT(texts); i++) check_refused(texts[i], CLASSES, "the loss is not convex: at y = 1, its");
  check_refused("y*(f - y)^2", REALS_OF_ANY_SIZE, "the loss is not convex: at y = -");
  check_refused("max(0, 1 - y*x)", CLASSES, "the loss's formula: column 14: unknown name 'x'");
  check_refused("y^2", CLASSES, "does not depend on the score f");
  check_refused("lgamma(f + 2)", CLASSES, "lgamma() cannot be differentiated");
  check_refused("(f - log(y))^2", COUNTS, "row 3: the loss or its slope is not finite at y = 0 and f = 0");
  check_refused("f - y*log(f)", CLASSES, "row 1: the loss or its slope is not finite");
}

typedef enum { THROUGH_PROBABILITY, IN_FLOAT, EXPANDED, WRONG_SIGN, HALF_SLOPE, RAMP, CANCELS } callback_form;

static bool sample_callback(void *data, int64_t count, const double *scores, const double *labels, double *values,
                            double *slopes) {
  callback_form form = *(const callback_form *)data;
  for (int64_t i = 0; i < count; i++) {
    double f = scores[i], y = labels[i], p = 1 / (1 + exp(-f));
    values[i] = f * f - 2 * f * y + y * y;
    slopes[i] = (form == WRONG_SIGN ? -2 : form == HALF_SLOPE ? 1 : 2) * (f - y);
    if (form == IN_FLOAT) values[i] = (float)((f - y) * (f - y)), slopes[i] = (float)slopes[i];
    if (form == THROUGH_PROBABILITY) values[i] = -log(y > 0 ? p : 1 - p), slopes[i] = p - (y > 0);
    if (form == RAMP) values[i] = fmin(2, fmax(0, 1 - y * f)), slopes[i] = fabs(f) < 1 ? -y : 0;
  }
  return form != CANCELS;
}

static void callbacks_are_forgiven_rounding_only(void) {
  for (callback_form form = 0; form <= CANCELS; form++)
    for (label_kind kind = 0; kind < (form == THROUGH_PROBABILITY || form == RAMP ? 1 : LABEL_KINDS); kind++) {
      loss_smoothness smoothness = LOSS_SMOOTH;
      treadle_status expected = form < WRONG_SIGN ? TREADLE_OK
                                : form == CANCELS ? TREADLE_CANCELLED
                                                  : TREADLE_ERROR_INPUT;
      CHECK_STATUS(context, examine(NULL, sample_callback, &form, kind, &smoothness), expected);
      if (expected == TREADLE_OK) CHECK_EQUAL(smoothness, LOSS_KINKED);
      if (expected == TREADLE_ERROR_INPUT) CHECK_CONTAINS(treadle_context_message(context), "or its slopes are wrong");
    }
}

int main(void) {
  context = cpu_context(2);
  RUN(other_formulas_are_refused);
  RUN(callbacks_are_forgiven_rounding_only);
  RUN(convex_formulas_pass_and_are_graded);
  treadle_context_destroy(context);
  return 0;
}
