#include "integrate_grid.h"

#include "console.h"
#include "formulas.h"
#include "tables.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A parameter runs through its values once for each combination of those before it. */
typedef struct {
  const char *name;
  const double *values;
  int64_t count;
  int64_t rounds;
} parameter_axis;

/* In long double, so that 0:1:11 holds 0.3 and 1:1000:4:log holds 100, rather than their neighbours. */
static double value_between(double first, double last, int64_t step, int64_t steps, bool is_logarithmic) {
  if (step == 0) return first;
  if (step == steps) return last;
  if (is_logarithmic) return (double)(first * powl((long double)last / first, (long double)step / steps));
  return (double)(((long double)first * (steps - step) + (long double)last * step) / steps);
}

/* Their parameters and results would fill the largest machine's memory. */
#define MOST_SWEEP_ROWS INT64_C(2147483647)

static parameter_axis read_sweep(treadle_context *context, const char *word, int64_t earlier_rows) {
  const char *rest = "", *name = assigned_name(word, &rest);
  word_list parts = split_word(rest, ':');
  bool is_logarithmic = parts.count == 4 && strcmp(parts.words[3], "log") == 0;
  if (!name || (parts.count != 3 && !is_logarithmic))
    fail("--sweep needs NAME=FIRST:LAST:COUNT, which may end with :log, not '%s'", word);
  double first = constant_value(context, "--sweep", parts.words[0]);
  double last = constant_value(context, "--sweep", parts.words[1]);
  int64_t count = count_value(context, "the COUNT of --sweep", parts.words[2], 1);
  if (count > MOST_SWEEP_ROWS / (earlier_rows ? earlier_rows : 1))
    fail("--sweep: the grid has too many rows: the limit is %" PRId64, MOST_SWEEP_ROWS);
  if (isinf(first) || isinf(last)) fail("--sweep %s: the ends must be finite", word);
  if (is_logarithmic && !(first > 0 && last > 0) && !(first < 0 && last < 0))
    fail("--sweep %s: log needs ends of one sign, and not 0", word);

  double *values = require_memory(count, sizeof *values);
  for (int64_t i = 0; i < count; i++) values[i] = value_between(first, last, i, count - 1, is_logarithmic);
  return (parameter_axis){.name = name, .values = values, .count = count};
}

static bool is_name(const char *text) {
  static const char letters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return *text > '9' && !text[strspn(text, letters)];
}

static parameter_axis read_column(treadle_context *context, const table_choice *file, int place) {
  const char *name = chosen_name(file, place);
  if (!name) fail("%s: the first line must be a header that names the parameters", file->source);
  if (!is_name(name))
    fail("%s: column %d: its header is not a parameter's name: rename it, or choose others with --columns",
         file->source, file->columns[place] + 1);
  return (parameter_axis){name, chosen_numbers(context, file, place), treadle_table_rows(file->table), 1};
}

static void fill_column(double *cell, int stride, int64_t rows, const parameter_axis *axis) {
  int64_t repeats = rows / axis->rounds / axis->count;
  for (int64_t round = 0; round < axis->rounds; round++)
    for (int64_t i = 0; i < axis->count; i++)
      for (int64_t repeat = 0; repeat < repeats; repeat++, cell += stride) *cell = axis->values[i];
}

parameter_grid make_grid(treadle_context *context, const integrate_request *request, const integrate_problem *problem) {
  table_choice file =
      request->sweep_path ? read_table(context, request->sweep_path, request->columns) : (table_choice){0};
  parameter_grid grid = {.swept = file.count + request->sweeps.count,
                         .rows = file.table ? treadle_table_rows(file.table) : 1};
  int count = grid.swept + problem->integral.parameter_count;
  parameter_axis *axes = require_memory(count, sizeof *axes), *axis = axes;
  for (int i = 0; i < file.count; i++) *axis++ = read_column(context, &file, i);
  for (int i = 0; i < request->sweeps.count; i++, axis++) {
    *axis = read_sweep(context, request->sweeps.words[i], grid.rows);
    axis->rounds = grid.rows;
    grid.rows *= axis->count;
  }
  for (int i = 0; i < problem->integral.parameter_count; i++)
    *axis++ = (parameter_axis){problem->integral.parameter_names[i], &problem->parameters[i], 1, 1};

  grid.values = require_memory(grid.rows, (size_t)count * sizeof *grid.values);
  for (int i = 0; i < count; i++) {
    word_list_append(&grid.names, axes[i].name);
    fill_column(grid.values + i, count, grid.rows, &axes[i]);
  }
  return grid;
}
