#include "train_request.h"

#include "console.h"
#include "files.h"
#include "formulas.h"
#include "train_loss.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const command_syntax syntax = {
    .name = "train",
    .files = "DATA [MODEL]",
    .least_files = 1,
    .most_files = 2,
    .description =
        "Fits a linear model to a LIBSVM file, by minimising w'w/2 + COST * (the sum of the losses).\n"
        "MODEL defaults to DATA's base name plus \".model\". \"-\" is standard input or output.\n"
        "\n"
        "  --loss LOSS      NAME, NAME:PARAMETER, or a convex formula of the score f and the label y\n"
        "                     classes   hinge, squared-hinge, huber-hinge[:WIDTH], logistic, exponential,\n"
        "                               multiclass-hinge, roc-area, f-beta[:BETA]\n"
        "                     values    squared, absolute, quantile[:SHARE], huber[:WIDTH], poisson,\n"
        "                               epsilon-insensitive[:TUBE], squared-epsilon-insensitive[:TUBE]\n"
        "                     others    ranking (within each qid), novelty[:MARGIN]\n"
        "  -s NUMBER        or the loss by LIBLINEAR's number (default 1)\n"
        "                     0 or 7    logistic          4          multiclass-hinge\n"
        "                     1 or 2    squared-hinge     11 or 12   squared-epsilon-insensitive\n"
        "                     3         hinge             13         epsilon-insensitive\n"
        "  -c COST          the weight of the loss against the penalty (default 1)\n"
        "  --lambda L       or the weight of the penalty against the mean loss: COST is 1 / (L rows)\n"
        "  -p TUBE          epsilon-insensitive errors up to this size cost nothing (default 0.1)\n"
        "  -B BIAS          add a constant feature of this value, unless negative (default -1)\n"
        "  -wLABEL WEIGHT   multiply the cost of the class LABEL, as in -w1 5 or -w-1 0.5\n"
        "  --costs FILE     multiclass-hinge: a square table of what each mistake costs, with a row for each\n"
        "                   true class and a column for each prediction, in rising order of label\n"
        "  --task TASK      for a formula: classification (y is +1 or -1) or regression (default: by the labels)\n"
        "\n"
        "  --solver METHOD  auto (default: newton if the loss is smooth), newton, bundle or plain-bundle\n"
        "  --gap GAP        stop when provably within this fraction of the optimum\n"
        "                   (default 1e-4 for newton and 1e-3 for bundle)\n"
        "  -e TOLERANCE     -s 0, 2, 11: meet LIBLINEAR's gradient rule as well;\n"
        "                   others: a value below 0.1 tightens the gap in proportion\n"
        "  --max-iterations N    stop short after this many (default 1000 for newton and 10000 for bundle)\n"
        "  --bundle-memory SIZE  the most that the bundle's planes may take, such as 500M or 2G\n"
        "  --precision P    mixed (default) or double; both give double accuracy\n"
        "\n"
        "  --format FORMAT  auto (default: LIBLINEAR's, if it has this loss), or liblinear to force that\n"
        "  --trace FILE     write each iteration's objective, lower bound and time as CSV\n"
        "  -q               print only warnings, notes and errors\n",
    .examples = "  treadle train news.train\n"
                "  treadle train -s 0 -c 4 -B 1 --gap 1e-6 news.train news.model\n"
                "  treadle train --loss hinge --lambda 1e-5 --trace steps.csv news.train\n"
                "  treadle train --loss quantile:0.9 -B 1 delays.train\n"
                "  treadle train --loss multiclass-hinge --costs mistakes.csv grades.train\n"
                "  treadle train --loss 'max(0, 1 - y*f)^1.5' news.train\n"
                "  xzcat clicks.xz | treadle train -s 0 -w1 10 --device gpu --json - clicks.model\n",
};

static const char *const METHOD_NAMES[] = {[TREADLE_METHOD_AUTO] = "auto",
                                           [TREADLE_METHOD_NEWTON] = "newton",
                                           [TREADLE_METHOD_BUNDLE] = "bundle",
                                           [TREADLE_METHOD_PLAIN_BUNDLE] = "plain-bundle"};

const char *train_method_name(treadle_method method) { return METHOD_NAMES[method]; }

typedef struct {
  treadle_class_weight *items;
  int64_t count;
} class_weights;

/* The options that have a rival, or need the context, as they were typed. NULL if they were not. */
typedef struct {
  const char *solver, *loss, *cost, *most_iterations;
} deferred_options;

/* For the options in which the library reads 0 as none, or as the default. */
static void read_above_zero(const char *name, const char *text, void *target) {
  read_number(name, text, target);
  if (*(double *)target <= 0) fail("%s needs a number above 0, not '%s'", name, text);
}

static void read_method(const char *name, const char *text, void *target) {
  for (size_t method = 0; method < sizeof METHOD_NAMES / sizeof *METHOD_NAMES; method++) {
    if (strcmp(text, METHOD_NAMES[method]) != 0) continue;
    *(treadle_method *)target = (treadle_method)method;
    return;
  }
  fail("%s needs auto, newton, bundle or plain-bundle, not '%s'%s", name, text,
       isdigit((unsigned char)*text) ? ": LIBLINEAR's numbers go after -s" : "");
}

static void read_task(const char *name, const char *text, void *target) {
  bool classifies = strcmp(text, "classification") == 0;
  if (!classifies && strcmp(text, "regression") != 0)
    fail("%s needs classification or regression, not '%s'", name, text);
  *(treadle_task *)target = classifies ? TREADLE_TASK_CLASSIFICATION : TREADLE_TASK_REGRESSION;
}

static void read_format(const char *name, const char *text, void *target) {
  *(bool *)target = strcmp(text, "liblinear") == 0;
  if (!*(bool *)target && strcmp(text, "auto") != 0) fail("%s needs auto or liblinear, not '%s'", name, text);
}

/* The bytes in a unit such as "", "M", "MB" or "MiB", or 0 if it is none. */
static double unit_bytes(const char *unit) {
  static const char PREFIXES[] = "KMGT";
  if (!*unit || strcasecmp(unit, "B") == 0) return 1;
  const char *prefix = strchr(PREFIXES, toupper((unsigned char)*unit)), *rest = unit + 1;
  if (!prefix || (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0)) return 0;
  return pow(1024, (double)(prefix - PREFIXES + 1));
}

static void read_bytes(const char *name, const char *text, void *target) {
  char *unit = NULL;
  double bytes = strtod(text, &unit);
  bytes *= unit_bytes(unit + (*unit == ' '));
  if (!(bytes >= 1 && bytes < 0x1p63)) fail("%s needs a size such as 500M or 2G, not '%s'", name, text);
  *(int64_t *)target = (int64_t)bytes;
}

static void read_precision(const char *name, const char *text, void *target) {
  bool is_double = strcmp(text, "double") == 0;
  if (!is_double && strcmp(text, "mixed") != 0) fail("%s needs mixed or double, not '%s'", name, text);
  *(treadle_precision *)target = is_double ? TREADLE_PRECISION_DOUBLE : TREADLE_PRECISION_MIXED;
}

static void read_class_weight(const char *name, const char *text, void *target) {
  class_weights *weights = target;
  weights->items = reallocarray(weights->items, (size_t)weights->count + 1, sizeof *weights->items);
  if (!weights->items) fail("out of memory");
  treadle_class_weight *added = &weights->items[weights->count++];
  read_integer("the label in -wLABEL", name + strlen("-w"), &added->label);
  read_number(name, text, &added->weight);
}

static const char *default_model_path(const char *data_path) {
  if (is_standard_stream(data_path)) fail("name the MODEL to write when the data come from standard input");
  char *path = NULL;
  if (asprintf(&path, "%s.model", base_name(data_path)) < 0) fail("out of memory");
  return path;
}

static void take_deferred(treadle_context *context, const deferred_options *typed, treadle_train_options *options) {
  if (typed->solver && typed->loss) fail("-s and --loss both name the loss: give one (--solver names the method)");
  if (typed->cost && options->lambda > 0) fail("-c and --lambda both weigh the loss against the penalty: give one");
  int solver = (int)options->solver;
  if (typed->solver) read_integer("-s", typed->solver, &solver);
  options->solver = (treadle_solver)solver;
  if (typed->loss) choose_loss(context, typed->loss, options);
  if (typed->cost) read_number("-c", typed->cost, &options->cost);
  if (typed->most_iterations)
    options->most_iterations = count_value(context, "--max-iterations", typed->most_iterations, 1);
}

train_request read_train_request(treadle_context *context, char **words) {
  train_request request = {.options = TREADLE_TRAIN_OPTIONS_INIT};
  deferred_options typed = {0};
  class_weights weights = {0};
  const option options[] = {
      {.name = "--loss", .read = read_text, .target = &typed.loss},
      {.name = "-s", .read = read_text, .target = &typed.solver},
      {.name = "-c", .read = read_text, .target = &typed.cost},
      {.name = "--lambda", .read = read_above_zero, .target = &request.options.lambda},
      {.name = "-p", .read = read_number, .target = &request.options.tube},
      {.name = "-B", .read = read_number, .target = &request.options.bias},
      {.name = "-w", .read = read_class_weight, .target = &weights, .takes_suffix = true},
      {.name = "--costs", .read = read_text, .target = &request.costs_path},
      {.name = "--task", .read = read_task, .target = &request.options.task},
      {.name = "--solver", .read = read_method, .target = &request.options.method},
      {.name = "--gap", .read = read_above_zero, .target = &request.options.gap},
      {.name = "-e", .read = read_above_zero, .target = &request.options.tolerance},
      {.name = "--max-iterations", .read = read_text, .target = &typed.most_iterations},
      {.name = "--bundle-memory", .read = read_bytes, .target = &request.options.bundle_bytes},
      {.name = "--precision", .read = read_precision, .target = &request.options.precision},
      {.name = "--format", .read = read_format, .target = &request.forces_liblinear},
      {.name = "--trace", .read = read_text, .target = &request.trace_path},
      {.name = "-q", .target = &request.quiet},
      {.name = "-v", .refusal = "Treadle has no cross-validation"},
      {.name = "-C", .refusal = "Treadle has no parameter search"},
      {.name = "-R", .refusal = "Treadle always penalises the bias; a larger -B penalises it less"},
      {.name = "-n", .refusal = "for a one-class model use --loss novelty; for a thread count use --threads"},
      {.name = "-m", .refusal = "for a thread count use --threads"},
      {0},
  };
  request.line = read_command_line(context, &syntax, options, words);
  take_deferred(context, &typed, &request.options);
  request.options.class_weights = weights.items;
  request.options.class_weight_count = weights.count;
  request.data_path = request.line.files[0];
  request.model_path = request.line.files[1] ? request.line.files[1] : default_model_path(request.data_path);
  return request;
}
