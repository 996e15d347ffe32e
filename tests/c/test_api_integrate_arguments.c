/* What the integration API refuses, and the smaller structs of programs built against older headers. */
#include "files.h"
#include "treadle/integrate.h"

#include <math.h>

static treadle_context *context;

typedef struct {
  treadle_range ranges[TREADLE_MOST_DIMENSIONS];
  treadle_integral integral;
  treadle_integrate_options options;
  const double *parameters;
  treadle_integral_report report;
} request;

static request given;

/* The integral of x^2 from 0 to 3. */
static void reset(void) {
  given = (request){{{"x", 0, 3, NULL, NULL}, {"y", 0, 1, NULL, NULL}},
                    TREADLE_INTEGRAL_INIT,
                    TREADLE_INTEGRATE_OPTIONS_INIT,
                    NULL,
                    TREADLE_INTEGRAL_REPORT_INIT};
  given.integral.formula = "x^2";
  given.integral.ranges = given.ranges;
  given.integral.dimensions = 1;
}

static treadle_status integrate(void) {
  return treadle_integrate(context, &given.integral, given.parameters, &given.options, &given.report);
}

static treadle_status sweep(int64_t count, treadle_sweep_row *rows) {
  return treadle_integrate_sweep(context, &given.integral, given.parameters, count, &given.options, rows,
                                 &given.report);
}

/* Both entry points must refuse the request, which is then reset. */
static void check_refused(treadle_status status, const char *words) {
  treadle_sweep_row row;
  CHECK_STATUS(context, integrate(), status);
  CHECK_CONTAINS(treadle_context_message(context), words);
  CHECK_STATUS(context, sweep(1, &row), status);
  CHECK_CONTAINS(treadle_context_message(context), words);
  reset();
}

#define CHECK_REFUSED(change, words) ((change), check_refused(TREADLE_ERROR_ARGUMENT, words))
#define CHECK_UNREADABLE(change, words) ((change), check_refused(TREADLE_ERROR_INPUT, words))

static bool one(void *user, const double *const *variables, const double *parameters, int64_t count, double *values) {
  (void)user, (void)variables, (void)parameters;
  for (int64_t i = 0; i < count; i++) values[i] = 1;
  return true;
}

static void use_callback(void) { given.integral.formula = NULL, given.integral.callback = one; }

static void faulty_integrals_are_refused(void) {
  static const char *const NAMES[] = {"p", NULL};
  reset();
  CHECK_REFUSED(given.integral.formula = NULL, "formula or as a callback");
  CHECK_REFUSED(given.integral.callback = one, "not as both");
  CHECK_REFUSED(given.integral.dimensions = 0, "1 to 128 ranges");
  CHECK_REFUSED(given.integral.dimensions = TREADLE_MOST_DIMENSIONS + 1, "1 to 128 ranges");
  CHECK_REFUSED(given.integral.ranges = NULL, "1 to 128 ranges");
  CHECK_REFUSED(given.ranges[0].name = NULL, "range 1 has no name");
  CHECK_REFUSED(given.ranges[0].upper = NAN, "upper limit of x is not a number");
  CHECK_REFUSED(given.integral.parameter_count = -1, "count and names");
  CHECK_REFUSED(given.integral.parameter_count = 1, "count and names");
  given.integral.parameter_names = NAMES;
  CHECK_REFUSED(given.integral.parameter_count = 1, "no values");
  given.integral.parameter_names = NAMES;
  CHECK_REFUSED(given.integral.parameter_count = 2, "parameter 2 has no name");
  CHECK_UNREADABLE(given.integral.formula = "x+*2", "column 3");
  CHECK_UNREADABLE(given.ranges[0].lower_formula = "(1", "lower limit of x");
  given.integral.dimensions = 2;
  CHECK_UNREADABLE(given.ranges[0].upper_formula = "y", "ranges come first");
}

static void faulty_options_are_refused(void) {
  reset();
  CHECK_REFUSED(given.options.rule = (treadle_rule)99, "no rule 99");
  CHECK_REFUSED(given.options.relative_tolerance = NAN, "tolerance");
  CHECK_REFUSED(given.options.absolute_tolerance = INFINITY, "tolerance");
  CHECK_REFUSED(given.options.absolute_tolerance = -1, "tolerance");
  CHECK_REFUSED(given.options.most_evaluations = -1, "negative");
  CHECK_REFUSED(given.options.most_seconds = NAN, "negative");
  CHECK_REFUSED(given.options.intervals = -1, "negative");
  static const char *const NAMES[] = {"x", "a", "b", "c", "d", "f", "g", "h", "i", "j", "k"};
  given.integral.dimensions = sizeof NAMES / sizeof *NAMES;
  for (int v = 0; v < given.integral.dimensions; v++) given.ranges[v].name = NAMES[v];
  CHECK_REFUSED(given.options.rule = TREADLE_RULE_ADAPTIVE, "at most 10 dimensions");
  CHECK_STATUS(context, sweep(0, &(treadle_sweep_row){0}), TREADLE_ERROR_ARGUMENT);
  CHECK_STATUS(context, sweep(1, NULL), TREADLE_ERROR_ARGUMENT);
}

static void a_callback_is_refused_the_gpu(void) {
  reset();
  CHECK_OK(context, treadle_context_set_device(context, "gpu"));
  CHECK_REFUSED(use_callback(), "cannot run on the GPU");
  CHECK_OK(context, treadle_context_set_device(context, "cpu"));
}

static void missing_members_take_their_defaults(void) {
  reset();
  given.integral.size = offsetof(treadle_integral, parameter_names), given.integral.parameter_count = -1;
  given.options.size = offsetof(treadle_integrate_options, relative_tolerance), given.options.absolute_tolerance = -1;
  given.options.rule = TREADLE_RULE_MIDPOINT, given.options.intervals = 3;
  CHECK_OK(context, integrate());
  CHECK_CLOSE(given.report.value, 8.75, 1e-14);
}

static void a_small_report_is_filled_to_its_end(void) {
  const treadle_integral_report small = {.size = offsetof(treadle_integral_report, evaluations), .evaluations = -7};
  reset();
  for (int is_sweep = 0; is_sweep <= 1; is_sweep++) {
    given.report = small;
    CHECK_OK(context, is_sweep ? sweep(1, &(treadle_sweep_row){0}) : integrate());
    CHECK_CLOSE(given.report.value, 9, 1e-13);
    CHECK_EQUAL(given.report.size, small.size);
    CHECK_EQUAL(given.report.evaluations, -7);
  }
}

static void a_large_report_keeps_what_the_library_does_not_know(void) {
  struct {
    treadle_integral_report known;
    int64_t newer;
  } report = {.known.size = sizeof report, .newer = -7};
  reset();
  CHECK_OK(context, treadle_integrate(context, &given.integral, NULL, NULL, &report.known));
  CHECK_CONTAINS(report.known.method, "gauss-kronrod");
  CHECK(report.known.bounded);
  CHECK_EQUAL(report.newer, -7);
}

int main(void) {
  context = cpu_context(1);
  RUN(faulty_integrals_are_refused);
  RUN(faulty_options_are_refused);
  RUN(a_callback_is_refused_the_gpu);
  RUN(missing_members_take_their_defaults);
  RUN(a_small_report_is_filled_to_its_end);
  RUN(a_large_report_keeps_what_the_library_does_not_know);
  treadle_context_destroy(context);
  return 0;
}
