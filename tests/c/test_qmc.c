/* Quasi-Monte Carlo on the CPU: the sequence, the cases of every back end, callbacks, and the error's coverage. */
#include "base/context.h"
#include "integrate/qmc/warp.h"
#include "qmc_cases.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static treadle_context *context;

/* The fold lays two points on each of n / 2 equal stretches. */
static void every_axis_is_evenly_covered(void) {
  enum { BLOCKS = 8, POINTS = BLOCKS * LATTICE_CELLS };
  static lattice_axis axis;
  const uint64_t shift = 0x9e3779b97f4a7c15;
  warp map;
  warp_uniform(&map, 0, 1);
  for (int v = 0; v < TREADLE_MOST_DIMENSIONS; v++) {
    warp_tabulate(&map, v, &axis);
    const sequence_task task = {&axis, &shift, 1, .stride = (UINT64_C(1) << LATTICE_CELL_SHIFT) / BLOCKS};
    int counts[POINTS / 2] = {0};
    for (int i = 0; i < POINTS; i++) {
      double x = NAN;
      sequence_point(&task, 1, 0, i + 1, &x);
      uint64_t position = sequence_position(&task, i / LATTICE_CELLS) + ((uint64_t)i << LATTICE_CELL_SHIFT);
      CHECK_CLOSE(x, 1 - fabs(1 - ldexp((double)(shift + position * axis.multiplier), -63)), 1e-15);
      counts[(int)(x * POINTS / 2)]++;
    }
    for (int i = 0; i < POINTS / 2; i++) CHECK_EQUAL(counts[i], 2);
  }
}

/* A lattice sums a wave exactly unless its frequencies times the multipliers add up to a multiple of the size. */
static void no_pair_of_axes_aliases_a_slow_wave(void) {
  enum { SIZE = 1 << 20, SLOW = 16 };
  static lattice_axis axis;
  uint64_t multipliers[TREADLE_MOST_DIMENSIONS];
  warp map;
  warp_uniform(&map, 0, 1);
  for (int v = 0; v < TREADLE_MOST_DIMENSIONS; v++) {
    warp_tabulate(&map, v, &axis);
    multipliers[v] = axis.multiplier;
    for (int w = 0; w < v; w++)
      for (int a = 1; a <= SLOW; a++)
        for (int b = -SLOW / a; b <= SLOW / a; b++)
          CHECK(((uint64_t)a * multipliers[v] + (uint64_t)b * multipliers[w]) % SIZE != 0);
  }
}

static void a_map_is_smooth_and_stays_off_the_faces(void) {
  static lattice_axis axis;
  warp map;
  warp_around(&map, 1, 2, &(warp_bell){1.3, 1e-3, 1}, 1);
  warp_taper(&map, 1);
  warp_tabulate(&map, 0, &axis);
  for (int entry = 0; entry < LATTICE_CELLS; entry++) {
    const lattice_coordinate end = lattice_map(&axis, entry, 1),
                             next = lattice_map(&axis, (entry + 1) % LATTICE_CELLS, 0);
    CHECK(end.place > 1 && end.place < 2);
    CHECK_CLOSE(end.place, next.place, 1e-15);
    CHECK_CLOSE(end.jacobian, next.jacobian, 1e-12 * end.jacobian);
    double rise = lattice_map(&axis, entry, 0.301).place - lattice_map(&axis, entry, 0.299).place;
    double jacobian = lattice_map(&axis, entry, 0.3).jacobian;
    CHECK_CLOSE(fabs(rise) / 0.002 * WARP_CELLS, jacobian, 1e-3 * jacobian);
  }
}

static void sums_match_single_points(void) {
  const char *const levels[] = {"plain", "avx2", "avx512"};
  for (int i = 0; i < 3; i++) {
    CHECK(setenv("TREADLE_VECTOR_LEVEL", levels[i], 1) == 0);
    check_sequence_sums(context, &cpu_integration, i + 1);
  }
}

typedef struct {
  pthread_t caller;
  double scale;
  int calls_left;
} callback_state;

static bool scaled_product(void *user, const double *const *x, const double *parameters, int64_t count,
                           double *values) {
  (void)parameters;
  callback_state *state = user;
  CHECK(pthread_equal(state->caller, pthread_self()));
  for (int64_t i = 0; i < count; i++) values[i] = state->scale * x[0][i] * x[1][i];
  return state->calls_left-- != 0;
}

static void a_callback_runs_on_the_callers_thread(void) {
  const treadle_range ranges[] = {{"x", 0, 1, NULL, NULL}, {"y", 0, 2, NULL, NULL}};
  callback_state state = {pthread_self(), 1, -1};
  const treadle_integral integral = {sizeof integral, NULL, scaled_product, &state, ranges, .dimensions = 2};
  const treadle_integrate_options options = {sizeof options, TREADLE_RULE_QMC, 0, 1e-6, .most_evaluations = 1 << 22};
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  CHECK_OK(context, treadle_integrate(context, &integral, NULL, &options, &report));
  CHECK_EQUAL(report.verdict, TREADLE_CONVERGED);
  CHECK_CLOSE(report.value, 1, report.error);

  state.scale = 0;
  CHECK_OK(context, treadle_integrate(context, &integral, NULL, &options, &report));
  CHECK(report.verdict != TREADLE_CONVERGED && isinf(report.error));
  state.calls_left = 100;
  CHECK_STATUS(context, treadle_integrate(context, &integral, NULL, &options, &report), TREADLE_CANCELLED);
  CHECK_EQUAL(state.calls_left, -1);
}

enum { FAMILIES = 6, FACTOR_BYTES = 96 };

/* A factor with a feature at c whose sharpness is a, and its integral over (0, 1). */
static double draw_factor(int family, int axis, double c, double a, char *text) {
  static const char *const FORMS[FAMILIES] = {
      "*(1.5+cos(%2$.17g*(x%1$d-%3$.17g)))", "*exp(-(%2$.17g*(x%1$d-%3$.17g))^2)",
      "/(1+(%2$.17g*(x%1$d-%3$.17g))^2)",    "*exp(-%2$.17g*abs(x%1$d-%3$.17g))",
      "*(1+%2$.17g*(x%1$d<%3$.17g))",        "*(2+tanh(%2$.17g*1e7*(x%1$d-%3$.17g)))"};
  snprintf(text, FACTOR_BYTES, FORMS[family], axis, a, c);
  double left = a * c, right = a * (1 - c);
  const double integrals[FAMILIES] = {1.5 + (sin(left) + sin(right)) / a,
                                      (erf(left) + erf(right)) / (M_2_SQRTPI * a),
                                      (atan(left) + atan(right)) / a,
                                      -(expm1(-left) + expm1(-right)) / a,
                                      1 + left,
                                      3 - 2 * c};
  return integrals[family];
}

/* TREADLE_QMC_TRIALS asks for a longer calibration. */
static void errors_cover_random_integrals(void) {
  const char *asked = getenv("TREADLE_QMC_TRIALS");
  const long trials = asked ? strtol(asked, NULL, 10) : 36;
  unsigned short random[3] = {1, 2, 3};
  long converged = 0;
  double worst = 0;
  for (long trial = 0; trial < trials; trial++) {
    char text[10 * FACTOR_BYTES] = "1";
    int dimensions = 1 + (int)(10 * pow(erand48(random), 2));
    double exact = 1, tolerance = pow(10, -2 - 4 * erand48(random));
    for (int v = 0; v < dimensions; v++) {
      double place = erand48(random), sharpness = pow(1e4, erand48(random) / dimensions);
      exact *= draw_factor((int)(trial % FAMILIES), v, place, sharpness, text + strlen(text));
    }
    const qmc_case given = {text, dimensions, 0, 1, tolerance, 1 << 21, (uint64_t)trial};
    treadle_integral_report report = run_qmc_case(context, given);
    if (!(fabs(report.value - exact) <= report.error)) check_fail(__FILE__, __LINE__, "trial %ld: %s", trial, text);
    if (report.verdict == TREADLE_CONVERGED) CHECK_CLOSE(report.value, exact, tolerance * exact);
    converged += report.verdict == TREADLE_CONVERGED;
    worst = fmax(worst, fabs(report.value - exact) / report.error);
  }
  printf("  %ld of %ld converged; the worst error was %.2f of its estimate\n", converged, trials, worst);
  CHECK(converged > trials / 2);
}

int main(void) {
  CHECK_OK(context, treadle_context_create(&context));
  context->device = DEVICE_CPU;
  RUN(every_axis_is_evenly_covered);
  RUN(no_pair_of_axes_aliases_a_slow_wave);
  RUN(a_map_is_smooth_and_stays_off_the_faces);
  RUN(sums_match_single_points);
  check_qmc(context);
  RUN(a_callback_runs_on_the_callers_thread);
  RUN(errors_cover_random_integrals);
  treadle_context_destroy(context);
  return 0;
}
