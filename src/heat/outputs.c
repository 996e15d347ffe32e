/* Stops a run for its snapshots and its history, and writes its files. */
#include "heat/run.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "heat/measure.h"
#include "io/field_file.h"
#include "treadle/table.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { USUAL_HISTORY_INTERVALS = 100, MOST_STOPS = 10000000, NAME_BYTES = 96 };

/* Times this close, as a share of the run, are one. */
#define SAME_TIME 1e-12

typedef struct {
  case_schedule given;
  double end;
  int64_t count, next;
} timetable;

static double stop_time(const timetable *stops, int64_t number) {
  if (number >= stops->count) return INFINITY;
  double time = stops->given.count ? stops->given.times[number] : (double)number * stops->given.every;
  return time > stops->end * (1 - SAME_TIME) ? stops->end : time;
}

/* After a restart, it begins with the first stop that is not past. */
static treadle_status make_timetable(const heat_run *run, const char *key, case_schedule given, timetable *stops) {
  double end = run->plan.end, count = given.every > 0 ? floor(end / given.every * (1 + SAME_TIME)) + 1 : given.count;
  if (count > MOST_STOPS)
    return FAIL(run->setup.context, TREADLE_ERROR_ARGUMENT, "%s: %.3g times are too many: the limit is %d", key, count,
                MOST_STOPS);
  if (given.count && given.times[given.count - 1] > end * (1 + SAME_TIME))
    return FAIL(run->setup.context, TREADLE_ERROR_ARGUMENT, "%s: %.9g s is after the end of the run, at %.9g s", key,
                given.times[given.count - 1], end);
  *stops = (timetable){given, end, (int64_t)count, 0};
  while (stop_time(stops, stops->next) < run->progress.time - SAME_TIME * end) stops->next++;
  return TREADLE_OK;
}

static bool is_due(const timetable *stops, double time) {
  return stop_time(stops, stops->next) <= time + SAME_TIME * stops->end;
}

static treadle_status write_field(const heat_run *run, const char *path) {
  temperature_unit unit = run->setup.problem->unit;
  field_caption caption = {run->plan.method == PLAN_STEADY ? NAN : run->progress.time, unit == UNIT_CELSIUS  ? "C"
                                                                                       : unit == UNIT_KELVIN ? "K"
                                                                                                             : ""};
  return field_write(run->setup.context, path, &run->temperatures, &caption);
}

static treadle_status take_snapshot(heat_run *run, timetable *stops) {
  const treadle_heat_case *problem = run->setup.problem;
  TRY(heat_run_fetch(run, NULL, 0));
  for (int i = 0; i < problem->output_count; i++) {
    char *path = snapshot_path(problem->outputs[i], stops->next, stops->count);
    treadle_status status = path ? write_field(run, path) : OUT_OF_MEMORY(run->setup.context);
    free(path);
    TRY(status);
  }
  stops->next++;
  return TREADLE_OK;
}

treadle_status heat_run_probe(const heat_run *run, double *temperatures) {
  const treadle_heat_case *problem = run->setup.problem;
  if (!problem->probe_count) return TREADLE_OK;
  face_state faces;
  treadle_status status = face_state_make(run->setup.context, &run->b, run->progress.time, &faces);
  for (int i = 0; i < problem->probe_count && status == TREADLE_OK; i++)
    temperatures[i] = heat_probe(&run->b, &faces, &run->temperatures, problem->probes[i].place);
  face_state_release(&faces);
  return status;
}

/* Each row is a time, then a temperature for each probe. */
typedef struct {
  timetable stops;
  int64_t *cells, rows;
  double *table;
} probe_history;

static treadle_status open_history(const heat_run *run, probe_history *history) {
  const treadle_heat_case *problem = run->setup.problem;
  case_schedule given = problem->history_times;
  if (problem->history && !given.count && !(given.every > 0))
    given.every = run->plan.end > 0 ? run->plan.end / USUAL_HISTORY_INTERVALS : 1;
  TRY(make_timetable(run, "history-times", given, &history->stops));
  history->cells = allocate(problem->probe_count + 1, PROBE_CELLS * sizeof *history->cells);
  history->table = allocate(history->stops.count + 1, (size_t)(problem->probe_count + 1) * sizeof *history->table);
  if (!history->cells || !history->table) return OUT_OF_MEMORY(run->setup.context);
  for (int64_t i = 0; i < problem->probe_count; i++)
    heat_probe_cells(&run->b, problem->probes[i].place, history->cells + i * PROBE_CELLS);
  return TREADLE_OK;
}

static treadle_status record_probes(heat_run *run, probe_history *history) {
  int64_t probes = run->setup.problem->probe_count;
  double *row = history->table + history->rows++ * (probes + 1);
  history->stops.next++;
  row[0] = run->progress.time;
  TRY(heat_run_fetch(run, history->cells, probes * PROBE_CELLS));
  return heat_run_probe(run, row + 1);
}

/* Part of a history may replace a whole one if it leads up to a fault of the case, or to a checkpoint. */
static bool keeps_short_history(const heat_run *run, treadle_status stopped) {
  if (stopped == TREADLE_CANCELLED) return heat_run_rescue_path(run) != NULL;
  return stopped == TREADLE_ERROR_INPUT || stopped == TREADLE_ERROR_ARGUMENT;
}

/* A run that stopped with another status keeps that status. */
static treadle_status write_history(const heat_run *run, const probe_history *history, treadle_status stopped) {
  const treadle_heat_case *problem = run->setup.problem;
  int count = problem->probe_count + 1;
  treadle_column *columns = allocate(count, sizeof *columns + NAME_BYTES);
  if (!columns) return OUT_OF_MEMORY(run->setup.context);
  char(*names)[NAME_BYTES] = (void *)(columns + count);
  for (int i = 0; i < count; i++) {
    int used = snprintf(names[i], NAME_BYTES, i ? "T at" : "time");
    for (int axis = 0; i && axis < run->b.grid.dimensions; axis++)
      used += print_text(names[i] + used, (size_t)(NAME_BYTES - used), " %c=%.9g", 'x' + axis,
                         problem->probes[i - 1].place[axis]);
    columns[i] = (treadle_column){names[i], history->table + i, (size_t)count * sizeof(double), NULL};
  }
  treadle_context quiet = *run->setup.context;
  quiet.on_progress = NULL;
  treadle_status status = treadle_table_write(&quiet, columns, count, history->rows, problem->history);
  free(columns);
  return status == TREADLE_OK ? stopped : FAIL(run->setup.context, status, "%s", quiet.message);
}

static treadle_status run_through_stops(heat_run *run, probe_history *history, double *write_seconds) {
  timetable snapshots;
  TRY(make_timetable(run, "snapshots", run->setup.problem->snapshots, &snapshots));
  TRY(open_history(run, history));
  do {
    double stop = fmin(stop_time(&snapshots, snapshots.next), stop_time(&history->stops, history->stops.next));
    TRY(heat_run_advance(run, fmin(stop, run->plan.end)));
    while (is_due(&history->stops, run->progress.time)) TRY(record_probes(run, history));
    double started = clock_seconds();
    while (is_due(&snapshots, run->progress.time)) TRY(take_snapshot(run, &snapshots));
    *write_seconds += clock_seconds() - started;
  } while (run->progress.time < run->plan.end && !run->outcome.failure);
  return TREADLE_OK;
}

/* With a strong contrast, rounding the exact temperatures would itself leave a residual above an ordinary tolerance.
 * They are then as good as doubles can be, which meets any tolerance that doubles can. */
static treadle_status solve_steady(heat_run *run) {
  double asked = run->setup.problem->rtol;
  TRY(implicit_solve_steady(run->solver, run->plan.tolerance, &run->outcome));
  bool is_short = !run->outcome.failure && run->outcome.residual > asked;
  if (is_short && asked < DBL_EPSILON) run->outcome.failure = "rounding keeps the residual above rtol";
  if (is_short && asked >= DBL_EPSILON)
    notify(run->setup.context, TREADLE_WARNING,
           "the residual stops at %.2g, which is all due to rounding the temperatures", run->outcome.residual);
  return heat_run_fetch(run, NULL, 0);
}

treadle_status heat_run_solve(heat_run *run, double *write_seconds) {
  if (run->plan.method == PLAN_STEADY) return solve_steady(run);
  probe_history history = {0};
  treadle_status status = run_through_stops(run, &history, write_seconds);
  if (run->setup.problem->history && (status == TREADLE_OK || (history.rows > 0 && keeps_short_history(run, status))))
    status = write_history(run, &history, status);
  free(history.cells);
  free(history.table);
  return status == TREADLE_OK ? heat_run_fetch(run, NULL, 0) : status;
}

treadle_status heat_run_write(heat_run *run) {
  const treadle_heat_case *problem = run->setup.problem;
  if (problem->checkpoint) TRY(heat_run_save(run, problem->checkpoint));
  for (int i = 0; i < problem->output_count; i++) TRY(write_field(run, problem->outputs[i]));
  return TREADLE_OK;
}
