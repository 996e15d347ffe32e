/* treadle train: from a LIBSVM file to a model. */
#include "commands.h"
#include "console.h"
#include "files.h"
#include "interrupt.h"
#include "progress.h"
#include "train_inputs.h"
#include "train_loss.h"
#include "train_report.h"
#include "train_request.h"
#include "train_trace.h"

#include <unistd.h>

static void check_output(const train_request *request, const char *output) {
  require_distinct(request->data_path, output);
  if (request->costs_path) require_distinct(request->costs_path, output);
  if (request->weights_path) require_distinct(request->weights_path, output);
  require_writable(output);
}

static void check_paths(const train_request *request) {
  check_output(request, request->model_path);
  if (!request->trace_path) return;
  check_output(request, request->trace_path);
  if (request->start_path) require_distinct(request->start_path, request->trace_path);
  if (outputs_collide(request->trace_path, request->model_path))
    fail("%s: the trace and the model cannot go to the same place", request->trace_path);
}

static FILE *choose_report_stream(const train_request *request) {
  FILE *stream = report_stream(request->model_path, request->line.json);
  return stream == stdout && request->trace_path ? report_stream(request->trace_path, request->line.json) : stream;
}

/* Without the driver's device file (the second is WSL's) CUDA fails at once, so asking it costs nothing. */
static bool gpu_driver_is_absent(void) { return access("/dev/nvidiactl", F_OK) != 0 && access("/dev/dxg", F_OK) != 0; }

/* Finds what mistakes it can before a read that may be long. */
static void check_request(treadle_context *context, const train_request *request) {
  require_loss(context, treadle_train_check(context, &request->options), &request->options);
  if (request->line.demands_gpu && gpu_driver_is_absent()) require(context, treadle_device_check(context));
}

static void write_model(treadle_context *context, const train_request *request, const treadle_model *model) {
  interrupt_defer();
  require(context, request->forces_liblinear ? treadle_model_write_liblinear(context, model, request->model_path)
                                             : treadle_model_write(context, model, request->model_path));
}

static train_outcome train(treadle_context *context, const train_request *request) {
  train_outcome outcome = {.fit = TREADLE_TRAIN_REPORT_INIT};

  double started = seconds_now();
  treadle_train_warm_up(context, input_bytes(request->data_path));
  require(context, treadle_dataset_read(context, request->data_path, &outcome.dataset));
  require_weight_for_each_row(request, outcome.dataset);
  outcome.read_seconds = seconds_now() - started;

  require(context, treadle_train(context, outcome.dataset, &request->options, &outcome.model, &outcome.fit));

  double trained = seconds_now();
  write_model(context, request, outcome.model);
  double written = seconds_now();
  outcome.write_seconds = written - trained;
  outcome.total_seconds = written - started;
  return outcome;
}

void run_train(treadle_context *context, char **words) {
  train_request request = read_train_request(context, words);
  FILE *report = choose_report_stream(&request);
  check_paths(&request);
  read_train_inputs(context, &request);
  train_trace trace = {0};
  request.options.trace = request.trace_path ? record_iteration : NULL;
  request.options.trace_data = &trace;
  check_request(context, &request);

  progress_follow(context, request.quiet);
  train_outcome outcome = train(context, &request);
  if (request.trace_path)
    write_trace(context, &trace, request.trace_path); /* last, so that a failure spares the model */
  if (request.line.json)
    print_train_json(&outcome, request.model_path);
  else if (!request.quiet)
    print_train_summary(report, &outcome);
}
