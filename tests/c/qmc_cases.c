#include "qmc_cases.h"

#include "integrate/qmc/warp.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 1 << 13, PLENTY = 1 << 28, FEW = 1 << 21 };

__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...) {
  size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  int added = vsnprintf(text + used, TEXT_BYTES - used, format, arguments);
  va_end(arguments);
  CHECK(used + (size_t)added < TEXT_BYTES);
}

static void expand_term(const char *term, int axis, char *text) {
  for (; *term != '}'; term++) {
    if (*term == 'X') append(text, "x%d", axis);
    if (*term == 'C') append(text, "%.4f", 0.3 + 0.4 * fmod(0.618 * (axis + 1), 1));
    if (*term != 'X' && *term != 'C') append(text, "%c", *term);
  }
}

static void expand(const char *pattern, int dimensions, char *text) {
  for (const char *at = pattern; *at; at++) {
    for (int v = 0; *at == '{' && v < dimensions; v++) {
      append(text, "%c", v ? at[1] : '(');
      expand_term(at + 2, v, text);
    }
    append(text, "%c", *at == '{' ? ')' : *at);
    if (*at == '{') at += strcspn(at, "}");
  }
}

treadle_integral_report run_qmc_case(treadle_context *context, qmc_case given) {
  char text[TEXT_BYTES] = "", names[TREADLE_MOST_DIMENSIONS][16];
  treadle_range ranges[TREADLE_MOST_DIMENSIONS];
  expand(given.pattern, given.dimensions, text);
  for (int v = 0; v < given.dimensions; v++) {
    snprintf(names[v], sizeof names[v], "x%d", v);
    ranges[v] = (treadle_range){names[v], given.lower, given.upper, NULL, NULL};
  }
  const treadle_integral integral = {sizeof integral, text, .ranges = ranges, .dimensions = given.dimensions};
  const treadle_integrate_options options = {
      sizeof options, TREADLE_RULE_QMC, .relative_tolerance = given.tolerance,
      .most_evaluations = given.most_evaluations ? given.most_evaluations : PLENTY, .seed = given.seed};
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  CHECK_OK(context, treadle_integrate(context, &integral, NULL, &options, &report));
  CHECK(report.statistical && report.evaluations <= options.most_evaluations);
  return report;
}

static treadle_context *context;

static void check_converges(qmc_case given, double exact) {
  treadle_integral_report report = run_qmc_case(context, given);
  if (report.verdict != TREADLE_CONVERGED) check_fail(__FILE__, __LINE__, "%s: %s", given.pattern, report.reason);
  CHECK_CLOSE(report.value, exact, report.error);
  CHECK(report.error <= given.tolerance * fabs(exact));
}

static void check_refused(qmc_case given, treadle_verdict verdict, const char *reason) {
  treadle_integral_report report = run_qmc_case(context, given);
  CHECK_CONTAINS(report.reason, reason);
  CHECK_EQUAL(report.verdict, verdict);
}

static void smooth_integrands_converge(void) {
  check_converges((qmc_case){"exp(x0)", 1, 0, 1, .tolerance = 1e-10}, M_E - 1);
  check_converges((qmc_case){"{+X}^3", 12, 0, 1, .tolerance = 1e-6}, 216 + 3 * 6 * 1);
  check_converges((qmc_case){"exp({+X}/64)", 128, 0, 1, .tolerance = 1e-5}, pow(64 * expm1(1.0 / 64), 128));
  check_converges((qmc_case){"exp(-{+(X-40*C)^2})", 6, -INFINITY, INFINITY, .tolerance = 1e-3}, pow(M_PI, 3));
  check_converges((qmc_case){"1e-300*{+X}", 3, 0, 1, .tolerance = 1e-6}, 1.5e-300);
}

static void hidden_mass_is_found(void) {
  check_converges((qmc_case){"exp(-1e8*{+(X-C)^2})", 10, 0, 1, .tolerance = 3e-2}, pow(M_PI / 1e8, 5));
  check_converges((qmc_case){"{+(X-C)^2}<1e-4", 10, 0, 1, .tolerance = 3e-2}, pow(M_PI * 1e-4, 5) / 120);
  check_converges((qmc_case){"x0+1e12*exp(-1e8*{+(X-C)^2})", 3, 0, 1, .tolerance = 1e-2}, 0.5 + pow(M_PI, 1.5));
  check_converges((qmc_case){"9*x0-exp(-1e5*{+(X-C)^2})", 2, 0, 1, .tolerance = 4e-6}, 4.5 - M_PI / 1e5);
  check_converges((qmc_case){"exp(-1e3*{+(X-C)^2})+1e9*exp(-1e9*{+(X-0.9)^2})", 3, 0, 1, .tolerance = 1e-2},
                  pow(M_PI / 1e3, 1.5) + 1e9 * pow(M_PI / 1e9, 1.5));
}

static void mass_out_of_reach_is_reported(void) {
  check_refused((qmc_case){"1+1e6*exp(-(1e10*(x0-x1))^2)", 2, 0, 1, 1e-6, .most_evaluations = FEW},
                TREADLE_EVALUATION_LIMIT, "narrow feature at x0");
  check_refused((qmc_case){"1e-30+exp(-x0)", 1, 0, 1e30, .tolerance = 1e-3}, TREADLE_UNRESOLVED, "double precision");
  check_refused((qmc_case){"1+1e-9/x1", 3, 0, 1, .tolerance = 1e-3}, TREADLE_UNRESOLVED, "may diverge");
  check_refused((qmc_case){"1+1e-9/{+(X-C)^2}^3", 6, 0, 1, .tolerance = 1e-3}, TREADLE_UNRESOLVED, "may diverge");
  check_refused((qmc_case){"abs(x0-x1)^-0.8", 2, 0, 1, 0.5, .most_evaluations = FEW}, TREADLE_EVALUATION_LIMIT,
                "a few samples carry the sum");
}

static void zero_needs_a_reason(void) {
  treadle_integral_report report = run_qmc_case(context, (qmc_case){"x0>2", 2, 0, 1, .tolerance = 1e-6});
  CHECK(report.verdict == TREADLE_CONVERGED && report.value == 0 && report.error == 0);
  report = run_qmc_case(context, (qmc_case){"x0-x1", 2, 0, 1, 1e-6, .most_evaluations = FEW});
  CHECK(report.verdict == TREADLE_CONVERGED && report.error > 0 && fabs(report.value) < 1e-14);
  check_refused((qmc_case){"x0*(1-x0)>0.3", 2, 0, 1, 1e-6, .most_evaluations = FEW}, TREADLE_EVALUATION_LIMIT,
                "every sample is zero");
  check_refused((qmc_case){"1+x0", 2, 0, 1, .tolerance = 1e-17}, TREADLE_ROUNDING, "rounding");
}

static void only_harmless_faults_are_left_out(void) {
  check_refused((qmc_case){"sqrt(x1-1e-4)", 2, 0, 1, .tolerance = 1e-3}, TREADLE_NOT_FINITE, "NaN at x0 = ");
  check_refused((qmc_case){"exp(-x0-x1)*sqrt(900-x0)", 2, 0, INFINITY, .tolerance = 1e-3}, TREADLE_NOT_FINITE, "NaN");
  check_refused((qmc_case){"exp(x0-x1)", 2, 0, INFINITY, .tolerance = 1e-3}, TREADLE_NOT_FINITE, "infinite");
  check_converges((qmc_case){"{*exp(X)/(1+exp(X))^2}", 2, -INFINITY, INFINITY, .tolerance = 1e-6}, 1);
  check_converges((qmc_case){"1/sqrt({*X})", 2, 0, 1, .tolerance = 1e-5}, 4);
}

static void a_limit_leaves_an_estimate(void) {
  const int64_t limits[] = {10000, 140000, 300000, FEW};
  for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
    treadle_integral_report report = run_qmc_case(context, (qmc_case){"{+X^2}<1", 4, 0, 1, 1e-6, limits[i], i});
    CHECK_EQUAL(report.verdict, TREADLE_EVALUATION_LIMIT);
    CHECK_CLOSE(report.value, M_PI * M_PI / 32, fmin(report.error, 0.05));
  }
  CHECK(isnan(run_qmc_case(context, (qmc_case){"x0", 1, 0, 1, 1e-6, .most_evaluations = 100}).value));
}

static void the_seed_decides_the_bits(void) {
  qmc_case given = {"cos({+X})", 5, 0, 1, 1e-5, .seed = 7};
  treadle_integral_report first = run_qmc_case(context, given), again = run_qmc_case(context, given);
  CHECK(first.value == again.value && first.error == again.error && first.evaluations == again.evaluations);
  given.seed++;
  double other = run_qmc_case(context, given).value;
  CHECK(other != first.value);
  CHECK_CLOSE(other, first.value, 2e-5);
}

void check_qmc(treadle_context *given) {
  context = given;
  RUN(smooth_integrands_converge);
  RUN(hidden_mass_is_found);
  RUN(mass_out_of_reach_is_reported);
  RUN(zero_needs_a_reason);
  RUN(only_harmless_faults_are_left_out);
  RUN(a_limit_leaves_an_estimate);
  RUN(the_seed_decides_the_bits);
}

enum { AXES = 3, SHIFTS = 3, BLOCKS = 701, POINTS = BLOCKS * LATTICE_CELLS };

/* NaN over about a twentieth of the box. */
static const char SUMMAND[] = "sqrt(x-0.05)*cos(p*y+z)";

static double summand_at(const double *x) { return sqrt(x[0] - 0.05) * cos(3 * x[1] + x[2]); }

static void check_replicate(const sequence_task *task, const warp *maps, int replicate) {
  const double *samples = task->samples + replicate * POINTS;
  const sample_tally *tally = &task->tallies[replicate];
  long double sum = 0, magnitude = 0;
  int faults = 0;
  for (int i = 0; i < POINTS; i++) {
    double x[AXES], jacobian = 1;
    sequence_point(task, AXES, replicate, i + 1, x);
    for (int v = 0; v < AXES; v++) jacobian *= warp_jacobian(&maps[v], x[v]);
    CHECK_EQUAL(isnan(samples[i]) != 0, x[0] < 0.05);
    faults += x[0] < 0.05;
    if (x[0] < 0.05) continue;
    CHECK_CLOSE(samples[i], summand_at(x) * jacobian, 1e-10);
    CHECK(fabs(samples[i]) <= tally->largest);
    sum += samples[i];
    magnitude += fabs(samples[i]);
  }
  CHECK_CLOSE(tally->sum + tally->lost, (double)sum, 1e-15 * (double)magnitude);
  CHECK_CLOSE(tally->magnitude, (double)magnitude, 1e-12 * (double)magnitude);
  CHECK(faults > 0 && tally->faults == faults && isnan(samples[tally->first_fault_number - 1]));
  CHECK(fabs(samples[tally->largest_number - 1]) == tally->largest);
}

void check_sequence_sums(treadle_context *given, const integration_table *table, int threads) {
  static const char *const VARIABLES[] = {"x", "y", "z"}, *const PARAMETERS[] = {"p"};
  static lattice_axis axes[AXES];
  static double samples[SHIFTS * POINTS];
  const formula_names names = {VARIABLES, AXES, PARAMETERS, 1};
  integrand f = {AXES, 1, (const double[]){3}, .coordinates = calloc(AXES, sizeof(formula *))};
  CHECK(f.coordinates);
  CHECK_OK(given, formula_parse(given, SUMMAND, &names, &f.weighted));
  warp maps[AXES];
  for (int v = 0; v < AXES; v++) {
    CHECK_OK(given, formula_parse(given, VARIABLES[v], &names, &f.coordinates[v]));
    warp_around(&maps[v], -v, 1, &(warp_bell){0.2, 0.3, 1}, 1);
    warp_tabulate(&maps[v], v, &axes[v]);
  }
  CHECK_OK(given, integrand_prepare(given, &f, threads));

  uint64_t shifts[SHIFTS * AXES];
  for (uint64_t i = 0; i < SHIFTS * AXES; i++) shifts[i] = (i + 1) * 0x9e3779b97f4a7c15;
  sample_tally tallies[SHIFTS], again[SHIFTS];
  /* A stretch from the middle of a lattice of 2^44 points. */
  sequence_task task = {axes, shifts, SHIFTS, UINT64_C(12345) << 40, 1 << 20, BLOCKS, tallies, samples};
  CHECK_OK(given, table->sum_sequence(given, threads, &f, &task));
  for (int replicate = 0; replicate < SHIFTS; replicate++) check_replicate(&task, maps, replicate);

  task.tallies = again, task.samples = NULL;
  CHECK_OK(given, table->sum_sequence(given, threads, &f, &task));
  for (int r = 0; r < SHIFTS; r++) CHECK(again[r].sum == tallies[r].sum && again[r].lost == tallies[r].lost);
  integrand_release(&f);
}
