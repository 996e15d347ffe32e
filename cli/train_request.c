#include "train_request.h"

#include "console.h"
#include "files.h"
#include "formulas.h"
#include "train_checkpoint.h"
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
    .threads_alias = "-m",
    .description =
        "Fits a linear model to labelled rows, by minimising a penalty plus COST * (the sum of the losses).\n"
        "DATA is LIBSVM text, a table such as CSV, a .npy or a .npz, and may be compressed.\n"
        "MODEL defaults to DATA's base name plus \".model\". \"-\" is standard input or output.\n"
        "\n"
        "The loss:\n"
        "  --loss LOSS      NAME, NAME:PARAMETER, or a convex formula of the score f and the label y\n"
        "                     classes   hinge, squared-hinge, huber-hinge[:WIDTH], logistic, exponential,\n"
        "                               softmax, multiclass-hinge, roc-area, f-beta[:BETA]\n"
        "                     values    squared, absolute, quantile[:SHARE], huber[:WIDTH], poisson,\n"
        "                               epsilon-insensitive[:TUBE], squared-epsilon-insensitive[:TUBE]\n"
        "                     others    ranking (within each qid), one-class[:NU], novelty[:MARGIN]\n"
        "  -s NUMBER        or the loss by LIBLINEAR's number (default 1)\n"
        "                     0 or 7    logistic            6          logistic, with an L1 penalty\n"
        "                     1 or 2    squared-hinge       5          squared-hinge, with an L1 penalty\n"
        "                     3         hinge               11 or 12   squared-epsilon-insensitive\n"
        "                     4         multiclass-hinge    13         epsilon-insensitive\n"
        "                     21        one-class\n"
        "  -p TUBE          epsilon-insensitive errors up to this size cost nothing (default 0.1)\n"
        "  -n NU            one-class: the share of the rows to leave outside (default 0.5)\n"
        "  --task TASK      for a formula: classification (y is +1 or -1) or regression (default: by the labels)\n"
        "\n"
        "The penalty and the features:\n"
        "  -c COST          the weight of the loss against the penalty (default 1)\n"
        "  --lambda L       or the weight of the penalty against the mean loss: COST is 1 / (L rows)\n"
        "  --l1-ratio R     the penalty is R |w|_1 + (1 - R) w'w/2 (default 0)\n"
        "  -B BIAS          add a constant feature of this value, unless negative (default -1)\n"
        "  -R               do not penalise the weight of that feature\n"
        "  --scale          divide each feature by its greatest magnitude; the model takes unscaled data.\n"
        "                   Under -v and -C the magnitudes are those of all the rows, held out or not\n"
        "\n"
        "Weights:\n"
        "  -wLABEL WEIGHT   multiply the cost of the class LABEL, as in -w1 5, -w-1 0.5 or -wspam 2\n"
        "  --balanced       multiply the cost of each class by rows / (classes * its rows)\n"
        "  --weights FILE   multiply the cost of each row by the number on its line of FILE\n"
        "  --costs FILE     multiclass-hinge: a square table of what each mistake costs, with a row for each\n"
        "                   true class and a column for each prediction, in rising order of label.\n"
        "                   With text labels, a header names the classes in the order of both\n"
        "\n"
        "Solving:\n"
        "  --solver METHOD  auto (default), newton, lagrangian, descent, bundle or plain-bundle\n"
        "  --start MODEL    begin from the weights of this model\n"
        "  --gap GAP        stop when provably within this fraction of the optimum\n"
        "                   (default 1e-3 for a loss with a kink and for bundle, and otherwise 1e-4)\n"
        "  -e TOLERANCE     a value below LIBLINEAR's default for -s (or 0.1, with --loss) tightens the gap in\n"
        "                   proportion; but -s 0, 2 and 11 under newton meet LIBLINEAR's gradient rule instead\n"
        "  --max-iterations N    stop short after this many (default 1000, and 10000 for bundle)\n"
        "  --max-seconds S       stop short after solving for this long\n"
        "  --bundle-memory SIZE  the most that the bundle's planes may take, such as 500M or 2G\n"
        "  --precision P    mixed (default) or double; both give double accuracy\n"
        "\n",
    .sequel = READING_HELP
    "Choosing a model (none is written without --refit):\n"
    "  -v K             cross-validate, on LIBLINEAR's K folds\n"
    "  -C               search for the best cost, from -c up, and tube, from -p down (default -s 2 -v 5)\n"
    "  --stratify       give each fold the same mix of labels\n"
    "  --validate FILE  score the rows of FILE, in the place of folds\n"
    "  --metric NAME    compare by one of the metrics in 'treadle predict --help'\n"
    "  --refit          then train on all the rows, at the best cost, and write MODEL\n"
    "  --path FILE      write each cost's score, objective and count of non-zero weights as CSV\n"
    "\n"
    "Long fits:\n"
    "  --checkpoint FILE     keep the weights so far in this model file: every minute, on Ctrl-C or SIGTERM,\n"
    "                        and when the fit stops short\n"
    "  --checkpoint-every S  the seconds between its writings (default 60)\n"
    "  --restart FILE        go on from this checkpoint, or begin afresh if it does not exist yet\n"
    "\n"
    "Output and resources:\n"
    "  --format FORMAT  auto (default: LIBLINEAR's, if that can hold the model), or liblinear to force that\n"
    "  --trace FILE     write each iteration's objective, lower bound and time as CSV\n"
    "  -q               print only warnings, notes, errors and the results of -v, -C and --validate\n"
    "  -m N             the same as --threads\n",
    .examples = "  treadle train news.train\n"
                "  treadle train --label species --categorical island,sex --missing mean --scale birds.csv\n"
                "  treadle train -s 0 -c 4 -B 1 --gap 1e-6 news.train news.model\n"
                "  treadle train -s 6 -C --metric auc --path path.csv --refit news.train news.model\n"
                "  treadle train --loss hinge --lambda 1e-5 --trace steps.csv news.train\n"
                "  treadle train --loss softmax --l1-ratio 0.5 --scale --balanced topics.train\n"
                "  treadle train --loss quantile:0.9 -B 1 delays.train\n"
                "  treadle train --loss multiclass-hinge --costs mistakes.csv grades.train\n"
                "  treadle train --loss 'max(0, 1 - y*f)^1.5' news.train\n"
                "  treadle train -s 0 --checkpoint saved.model --restart saved.model clicks.xz\n"
                "  treadle train -s 0 -w1 10 --device gpu --json clicks.xz clicks.model\n",
};

static const char *const METHOD_NAMES[] = {[TREADLE_METHOD_AUTO] = "auto",
                                           [TREADLE_METHOD_NEWTON] = "newton",
                                           [TREADLE_METHOD_BUNDLE] = "bundle",
                                           [TREADLE_METHOD_PLAIN_BUNDLE] = "plain-bundle",
                                           [TREADLE_METHOD_LAGRANGIAN] = "lagrangian",
                                           [TREADLE_METHOD_DESCENT] = "descent"};

const char *train_method_name(treadle_method method) { return METHOD_NAMES[method]; }

/* The options that have a rival, or need the context, as they were typed. NULL if they were not. */
typedef struct {
  const char *solver, *loss, *cost, *tube, *nu, *most_iterations;
} deferred_options;

/* For the options in which the library reads 0 as none, or as the default. */
static void read_above_zero(const char *name, const char *text, void *target) {
  read_number(name, text, target);
  if (*(double *)target <= 0) fail("%s needs a number above 0, not '%s'", name, text);
}

static void read_ratio(const char *name, const char *text, void *target) {
  read_number(name, text, target);
  if (*(double *)target < 0 || *(double *)target > 1) fail("%s needs a number from 0 to 1, not '%s'", name, text);
}

static void read_method(const char *name, const char *text, void *target) {
  for (size_t method = 0; method < sizeof METHOD_NAMES / sizeof *METHOD_NAMES; method++) {
    if (strcmp(text, METHOD_NAMES[method]) != 0) continue;
    *(treadle_method *)target = (treadle_method)method;
    return;
  }
  fail("%s needs auto, newton, lagrangian, descent, bundle or plain-bundle, not '%s'%s", name, text,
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

static void read_precision(const char *name, const char *text, void *target) {
  bool is_double = strcmp(text, "double") == 0;
  if (!is_double && strcmp(text, "mixed") != 0) fail("%s needs mixed or double, not '%s'", name, text);
  *(treadle_precision *)target = is_double ? TREADLE_PRECISION_DOUBLE : TREADLE_PRECISION_MIXED;
}

static void read_class_weight(const char *name, const char *text, void *target) {
  class_weights *weights = target;
  weights->items = reallocarray(weights->items, (size_t)weights->labels.count + 1, sizeof *weights->items);
  if (!weights->items) fail("out of memory");
  treadle_class_weight *added = &weights->items[weights->labels.count];
  word_list_append(&weights->labels, name + strlen("-w"));
  if (!name[strlen("-w")]) fail("the label in -wLABEL is missing: write it without a blank, as in -w1 5");
  added->label = 0;
  read_number(name, text, &added->weight);
}

static const char *default_model_path(const char *data_path) {
  if (is_standard_stream(data_path)) fail("name the MODEL to write when the data come from standard input");
  char *path = NULL;
  if (asprintf(&path, "%s.model", base_name(data_path)) < 0) fail("out of memory");
  return path;
}

static void take_nu(const deferred_options *typed, treadle_train_options *options) {
  double nu = 0;
  read_number("-n", typed->nu, &nu);
  if (options->loss != TREADLE_LOSS_ONE_CLASS && options->solver != TREADLE_ONECLASS_SVM) {
    if (typed->loss || nu > 1) /* old multi-core forks of LIBLINEAR took -n for the threads */
      print_note("-n has no effect: it is the nu of the one-class loss (-s 21), and -m is the thread count");
    return;
  }
  if (options->loss_parameter >= 0) fail("-n and --loss %s both give nu: give one", typed->loss);
  if (nu <= 0 || nu >= 1) fail("-n needs a number between 0 and 1, not '%s'", typed->nu);
  options->loss_parameter = nu;
}

/* Scripts for LIBLINEAR pass -c, -p and -n whatever the solver, so beside -s they pass without remark. */
static void note_idle_flags(const deferred_options *typed, const treadle_train_options *options) {
  treadle_loss loss = options->loss;
  bool has_tube = loss == TREADLE_LOSS_EPSILON_INSENSITIVE || loss == TREADLE_LOSS_SQUARED_EPSILON_INSENSITIVE;
  if (typed->tube && typed->loss && (!has_tube || options->loss_parameter >= 0))
    print_note("-p has no effect: %s", has_tube ? "--loss gives the tube" : "it is for the epsilon-insensitive losses");
  bool is_one_class = loss == TREADLE_LOSS_ONE_CLASS || options->solver == TREADLE_ONECLASS_SVM;
  if (is_one_class && (options->lambda > 0 || (typed->cost && typed->loss)))
    print_note("%s has no effect: the one-class loss is weighed by nu (-n) alone", typed->cost ? "-c" : "--lambda");
}

static void take_deferred(treadle_context *context, const deferred_options *typed, treadle_train_options *options) {
  if (typed->solver && typed->loss) fail("-s and --loss both name the loss: give one (--solver names the method)");
  if (typed->cost && options->lambda > 0) fail("-c and --lambda both weigh the loss against the penalty: give one");
  int solver = (int)options->solver;
  if (typed->solver) read_integer("-s", typed->solver, &solver);
  options->solver = (treadle_solver)solver;
  if (typed->loss) choose_loss(context, typed->loss, options);
  if (typed->cost) read_number("-c", typed->cost, &options->cost);
  if (typed->tube) read_number("-p", typed->tube, &options->tube);
  if (typed->nu) take_nu(typed, options);
  if (typed->most_iterations)
    options->most_iterations = count_value(context, "--max-iterations", typed->most_iterations, 1);
  note_idle_flags(typed, options);
}

/* As in LIBLINEAR, a search is with -s 2 by default, and -c and -p say where it begins. */
static void take_selection(const deferred_options *typed, train_request *request) {
  treadle_validate_options *options = &request->selection.options;
  settle_selection(&request->selection);
  if (!options->searches) return;
  if (!typed->solver && !typed->loss) request->options.solver = TREADLE_L2R_L2LOSS_SVC;
  if (typed->cost) options->first_cost = request->options.cost;
  if (typed->tube) options->widest_tube = request->options.tube;
}

static const char *choose_model_path(const train_request *request) {
  const char *named = request->line.files[1];
  if (!selection_is_wanted(&request->selection) || request->selection.refits)
    return named ? named : default_model_path(request->data_path);
  if (request->trace_path) fail("--trace follows the fit of one model: add --refit, or use --path");
  if (named) print_note("%s is not written: -v, -C and --validate keep a model only with --refit", named);
  return NULL;
}

train_request read_train_request(treadle_context *context, char **words) {
  train_request request = {.options = TREADLE_TRAIN_OPTIONS_INIT, .selection.options = TREADLE_VALIDATE_OPTIONS_INIT};
  deferred_options typed = {0};
  const option options[] = {
      READING_OPTIONS(request.reading),
      {.name = "--loss", .read = read_text, .target = &typed.loss},
      {.name = "-s", .read = read_text, .target = &typed.solver},
      {.name = "-c", .read = read_text, .target = &typed.cost},
      {.name = "--lambda", .read = read_above_zero, .target = &request.options.lambda},
      {.name = "-p", .read = read_text, .target = &typed.tube},
      {.name = "-n", .read = read_text, .target = &typed.nu},
      {.name = "--l1-ratio", .read = read_ratio, .target = &request.options.l1_ratio},
      {.name = "-R", .target = &request.options.free_bias},
      {.name = "--scale", .target = &request.options.scales},
      {.name = "-B", .read = read_number, .target = &request.options.bias},
      {.name = "-w", .read = read_class_weight, .target = &request.weights, .takes_suffix = true},
      {.name = "--balanced", .target = &request.options.balances_classes},
      {.name = "--weights", .read = read_text, .target = &request.weights_path},
      {.name = "--costs", .read = read_text, .target = &request.costs_path},
      {.name = "--task", .read = read_task, .target = &request.options.task},
      {.name = "--solver", .read = read_method, .target = &request.options.method},
      {.name = "--start", .read = read_text, .target = &request.start_path},
      {.name = "--checkpoint", .read = read_text, .target = &request.options.checkpoint},
      {.name = "--checkpoint-every", .read = read_above_zero, .target = &request.options.checkpoint_seconds},
      {.name = "--restart", .read = read_text, .target = &request.restart_path},
      {.name = "--gap", .read = read_above_zero, .target = &request.options.gap},
      {.name = "-e", .read = read_above_zero, .target = &request.options.tolerance},
      {.name = "--max-iterations", .read = read_text, .target = &typed.most_iterations},
      {.name = "--max-seconds", .read = read_above_zero, .target = &request.options.most_seconds},
      {.name = "--bundle-memory", .read = read_bytes, .target = &request.options.bundle_bytes},
      {.name = "--precision", .read = read_precision, .target = &request.options.precision},
      {.name = "--format", .read = read_format, .target = &request.forces_liblinear},
      {.name = "--trace", .read = read_text, .target = &request.trace_path},
      {.name = "-q", .target = &request.quiet},
      {.name = "-v", .read = read_text, .target = &request.selection.folds},
      {.name = "-C", .target = &request.selection.options.searches},
      {.name = "--stratify", .target = &request.selection.options.stratifies},
      {.name = "--validate", .read = read_text, .target = &request.selection.held_out_path},
      {.name = "--metric", .read = read_metrics, .target = &request.selection.metrics},
      {.name = "--refit", .target = &request.selection.refits},
      {.name = "--path", .read = read_text, .target = &request.selection.path_path},
      {0},
  };
  request.line = read_command_line(context, &syntax, options, words);
  take_deferred(context, &typed, &request.options);
  request.options.class_weights = request.weights.items;
  request.options.class_weight_count = request.weights.labels.count;
  request.data_path = request.line.files[0];
  take_selection(&typed, &request);
  settle_checkpoint(&request);
  request.model_path = choose_model_path(&request);
  return request;
}
