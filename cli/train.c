/* treadle train: from a file of labelled rows to a model. */
#include "commands.h"
#include "console.h"
#include "files.h"
#include "interrupt.h"
#include "progress.h"
#include "reading_report.h"
#include "team.h"
#include "train_checkpoint.h"
#include "train_inputs.h"
#include "train_loss.h"
#include "train_report.h"
#include "train_request.h"
#include "train_selection_report.h"
#include "train_trace.h"

#include <inttypes.h>
#include <unistd.h>

static void check_output(treadle_context *context, const train_request *request, const char *output) {
  require_distinct(request->data_path, output);
  if (request->costs_path) require_distinct(request->costs_path, output);
  if (request->weights_path) require_distinct(request->weights_path, output);
  if (request->selection.held_out_path) require_distinct(request->selection.held_out_path, output);
  if (team_leads()) require_writable(context, output);
}

typedef struct {
  const char *noun, *path; /* which is NULL if it is not wanted */
} train_output;

/* Returns where the report goes: to standard output, unless an output does. */
static FILE *check_outputs(treadle_context *context, const train_request *request) {
  const train_output outputs[] = {
      {"model", request->model_path}, {"trace", request->trace_path}, {"path", request->selection.path_path}};
  FILE *stream = stdout;
  for (const train_output *output = outputs; output < outputs + sizeof outputs / sizeof *outputs; output++) {
    if (!output->path) continue;
    if (stream == stdout && team_leads()) stream = report_stream(output->path, request->line.json);
    check_output(context, request, output->path);
    if (request->start_path && output != outputs) require_distinct(request->start_path, output->path);
    for (const train_output *earlier = outputs; earlier < output; earlier++)
      if (earlier->path && outputs_collide(output->path, earlier->path))
        fail("%s: the %s and the %s cannot go to the same place", output->path, output->noun, earlier->noun);
  }
  check_checkpoint_files(context, request);
  return stream;
}

/* Without the driver's device file (the second is WSL's) CUDA fails at once, so asking it costs nothing. */
static bool gpu_driver_is_absent(void) { return access("/dev/nvidiactl", F_OK) != 0 && access("/dev/dxg", F_OK) != 0; }

/* Finds what mistakes it can before a read that may be long. */
static void check_request(treadle_context *context, const train_request *request) {
  require_loss(context, treadle_train_check(context, &request->options), &request->options);
  if (selection_is_wanted(&request->selection))
    require(context, treadle_validate_check(context, &request->options, &request->selection.options));
  if (request->line.demands_gpu && gpu_driver_is_absent()) require(context, treadle_device_check(context));
}

static void write_model(treadle_context *context, const train_request *request, const treadle_model *model) {
  interrupt_defer();
  require(context, request->forces_liblinear ? treadle_model_write_liblinear(context, model, request->model_path)
                                             : treadle_model_write(context, model, request->model_path));
}

static void select_model(treadle_context *context, const train_request *request, const treadle_dataset *held_out,
                         FILE *report, train_outcome *outcome) {
  const selection_request *selection = &request->selection;
  treadle_validate_options options = selection->options;
  options.held_out = held_out;
  if (!request->line.json && !request->quiet) print_reading(report, outcome->dataset);
  if (options.searches && !request->line.json) print_search_heading(report, selection);
  require_of_all(context, treadle_validate(context, outcome->dataset, &request->options, &options, &outcome->selection,
                                           selection->refits ? &outcome->model : NULL, &outcome->fit));
  progress_erase();
  if (!request->line.json) print_selection(report, selection, &outcome->selection);
}

static train_outcome train(treadle_context *context, train_request *request, FILE *report) {
  train_outcome outcome = {.fit = TREADLE_TRAIN_REPORT_INIT, .selection = TREADLE_VALIDATE_REPORT_INIT};
  const char *held_out_path = request->selection.held_out_path;
  treadle_dataset *held_out = NULL;

  double started = seconds_now();
  const int readers = request->data_share == TREADLE_SHARE_PART ? team_size() : 1;
  treadle_train_warm_up_for(context, &request->options, treadle_text_bytes(request->data_path) / readers);
  treadle_read_options reading = reading_options(&request->reading);
  reading.share = request->data_share;
  require_of_all(context, treadle_dataset_read_with(context, request->data_path, &reading, &outcome.dataset));
  reading.like = outcome.dataset;
  reading.share = request->held_out_share;
  if (held_out_path) require_of_all(context, treadle_dataset_read_with(context, held_out_path, &reading, &held_out));
  if (held_out && team_leads() && treadle_dataset_dropped_rows(held_out) > 0)
    print_note("%s: %" PRId64 " rows with an empty cell are dropped", held_out_path,
               treadle_dataset_dropped_rows(held_out));
  match_train_inputs(request, outcome.dataset);
  outcome.read_seconds = seconds_now() - started;

  protect_checkpoint(request);
  if (selection_is_wanted(&request->selection))
    select_model(context, request, held_out, report, &outcome);
  else
    require_of_all(context, treadle_train(context, outcome.dataset, &request->options, &outcome.model, &outcome.fit));

  double trained = seconds_now();
  if (outcome.model && team_leads()) write_model(context, request, outcome.model);
  double written = seconds_now();
  outcome.write_seconds = written - trained;
  outcome.total_seconds = written - started;
  return outcome;
}

/* A selection has told of the reading already. */
static void print_summary(FILE *report, const train_request *request, const train_outcome *outcome) {
  if (!selection_is_wanted(&request->selection)) print_reading(report, outcome->dataset);
  print_train_summary(report, outcome);
}

void run_train(treadle_context *context, char **words) {
  train_request request = read_train_request(context, words);
  team_share_request(context, &request);
  FILE *report = check_outputs(context, &request);
  choose_restart(&request);
  read_train_inputs(context, &request);
  train_trace trace = {0};
  request.options.trace = request.trace_path ? record_iteration : NULL;
  request.options.trace_data = &trace;
  search_path path = {.stream =
                          request.selection.options.searches && !request.quiet && !request.line.json ? report : NULL};
  request.selection.options.on_point = record_point;
  request.selection.options.point_data = &path;
  check_request(context, &request);

  progress_follow(context, request.quiet);
  train_outcome outcome = train(context, &request, report);
  if (!team_leads()) return;
  if (request.trace_path)
    write_trace(context, &trace, request.trace_path); /* last, so that a failure spares the model */
  if (request.selection.path_path) write_path(context, &path, request.selection.path_path);
  if (request.line.json && selection_is_wanted(&request.selection))
    print_selection_json(&request, &outcome);
  else if (request.line.json)
    print_train_json(&outcome, request.model_path);
  else if (!request.quiet && outcome.model)
    print_summary(report, &request, &outcome);
  if (!request.line.json && !request.quiet) team_print_summary(report, outcome.dataset);
}
