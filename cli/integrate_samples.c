/* treadle integrate --samples: the integral of a table's column. */
#include "console.h"
#include "integrate.h"
#include "integrate_report.h"
#include "progress.h"
#include "tables.h"
#include "treadle/samples.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* With a column to spare, any choice would be a guess. */
static treadle_samples take_samples(treadle_context *context, const integrate_request *request,
                                    const table_choice *file) {
  bool has_x = request->step == 0;
  int wanted = has_x ? 2 : 1;
  if (file->count != wanted && request->columns)
    fail("--columns needs %s, not '%s'", has_x ? "X,Y, or Y with --step" : "Y alone with --step", request->columns);
  if (file->count < wanted) fail("%s: it has one column: give the distance between samples with --step", file->source);
  if (file->count > wanted)
    fail("%s: it has %d columns: choose with --columns %s", file->source, file->count, has_x ? "X,Y" : "Y");

  treadle_samples samples = TREADLE_SAMPLES_INIT;
  samples.count = treadle_table_rows(file->table);
  samples.x = has_x ? chosen_numbers(context, file, 0) : NULL;
  samples.y = chosen_numbers(context, file, wanted - 1);
  samples.step = request->step;
  return samples;
}

/* The library counts samples, but the user needs the line. */
static void require_order(const treadle_context *context, treadle_status status, const table_choice *file) {
  static const char prefix[] = "sample ";
  const char *message = treadle_context_message(context);
  if (status == TREADLE_ERROR_INPUT && strncmp(message, prefix, strlen(prefix)) == 0) {
    char *cause = NULL;
    int64_t row = strtoll(message + strlen(prefix), &cause, 10) - 1;
    fail("%s: line %" PRId64 "%s", file->source, treadle_table_line(file->table, row), cause);
  }
  require(context, status);
}

static const double *places_of(const treadle_samples *samples) {
  if (samples->x) return samples->x;
  double *x = require_memory(samples->count, sizeof *x);
  for (int64_t i = 1; i < samples->count; i++) x[i] = (double)i * samples->step;
  return x;
}

static void write_cumulative(treadle_context *context, const treadle_samples *samples, const char *x_name,
                             const double *cumulative, const char *path) {
  const treadle_column columns[] = {
      {x_name && *x_name ? x_name : "x", places_of(samples), sizeof(double), NULL},
      {"integral", cumulative, sizeof(double), NULL},
  };
  write_table(context, columns, 2, samples->count, path);
}

/* `cumulative` may be NULL. */
static void print_json(const treadle_integral_report *report, double seconds, const double *cumulative, int64_t count) {
  json_writer json = {0};
  json_open_object(&json, NULL);
  json_integral(&json, report, seconds);
  if (cumulative) {
    json_open_array(&json, "cumulative");
    for (int64_t i = 0; i < count; i++) json_number(&json, NULL, cumulative[i]);
    json_close_array(&json);
  }
  json_close_object(&json);
}

void integrate_samples(treadle_context *context, const integrate_request *request) {
  double started = seconds_now();
  table_choice file = read_table(context, request->samples_path, request->columns);
  treadle_samples samples = take_samples(context, request, &file);
  treadle_rule rule = request->options.rule == TREADLE_RULE_AUTO ? TREADLE_RULE_TRAPEZOID : request->options.rule;
  double *cumulative = request->cumulative ? require_memory(samples.count, sizeof *cumulative) : NULL;
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  require_order(context, treadle_integrate_samples(context, &samples, rule, cumulative, &report), &file);
  if (request->table_path)
    write_cumulative(context, &samples, samples.x ? chosen_name(&file, 0) : NULL, cumulative, request->table_path);

  double seconds = seconds_now() - started;
  if (request->line.json)
    print_json(&report, seconds, request->table_path ? NULL : cumulative, samples.count);
  else
    print_integral(request->report_stream, &report, seconds, request->quiet);
  require_acceptable(&report);
}
