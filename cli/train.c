/* treadle train: from a LIBSVM file to a model in LIBLINEAR's format. */
#include "commands.h"
#include "console.h"
#include "files.h"
#include "interrupt.h"
#include "json.h"
#include "options.h"
#include "progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const command_syntax syntax = {
    .name = "train",
    .files = "DATA [MODEL]",
    .least_files = 1,
    .most_files = 2,
    .description = "Fits a linear model to a LIBSVM file. MODEL defaults to DATA's base name plus \".model\".\n"
                   "\"-\" is standard input or output.\n"
                   "\n"
                   "  -s SOLVER        the objective, by LIBLINEAR's number (default 1); each has an L2 penalty\n"
                   "                     0 or 7    logistic regression\n"
                   "                     1 or 2    support vector classification, squared hinge loss\n"
                   "                     11 or 12  support vector regression, squared loss\n"
                   "  -c COST          the weight of the loss against the penalty (default 1)\n"
                   "  -p TUBE          regression errors up to this size cost nothing (default 0.1)\n"
                   "  -B BIAS          add a constant feature of this value, unless negative (default -1)\n"
                   "  -wLABEL WEIGHT   multiply the cost of the class LABEL, as in -w1 5 or -w-1 0.5\n"
                   "  --gap GAP        stop when provably within this fraction of the optimum (default 1e-4)\n"
                   "  -e TOLERANCE     -s 0, 2, 11: meet LIBLINEAR's gradient rule as well;\n"
                   "                   others: a value below 0.1 tightens the gap in proportion\n"
                   "  --precision P    mixed (default) or double; both give double accuracy\n"
                   "  -q               print only warnings, notes and errors\n",
    .examples = "  treadle train news.train\n"
                "  treadle train -s 0 -c 4 -B 1 --gap 1e-6 news.train news.model\n"
                "  xzcat clicks.xz | treadle train -s 0 -w1 10 --device gpu --json - clicks.model\n",
};

typedef struct {
  treadle_class_weight *items;
  int64_t count;
} class_weights;

typedef struct {
  treadle_train_options options;
  command_line line;
  const char *data_path, *model_path;
  bool quiet;
} train_request;

typedef struct {
  treadle_dataset *dataset;
  treadle_train_report fit;
  double read_seconds, write_seconds, total_seconds;
} train_outcome;

static void read_tolerance(const char *name, const char *text, void *target) {
  read_number(name, text, target);
  if (*(double *)target <= 0) fail("%s needs a number above 0, not '%s'", name, text); /* the library reads 0 as none */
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

static train_request read_request(treadle_context *context, char **words) {
  train_request request = {.options = TREADLE_TRAIN_OPTIONS_INIT};
  int solver = (int)request.options.solver;
  class_weights weights = {0};
  const option options[] = {
      {.name = "-s", .read = read_integer, .target = &solver},
      {.name = "-c", .read = read_number, .target = &request.options.cost},
      {.name = "-p", .read = read_number, .target = &request.options.tube},
      {.name = "-B", .read = read_number, .target = &request.options.bias},
      {.name = "-w", .read = read_class_weight, .target = &weights, .takes_suffix = true},
      {.name = "--gap", .read = read_number, .target = &request.options.gap},
      {.name = "-e", .read = read_tolerance, .target = &request.options.tolerance},
      {.name = "--precision", .read = read_precision, .target = &request.options.precision},
      {.name = "-q", .target = &request.quiet},
      {.name = "-v", .refusal = "Treadle has no cross-validation"},
      {.name = "-C", .refusal = "Treadle has no parameter search"},
      {.name = "-R", .refusal = "Treadle always penalises the bias; a larger -B penalises it less"},
      {.name = "-n", .refusal = "Treadle trains no one-class models; for a thread count use --threads"},
      {.name = "-m", .refusal = "for a thread count use --threads"},
      {0},
  };
  request.line = read_command_line(context, &syntax, options, words);
  request.options.solver = (treadle_solver)solver;
  request.options.class_weights = weights.items;
  request.options.class_weight_count = weights.count;
  request.data_path = request.line.files[0];
  request.model_path = request.line.files[1] ? request.line.files[1] : default_model_path(request.data_path);
  return request;
}

/* Without the driver's device file (the second is WSL's) CUDA fails at once, so asking it costs nothing. */
static bool gpu_driver_is_absent(void) { return access("/dev/nvidiactl", F_OK) != 0 && access("/dev/dxg", F_OK) != 0; }

/* Finds what mistakes it can before a read that may be long. */
static void check_request(treadle_context *context, const train_request *request) {
  require(context, treadle_train_check(context, &request->options));
  require_distinct(request->data_path, request->model_path);
  require_writable(request->model_path);
  if (request->line.demands_gpu && gpu_driver_is_absent()) require(context, treadle_device_check(context));
}

static train_outcome train(treadle_context *context, const train_request *request) {
  train_outcome outcome = {.fit = TREADLE_TRAIN_REPORT_INIT};
  treadle_model *model = NULL;

  double started = seconds_now();
  treadle_train_warm_up(context, input_bytes(request->data_path));
  require(context, treadle_dataset_read(context, request->data_path, &outcome.dataset));
  outcome.read_seconds = seconds_now() - started;

  require(context, treadle_train(context, outcome.dataset, &request->options, &model, &outcome.fit));

  double trained = seconds_now();
  interrupt_defer();
  require(context, treadle_model_write(context, model, request->model_path));
  double written = seconds_now();
  outcome.write_seconds = written - trained;
  outcome.total_seconds = written - started;
  return outcome;
}

static void print_text(FILE *stream, const train_outcome *outcome) {
  const treadle_train_report *fit = &outcome->fit;
  fprintf(stream, "objective  %.10g\n", fit->objective);
  fprintf(stream, "gap        %.2g%s\n", fit->gap, fit->converged ? "" : " (not converged)");
  fprintf(stream, "device     %s\n", fit->device);
  fprintf(stream, "time       %.3f s (read %.3f, prepare %.3f, solve %.3f, write %.3f)\n", outcome->total_seconds,
          outcome->read_seconds, fit->prepare_seconds, fit->solve_seconds, outcome->write_seconds);
}

static void print_json(const train_request *request, const train_outcome *outcome) {
  const treadle_train_report *fit = &outcome->fit;
  json_writer json = {0};
  json_open_object(&json, NULL);
  json_number(&json, "objective", fit->objective);
  json_number(&json, "gap", fit->gap);
  json_boolean(&json, "converged", fit->converged);
  json_text(&json, "device", fit->device);
  json_text(&json, "model", request->model_path);
  json_integer(&json, "iterations", fit->iterations);
  json_integer(&json, "products", fit->products);
  json_integer(&json, "rows", treadle_dataset_rows(outcome->dataset));
  json_integer(&json, "columns", treadle_dataset_columns(outcome->dataset));
  json_integer(&json, "entries", treadle_dataset_entries(outcome->dataset));
  json_open_object(&json, "seconds");
  json_number(&json, "read", outcome->read_seconds);
  json_number(&json, "prepare", fit->prepare_seconds);
  json_number(&json, "solve", fit->solve_seconds);
  json_number(&json, "write", outcome->write_seconds);
  json_number(&json, "total", outcome->total_seconds);
  json_close_object(&json);
  json_close_object(&json);
}

void run_train(treadle_context *context, char **words) {
  train_request request = read_request(context, words);
  FILE *report = report_stream(request.model_path, request.line.json);
  check_request(context, &request);
  progress_follow(context, request.quiet);
  train_outcome outcome = train(context, &request);
  if (request.line.json)
    print_json(&request, &outcome);
  else if (!request.quiet)
    print_text(report, &outcome);
}
