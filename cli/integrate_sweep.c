/* treadle integrate --sweep: an integral for each row of parameters. */
#include "console.h"
#include "integrate.h"
#include "integrate_grid.h"
#include "integrate_report.h"
#include "progress.h"
#include "tables.h"

#include <inttypes.h>
#include <string.h>

enum { RESULT_COLUMNS = 3 };

typedef struct {
  parameter_grid grid;
  treadle_sweep_row *results;
  treadle_integral_report report;
  int64_t failures, first_failure, statistical_rows;
} sweep;

_Static_assert(sizeof(treadle_verdict) == sizeof(int), "a column of words holds ints");
static const char *verdict_word(int verdict) { return treadle_verdict_name((treadle_verdict)verdict); }

/* The swept parameters, then the results. */
static treadle_column *list_columns(const sweep *job) {
  const parameter_grid *grid = &job->grid;
  const treadle_column results[RESULT_COLUMNS] = {
      {"value", &job->results->value, sizeof *job->results, NULL},
      {"error", &job->results->error, sizeof *job->results, NULL},
      {"status", &job->results->verdict, sizeof *job->results, verdict_word},
  };
  treadle_column *columns = require_memory(grid->swept + RESULT_COLUMNS, sizeof *columns);
  for (int i = 0; i < grid->swept; i++) {
    const char *name = grid->names.words[i];
    for (int k = 0; k < RESULT_COLUMNS; k++)
      if (strcmp(name, results[k].name) == 0) fail("a swept parameter cannot be called '%s': a result is", name);
    columns[i] = (treadle_column){name, grid->values + i, (size_t)grid->names.count * sizeof *grid->values, NULL};
  }
  memcpy(columns + grid->swept, results, sizeof results);
  return columns;
}

static void count_outcomes(sweep *job) {
  for (int64_t row = 0; row < job->grid.rows; row++) {
    job->statistical_rows += job->results[row].statistical;
    if (!is_acceptable(job->results[row].verdict) && job->failures++ == 0) job->first_failure = row;
  }
  job->report.statistical = job->statistical_rows > 0;
}

static void json_row(json_writer *json, const sweep *job, int64_t row) {
  const parameter_grid *grid = &job->grid;
  const treadle_sweep_row *result = &job->results[row];
  json_open_object(json, NULL);
  json_open_object(json, "parameters");
  for (int i = 0; i < grid->swept; i++)
    json_number(json, grid->names.words[i], grid->values[row * grid->names.count + i]);
  json_close_object(json);
  json_number(json, "value", result->value);
  json_number(json, "error", result->error);
  json_text(json, "status", treadle_verdict_name(result->verdict));
  json_boolean(json, "statistical", result->statistical);
  json_integer(json, "evaluations", result->evaluations);
  json_close_object(json);
}

static void print_json(const sweep *job, double seconds, bool with_rows) {
  json_writer json = {0};
  json_open_object(&json, NULL);
  json_integer(&json, "rows", job->grid.rows);
  json_integer(&json, "failures", job->failures);
  json_integral(&json, &job->report, seconds);
  if (with_rows) {
    json_open_array(&json, "results");
    for (int64_t row = 0; row < job->grid.rows; row++) json_row(&json, job, row);
    json_close_array(&json);
  }
  json_close_object(&json);
}

static void print_text(FILE *stream, const sweep *job, double seconds) {
  fprintf(stream, "rows         %" PRId64, job->grid.rows);
  if (job->statistical_rows) fprintf(stream, " (the error is statistical in %" PRId64 ")", job->statistical_rows);
  fputc('\n', stream);
  print_work(stream, &job->report, seconds);
}

static _Noreturn void finish_with_failures(const sweep *job) {
  const parameter_grid *grid = &job->grid;
  char place[256] = "";
  for (int i = 0; i < grid->swept; i++)
    snprintf(place + strlen(place), sizeof place - strlen(place), "%s%s=%s", i ? ", " : "", grid->names.words[i],
             spell_number(grid->values[job->first_failure * grid->names.count + i]).text);
  finish_out_of_tolerance("%" PRId64 " of %" PRId64 " rows not within tolerance, the first at %s: %s: %s",
                          job->failures, grid->rows, place, treadle_verdict_name(job->report.verdict),
                          job->report.reason);
}

void integrate_sweep(treadle_context *context, const integrate_request *request, const integrate_problem *problem) {
  double started = seconds_now();
  sweep job = {.grid = make_grid(context, request, problem), .report = TREADLE_INTEGRAL_REPORT_INIT};
  job.results = require_memory(job.grid.rows, sizeof *job.results);
  const treadle_column *columns = list_columns(&job);

  treadle_integral integral = problem->integral;
  integral.parameter_names = job.grid.names.words;
  integral.parameter_count = job.grid.names.count;
  treadle_status status = treadle_integrate_sweep(context, &integral, job.grid.values, job.grid.rows, &request->options,
                                                  job.results, &job.report);
  require_integral(context, status, &integral);
  count_outcomes(&job);
  if (request->table_path)
    write_table(context, columns, job.grid.swept + RESULT_COLUMNS, job.grid.rows, request->table_path);

  double seconds = seconds_now() - started;
  if (request->line.json)
    print_json(&job, seconds, !request->table_path);
  else if (!request->quiet)
    print_text(request->report_stream, &job, seconds);
  if (job.failures) finish_with_failures(&job);
}
