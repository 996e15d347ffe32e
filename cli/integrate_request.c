#include "integrate_request.h"

#include "console.h"
#include "files.h"
#include "formulas.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const command_syntax syntax = {
    .name = "integrate",
    .files = "FORMULA NAME=LOWER:UPPER... [NAME=VALUE...]",
    .takes_formulas = true,
    .description =
        "Integrates a formula over its ranges, outermost first, and says how good the answer is. A limit is a formula\n"
        "too, such as pi/2, -inf or sqrt(1-x^2). NAME=VALUE sets a parameter. Exits with 3 if not within tolerance.\n"
        "\n"
        "  --rtol R         relative tolerance (default 1e-10 in one dimension, 1e-6 in more)\n"
        "  --atol A         absolute tolerance (default 0); meeting either is enough\n"
        "  --max-evaluations N\n"
        "                   give up on an integral after about this many points (default 0, no limit)\n"
        "  --max-seconds S  or after this long (default 9; 0 for no limit)\n"
        "  --seed N         for the random points of qmc (default 0)\n"
        "  --rule RULE      auto (default), adaptive or qmc; or a fixed rule, which has no tolerance:\n"
        "                   trapezoid, midpoint, simpson, romberg or gauss\n"
        "  -n N             a fixed rule's intervals (for gauss, points) along each axis, as in 1000, 1e9 or 2^28\n"
        "  --sweep NAME=FIRST:LAST:COUNT[:log]\n"
        "                   one integral for each value of a parameter, as CSV; repeat it for a grid\n"
        "  --sweep-file FILE\n"
        "                   one integral for each row of a table whose header names the parameters\n"
        "  --samples FILE   integrate a table of x and y in place of a formula, by trapezoid (default) or simpson\n"
        "  --step H         the samples are y alone, this far apart\n"
        "  --cumulative     write the integral up to each sample, as CSV\n"
        "  --columns LIST   the table's columns to use, by name or from 1, as in time,speed or 1,3\n"
        "  -o FILE          where the CSV goes (default: standard output)\n"
        "  -q               print the value alone, or the CSV alone\n",
    .examples = "  treadle integrate 'exp(-x^2)' x=-inf:inf\n"
                "  treadle integrate 'r=hypot(x,y); exp(-a*r)' x=0:1 y=0:x a=2.5 --rtol 1e-9\n"
                "  treadle integrate 'sin(a*x)/(1+x^2)' x=0:10 --sweep a=1:100:1000 -o sweep.csv\n"
                "  treadle integrate -x^2 x=0:pi --rule simpson -n 2^20 --json\n"
                "  treadle integrate --samples drive.csv --columns time,speed --cumulative\n",
};

static const char *const rule_names[] = {
    [TREADLE_RULE_AUTO] = "auto",           [TREADLE_RULE_ADAPTIVE] = "adaptive", [TREADLE_RULE_QMC] = "qmc",
    [TREADLE_RULE_TRAPEZOID] = "trapezoid", [TREADLE_RULE_MIDPOINT] = "midpoint", [TREADLE_RULE_SIMPSON] = "simpson",
    [TREADLE_RULE_ROMBERG] = "romberg",     [TREADLE_RULE_GAUSS] = "gauss",
};

/* Options that only some jobs take, kept as text until the job is known. NULL where one was not given. */
typedef struct {
  const char *rtol, *atol, *max_evaluations, *max_seconds, *seed, *intervals, *step, *output;
} given_options;

static void read_rule(const char *name, const char *text, void *target) {
  size_t rule = 0;
  while (strcmp(text, rule_names[rule]) != 0)
    if (++rule == sizeof rule_names / sizeof *rule_names)
      fail("%s needs auto, adaptive, qmc, trapezoid, midpoint, simpson, romberg or gauss, not '%s'", name, text);
  *(treadle_rule *)target = (treadle_rule)rule;
}

static void read_amount(const char *name, const char *text, double *amount) {
  read_number(name, text, amount);
  if (*amount < 0) fail("%s needs a number that is not negative, not '%s'", name, text);
}

static uint64_t seed_value(const char *text) {
  char *end = NULL;
  errno = 0;
  uint64_t seed = strtoull(text, &end, 10);
  if (*text < '0' || *text > '9' || *end || errno)
    fail("--seed needs a whole number from 0 to 2^64 - 1, not '%s'", text);
  return seed;
}

static void read_values(treadle_context *context, const given_options *given, integrate_request *request) {
  treadle_integrate_options *options = &request->options;
  if (given->rtol) read_amount("--rtol", given->rtol, &options->relative_tolerance);
  if (given->atol) read_amount("--atol", given->atol, &options->absolute_tolerance);
  if (given->max_seconds) read_amount("--max-seconds", given->max_seconds, &options->most_seconds);
  if (given->max_evaluations)
    options->most_evaluations = count_value(context, "--max-evaluations", given->max_evaluations, 0);
  if (given->seed) options->seed = seed_value(given->seed);
  if (given->intervals) options->intervals = count_value(context, "-n", given->intervals, 1);
  if (!given->step) return;
  request->step = constant_value(context, "--step", given->step);
  if (request->step == 0 || isinf(request->step))
    fail("--step needs a finite number other than 0, not '%s'", given->step);
}

/* The name of an option that is given and that only a method with a tolerance takes, or NULL. */
static const char *goal_option(const given_options *given) {
  if (given->rtol) return "--rtol";
  if (given->atol) return "--atol";
  if (given->max_evaluations) return "--max-evaluations";
  if (given->max_seconds) return "--max-seconds";
  return given->seed ? "--seed" : NULL;
}

static void check_samples_options(const integrate_request *request, const given_options *given) {
  treadle_rule rule = request->options.rule;
  if (request->line.formulas.count)
    fail("--samples takes no formula, range or parameter, but '%s' is given", request->line.formulas.words[0]);
  if (rule != TREADLE_RULE_AUTO && rule != TREADLE_RULE_TRAPEZOID && rule != TREADLE_RULE_SIMPSON)
    fail("--samples takes --rule trapezoid or simpson, not %s", rule_names[rule]);
  if (is_sweep(request)) fail("%s does not go with --samples", request->sweep_path ? "--sweep-file" : "--sweep");
  if (given->intervals) fail("-n does not go with --samples, whose rows set the intervals");
  if (goal_option(given)) fail("%s does not go with --samples, which uses each sample once", goal_option(given));
}

static void check_formula_options(const integrate_request *request, const given_options *given) {
  treadle_rule rule = request->options.rule;
  bool is_fixed = rule >= TREADLE_RULE_TRAPEZOID;
  if (given->step) fail("--step needs --samples");
  if (request->cumulative) fail("--cumulative needs --samples");
  if (request->columns && !request->sweep_path) fail("--columns needs --samples or --sweep-file");
  if (is_fixed && goal_option(given))
    fail("%s does not go with --rule %s, whose points are fixed by -n", goal_option(given), rule_names[rule]);
  if (!is_fixed && given->intervals)
    fail("-n needs a fixed rule: --rule trapezoid, midpoint, simpson, romberg or gauss");
  if (rule == TREADLE_RULE_ADAPTIVE && given->seed)
    fail("--seed does not go with --rule adaptive, which is not random");
}

static void choose_streams(treadle_context *context, integrate_request *request, const char *output) {
  bool has_rows = is_sweep(request) || request->cumulative;
  if (output && !has_rows) fail("-o needs rows to write: give --sweep, --sweep-file or --cumulative");
  request->table_path = !output && has_rows && !request->line.json ? "-" : output;
  request->report_stream = stdout;
  if (!request->table_path) return;
  request->report_stream = report_stream(request->table_path, request->line.json);
  const char *input = request->samples_path ? request->samples_path : request->sweep_path;
  if (input) require_distinct(input, request->table_path);
  require_writable(context, request->table_path);
}

integrate_request read_integrate_request(treadle_context *context, char **words) {
  integrate_request request = {.options = TREADLE_INTEGRATE_OPTIONS_INIT};
  given_options given = {0};
  const option options[] = {
      {.name = "--rtol", .read = read_text, .target = &given.rtol},
      {.name = "--atol", .read = read_text, .target = &given.atol},
      {.name = "--max-evaluations", .read = read_text, .target = &given.max_evaluations},
      {.name = "--max-seconds", .read = read_text, .target = &given.max_seconds},
      {.name = "--seed", .read = read_text, .target = &given.seed},
      {.name = "--rule", .read = read_rule, .target = &request.options.rule},
      {.name = "-n", .read = read_text, .target = &given.intervals},
      {.name = "--sweep", .read = read_another, .target = &request.sweeps},
      {.name = "--sweep-file", .read = read_text, .target = &request.sweep_path},
      {.name = "--samples", .read = read_text, .target = &request.samples_path},
      {.name = "--step", .read = read_text, .target = &given.step},
      {.name = "--cumulative", .target = &request.cumulative},
      {.name = "--columns", .read = read_text, .target = &request.columns},
      {.name = "-o", .read = read_text, .target = &given.output},
      {.name = "-q", .target = &request.quiet},
      {0},
  };
  request.line = read_command_line(context, &syntax, options, words);
  read_values(context, &given, &request);
  if (request.samples_path)
    check_samples_options(&request, &given);
  else
    check_formula_options(&request, &given);
  choose_streams(context, &request, given.output);
  return request;
}
