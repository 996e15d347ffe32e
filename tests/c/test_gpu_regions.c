/* The adaptive method's kernels: regions against the CPU's, and the rows of sweeps against exact values. Each formula
 * is a kernel to compile, so one serves several cases through its parameter. */
#include "backend/regions.h"
#include "base/context.h"
#include "formulas.h"
#include "gpu_fixture.h"
#include "integrate/region_rules.h"
#include "integrate/sweep.h"

#include <stdio.h>

enum { REGIONS = 11, MOST_KNOWN_ROWS = 8 }; /* the last block has idle warps */

static const double TOLERANCE = 1e-10;

static treadle_context *context;
static job work;

static void open_problem(const char *text, const treadle_range *ranges, int dimensions, problem *parsed) {
  const treadle_integral integral = {sizeof integral, text, NULL, NULL, ranges, dimensions, USUAL_NAMES.parameters, 1};
  CHECK_OK(context, problem_parse(context, &integral, parsed));
  CHECK_OK(context, region_rule_create(context, dimensions, false, &parsed->rule));
}

/* The points have the same values on both back ends, but are summed in another order. */
static void check_agree(const region_rule *rule, const assessment *gpu, const assessment *cpu) {
  double rounding = 1e-12 * rule->amplitude * cpu->mass;
  CHECK_EQUAL(gpu->bad_point, cpu->bad_point);
  CHECK_EQUAL(gpu->is_sampled, cpu->is_sampled);
  CHECK_EQUAL(gpu->is_at_pole, cpu->is_at_pole);
  CHECK_CLOSE(gpu->mass, cpu->mass, rounding);
  CHECK_CLOSE(gpu->value, cpu->value, rounding);
  CHECK_CLOSE(gpu->error, cpu->error, rounding / SEEN_AT_POLE);
  CHECK_CLOSE(gpu->spread, cpu->spread, 1e-12 * cpu->spread);
  if (cpu->error <= rounding && !cpu->is_sampled) return; /* rounding may then decide these two */
  CHECK_EQUAL(gpu->is_noisy, cpu->is_noisy);
  CHECK_EQUAL(gpu->axis, cpu->axis);
}

/* Along the diagonal, with region i centred on x = i / 8. Each axis is longer than the last, so that none tie. */
static void place_regions(int dimensions, double *boxes) {
  for (int i = 0; i < REGIONS; i++, boxes += 2 * (int64_t)dimensions)
    for (int axis = 0; axis < dimensions; axis++) {
      boxes[axis] = (i - 0.5) / 8;
      boxes[dimensions + axis] = (i + 0.5 + 0.1 * axis) / 8;
    }
}

/* The formula must be undefined in a part of the first region alone, and use only exactly rounded operations. */
static void check_regions(const char *text, int dimensions) {
  static const char *const NAMES[] = {"x", "y", "z", "s", "t", "u", "v", "w"};
  treadle_range ranges[COUNT(NAMES)];
  for (int v = 0; v < COUNT(NAMES); v++) ranges[v] = (treadle_range){NAMES[v], -1, 2, NULL, NULL};
  const double p = 0.7;
  problem parsed;
  extent over;
  domain mapped;
  open_problem(text, ranges, dimensions, &parsed);
  CHECK_OK(context, problem_extent(context, &parsed, &p, &over));
  CHECK_OK(context, problem_domain(context, &parsed, &over, TAILS_KEPT, HORIZON, &mapped));

  double boxes[REGIONS * 2 * MOST_RULE_DIMENSIONS];
  assessment cpu[REGIONS] = {0}, gpu[REGIONS] = {0};
  place_regions(dimensions, boxes);
  CHECK_OK(context, cpu_assess_regions(context, 1, &mapped.f, &(region_task){&parsed.rule, 5, REGIONS, boxes, cpu}));
  CHECK_OK(context,
           work.table->assess_regions(context, 1, &mapped.f, &(region_task){&parsed.rule, 5, REGIONS, boxes, gpu}));
  int sampled = 0;
  for (int i = 0; i < REGIONS; i++) {
    check_agree(&parsed.rule, &gpu[i], &cpu[i]);
    CHECK_EQUAL(gpu[i].bad_point >= 0, i == 0);
    sampled += gpu[i].is_sampled;
  }
  CHECK(dimensions == 1 ? sampled == 0 : sampled > 0 && sampled < REGIONS / 2);
  integrand_release(&mapped.f);
  problem_discard(&parsed);
}

static void regions_agree_with_the_cpu(void) {
  check_regions("sqrt(x+0.01)+(x>p)+1/sqrt(abs(x-0.5))", 1); /* a point falls on the pole */
  check_regions("sqrt(x+0.01)*(1+y)+1/(0.003+(y-1)^2)+900*(x+y<2*p)", 2);
  check_regions("sqrt(x+0.01)*(1+y*z)+s*t/(0.003+(w-1)^2)+900*(x+y+z+s+t+u+v+w<8*p)", 8);
}

/* A row whose exact value is NaN must be left to the host. The last row sets the kind of range that is taken. */
typedef struct {
  double p, exact;
} known_row;

static void check_rows(const char *text, const char *lower, const char *upper, const known_row *known, int count) {
  problem parsed;
  double parameters[MOST_KNOWN_ROWS];
  treadle_sweep_row rows[MOST_KNOWN_ROWS];
  CHECK(count <= MOST_KNOWN_ROWS);
  for (int i = 0; i < count; i++) parameters[i] = known[i].p, rows[i] = (treadle_sweep_row){.evaluations = -1};
  open_problem(text, &(treadle_range){"x", 0, 0, lower, upper}, 1, &parsed);
  CHECK_OK(context, sweep_settle(&work, &(sweep_table){&parsed, parameters, count, rows}));
  for (int i = 0; i < count; i++) {
    char name[128];
    snprintf(name, sizeof name, "%s at p = %g", text, known[i].p);
    bool is_settled = rows[i].evaluations >= 0;
    check_equal(__FILE__, __LINE__, name, is_settled, !isnan(known[i].exact));
    if (!is_settled) continue;
    check_close(__FILE__, __LINE__, name, rows[i].value, known[i].exact, TOLERANCE * fabs(known[i].exact));
    CHECK(rows[i].error <= TOLERANCE * fabs(rows[i].value));
  }
  problem_discard(&parsed);
}

static void peaks_between_the_points_are_found(void) {
  const double with_peak = 1 + sqrt(M_PI);
  const known_row rows[] = {{0.1234, with_peak}, {0.5, with_peak}, {0.9, with_peak}, {0, 1 + sqrt(M_PI) / 2}, {2, 1}};
  check_rows("1+1e4*exp(-1e8*(x-p)^2)", "0", "1", rows, COUNT(rows));
}

static void jumps_are_settled(void) {
  const known_row rows[] = {
      {0.3, M_E - exp(0.3)}, {0.5, M_E - exp(0.5)}, {0.9, M_E - exp(0.9)}, {-1, M_E - 1}, {NAN, NAN}};
  check_rows("exp(x)*(x>p)", "0", "1", rows, COUNT(rows));
}

static void end_powers_are_settled_unless_they_diverge(void) {
  const known_row rows[] = {{-1.5, NAN}, {-1, NAN}, {-0.5, 2}, {-0.2, 1.25}, {0.25, 0.8}, {3, 0.25}};
  check_rows("x^p", "0", "1", rows, COUNT(rows));
}

/* At 1.1, a thousandth of the integral lies beyond the horizon. */
static void tails_are_settled_unless_they_fall_slowly(void) {
  const known_row powers[] = {{0.5, NAN}, {1, NAN}, {1.1, NAN}, {1.5, 2}, {2, 1}, {5, 0.25}};
  check_rows("x^-p", "1", "inf", powers, COUNT(powers));
  const known_row peaks[] = {{0, sqrt(M_PI)}, {-40, sqrt(M_PI)}, {150, sqrt(M_PI)}};
  check_rows("exp(-(x-p)^2)", "-inf", "inf", peaks, COUNT(peaks));
}

/* Each sweep leaves the rows that run the other way from its last, and those that are empty or undefined. */
static void limits_follow_the_parameter(void) {
  const known_row rows[] = {{9, NAN}, {4, NAN}, {-1, NAN}, {0, -16.0 / 3}, {0.25, -5.25}, {1, -14.0 / 3}};
  check_rows("sqrt(x)", "4", "p", rows, COUNT(rows));
  const known_row forward[] = {{0, NAN}, {-3, NAN}, {1, -1 + 2 * M_LN2}, {M_E - 1, 1}};
  check_rows("log(x)", "1", "1+p", forward, COUNT(forward));
}

int main(void) {
  context = open_gpu_or_skip()->context;
  context->device = DEVICE_GPU;
  treadle_integrate_options options = TREADLE_INTEGRATE_OPTIONS_INIT;
  options.relative_tolerance = TOLERANCE;
  work = job_start(context, &options);
  CHECK_OK(context, job_move_to_gpu(&work));
  CHECK(work.on_gpu);
  RUN(regions_agree_with_the_cpu);
  RUN(peaks_between_the_points_are_found);
  RUN(jumps_are_settled);
  RUN(end_powers_are_settled_unless_they_diverge);
  RUN(tails_are_settled_unless_they_fall_slowly);
  RUN(limits_follow_the_parameter);
  treadle_context_destroy(context);
  return 0;
}
