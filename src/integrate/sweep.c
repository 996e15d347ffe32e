/* A few rows are solved first, to learn what a row costs. Then cheap rows go to the GPU all at once, or one to each
 * thread; and costly ones take turns, each with the whole machine. */
#include "integrate/sweep.h"

#include "base/threads.h"
#include "formula/graph.h"
#include "integrate/solve.h"

#include <omp.h>
#include <string.h>

enum { PROBES = 8, ROWS_A_TURN = 16 };

/* On one thread. A row that costs more can keep the whole machine busy. */
#define CHEAP_ROW_SECONDS 0.05
#define SECONDS_TO_SET_UP 1e-5
/* Of a kernel that outlines the formula. */
#define COMPILE_SECONDS_A_NODE 0.02

typedef struct {
  const sweep_table *table;
  treadle_integral_report *report;
  int64_t reported_row; /* -1 until one is */
  treadle_status status;
  char message[MESSAGE_BYTES];
} sweep_run;

static bool has_failed(treadle_verdict verdict) { return verdict > TREADLE_ESTIMATED; }

/* The first row that failed, or else the last. */
static bool takes_report(const sweep_run *run, int64_t row, treadle_verdict verdict) {
  if (run->reported_row < 0) return true;
  if (has_failed(run->report->verdict)) return has_failed(verdict) && row < run->reported_row;
  return has_failed(verdict) || row > run->reported_row;
}

/* The job keeps its device from row to row, and starts its limits afresh. */
static treadle_status solve_row(sweep_run *run, job *work, int64_t row) {
  const problem *parsed = run->table->parsed;
  finding found;
  const char *method = NULL;
  treadle_integral_report one;
  job_restart(work);
  treadle_status status = solve_integral(work, parsed, sweep_parameters(run->table, row), &found, &method);
  if (status == TREADLE_ERROR_ARGUMENT) {
    char cause[MESSAGE_BYTES];
    memcpy(cause, work->context->message, sizeof cause);
    set_message(work->context, "row %lld of the sweep: %s", (long long)row + 1, cause);
  }
  TRY(status);
  report_finding(work, parsed, &found, method, &one);
  run->table->results[row] = (treadle_sweep_row){one.value, one.error, one.evaluations, one.verdict, one.statistical};
#pragma omp critical(sweep_report)
  if (takes_report(run, row, one.verdict)) {
    *run->report = one;
    run->reported_row = row;
  }
  return TREADLE_OK;
}

static bool is_pending(const sweep_table *table, int64_t row) { return table->results[row].evaluations < 0; }

static treadle_status solve_in_turn(sweep_run *run, job *work) {
  for (int64_t row = 0; row < run->table->rows; row++) {
    TRY(report_progress(work->context, "integrate", (double)row / (double)run->table->rows));
    if (is_pending(run->table, row)) TRY(solve_row(run, work, row));
  }
  return TREADLE_OK;
}

/* Each thread has a silent context of its own. The caller's thread reports the progress. */
static treadle_status solve_side_by_side(sweep_run *run, const job *work) {
  const sweep_table *table = run->table;
  int64_t failed_row = table->rows, turn = greatest(1, least(ROWS_A_TURN, table->rows / work->threads / 8));
#pragma omp parallel num_threads(work->threads)
  {
    treadle_context own = {.threads = 1, .device = DEVICE_CPU};
    job alone = job_start(&own, &work->options);
#pragma omp for schedule(dynamic, turn)
    for (int64_t row = 0; row < table->rows; row++) {
      int64_t last = 0;
#pragma omp atomic read
      last = failed_row;
      if (row > last || !is_pending(table, row)) continue;
      treadle_status status = solve_row(run, &alone, row);
      if (status == TREADLE_OK && omp_get_thread_num() == 0 &&
          report_progress(work->context, "integrate", (double)row / (double)table->rows) != TREADLE_OK)
        status = FAIL(&own, TREADLE_CANCELLED, "cancelled");
      if (status == TREADLE_OK) continue;
#pragma omp critical(sweep_report)
      if (row < failed_row) {
        run->status = status;
        memcpy(run->message, own.message, sizeof run->message);
#pragma omp atomic write
        failed_row = row;
      }
    }
  }
  return run->status == TREADLE_OK ? TREADLE_OK : FAIL(work->context, run->status, "%s", run->message);
}

/* Sets `seconds` to what one thread takes for a row, on average. */
static treadle_status probe(sweep_run *run, job *work, double *seconds) {
  int64_t rows = run->table->rows, probes = least(PROBES, rows);
  double before = work->cpu_seconds;
  for (int64_t i = 0; i < probes; i++) TRY(solve_row(run, work, rows - 1 - share_start(rows, i, probes)));
  *seconds = SECONDS_TO_SET_UP + (work->cpu_seconds - before) * work->threads / (double)probes;
  return TREADLE_OK;
}

static treadle_status solve_rows(sweep_run *run, job *work) {
  const problem *parsed = run->table->parsed;
  if (parsed->source.callback) return solve_in_turn(run, work);
  bool is_line = parsed->rule.dimensions == 1;
  job on_cpu = *work;
  on_cpu.table = &cpu_integration;
  on_cpu.on_gpu = on_cpu.may_hand_over = false;
  double seconds = 0;
  TRY(probe(run, is_line ? &on_cpu : work, &seconds));
  if (is_line) {
    double compiling = COMPILE_SECONDS_A_NODE * parsed->integrand->node_count;
    TRY(job_expect_seconds(work, seconds * (double)run->table->rows / work->threads - compiling));
    if (work->on_gpu) TRY(sweep_settle(work, run->table));
  }
  bool is_cheap = is_line || (seconds < CHEAP_ROW_SECONDS && !work->on_gpu);
  return is_cheap ? solve_side_by_side(run, work) : solve_in_turn(run, work);
}

treadle_status sweep_integrals(job *work, const sweep_table *table, treadle_integral_report *report) {
#pragma omp parallel for num_threads(threads_for(work->threads, table->rows, 1 << 16))
  for (int64_t row = 0; row < table->rows; row++) table->results[row].evaluations = -1;
  sweep_run run = {table, report, .reported_row = -1};
  TRY(solve_rows(&run, work));
  report->evaluations = 0;
  for (int64_t row = 0; row < table->rows; row++) {
    report->evaluations += table->results[row].evaluations;
    report->statistical |= table->results[row].statistical;
  }
  job_name_device(work, report->device, sizeof report->device);
  return TREADLE_OK;
}
