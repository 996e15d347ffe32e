/* Formulas on the GPU, against the plain evaluator that judges the CPU's. */
#include "backend/cuda/program.h"
#include "formulas.h"
#include "gpu_fixture.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

enum { POINTS = 4000, BLOCK_THREADS = 256 };

static gpu_link *gpu;

static gpu_kernel find_kernel(const char *text) {
  test_formula f = open_formula(text, 0);
  kernel_source source = {"values.cuh", f.parsed, {{"VARIABLES", 2}}, false};
  gpu_kernel kernel;
  CHECK_OK(gpu->base.context, gpu_find_kernel(gpu, &source, "evaluate", BLOCK_THREADS, &kernel));
  close_formula(f);
  return kernel;
}

/* `points` holds each x, and then each y. */
static void evaluate(const char *text, const double *points, double p, int64_t count, double *values) {
  treadle_context *context = gpu->base.context;
  const int64_t bytes = count * (int64_t)sizeof(double);
  double *variables = NULL, *parameters = NULL, *results = NULL;
  gpu_kernel kernel = find_kernel(text);
  CHECK_OK(context, SCRATCH_TAKE(gpu, 0, variables, 2 * count));
  CHECK_OK(context, SCRATCH_TAKE(gpu, 1, parameters, 1));
  CHECK_OK(context, SCRATCH_TAKE(gpu, 2, results, count));
  CHECK_OK(context, gpu_upload(gpu, variables, points, 2 * bytes));
  CHECK_OK(context, gpu_upload(gpu, parameters, &p, sizeof p));
  CHECK(cudaMemsetAsync(results, 0x55, (size_t)bytes, gpu->stream) == cudaSuccess);
  const void *arguments[] = {&variables, &parameters, &count, &results};
  CHECK_OK(context, gpu_launch(gpu, &kernel, divide_up(count, BLOCK_THREADS), arguments));
  CHECK_OK(context, gpu_download(gpu, values, results, bytes));
}

/* Near their zeros, CUDA promises only an absolute error of the Bessel functions and lgamma. */
static double allowed_error(const char *text, double expected) {
  if (strpbrk(text, "j") || strstr(text, "y0") || strstr(text, "y1") || strstr(text, "bessely"))
    return 5e-12 * fmax(fabs(expected), 1);
  return 32 * DBL_EPSILON * fmax(fabs(expected), strstr(text, "lgamma") ? 1 : DBL_MIN);
}

/* Shows the first few faults and goes on, so that one run lists every operation that has any. */
static int count_faults(const sample_formula *sample, uint64_t *state, bool exact) {
  double points[2 * POINTS], values[POINTS], p = awkward_number(state);
  for (int i = 0; i < 2 * POINTS; i++) points[i] = random_below(state, 30) ? awkward_number(state) : NAN;
  evaluate(sample->text, points, p, POINTS, values);
  int faults = 0;
  for (int i = 0; i < POINTS; i++) {
    double x = points[i], y = points[POINTS + i], expected = reference_value(sample, (double[]){x, y, p});
    if (same_value(values[i], expected)) continue;
    double value = isinf(values[i]) ? copysign(DBL_MAX, values[i]) : values[i]; /* which is one unit away */
    if (!exact && isfinite(expected) && fabs(value - expected) <= allowed_error(sample->text, expected)) continue;
    if (faults++ < 3)
      printf("%s at %.17g, %.17g, %g is %.17g, not %.17g\n", sample->text, x, y, p, values[i], expected);
  }
  return faults;
}

static void each_form_matches(void) {
  uint64_t state = 1;
  int faults = 0;
  for (int form = 0; form < FORM_COUNT; form++) {
    sample_formula sample = single_form(form);
    faults += count_faults(&sample, &state, form < EXACT_FORMS);
  }
  CHECK_EQUAL(faults, 0);
}

static void exact_formulas_match_to_the_bit(void) {
  uint64_t state = 2;
  for (int round = 0; round < 20; round++) {
    sample_formula sample = random_formula(&state, EXACT_FORMS);
    CHECK_EQUAL(count_faults(&sample, &state, true), 0);
  }
}

static void waves_stay_within_one(void) {
  uint64_t state = 3;
  double points[2 * POINTS], values[POINTS];
  for (int i = 0; i < 2 * POINTS; i++) points[i] = random_double(&state, -35, -20);
  evaluate("t = 2 + 1e7*y; max(max(abs(cos(x)), abs(sin(x+pi/2))), max(abs(tanh(9*t)), abs(erf(3*t))))", points, 0,
           POINTS, values);
  for (int i = 0; i < POINTS; i++) CHECK(values[i] <= 1);
}

static void programs_and_memory_are_reused(void) {
  double value = 0;
  const void *first = find_kernel("x*sqrt(p)+y").function;
  int64_t held = gpu->held_bytes;
  for (int p = 1; p < 5; p++) {
    evaluate("x*sqrt(p)+y", (double[]){3, 0.5}, p * p, 1, &value);
    CHECK_CLOSE(value, 3 * p + 0.5, 0);
  }
  CHECK(find_kernel("x * sqrt(p) + y").function == first);
  CHECK_EQUAL(gpu->held_bytes, held);
}

static void an_unloaded_program_comes_back(void) {
  for (int round = 0; round < 2 * (MOST_PROGRAMS + 1); round++) {
    char text[32];
    double value = 0;
    snprintf(text, sizeof text, "x+%d", round % (MOST_PROGRAMS + 1));
    evaluate(text, (double[]){0.5, 0}, 0, 1, &value);
    CHECK_CLOSE(value, 0.5 + round % (MOST_PROGRAMS + 1), 0);
  }
}

int main(void) {
  gpu = (gpu_link *)open_gpu_or_skip();
  RUN(exact_formulas_match_to_the_bit);
  RUN(programs_and_memory_are_reused);
  RUN(an_unloaded_program_comes_back);
  RUN(waves_stay_within_one);
  RUN(each_form_matches);
  treadle_context_destroy(gpu->base.context);
  return 0;
}
