/* The fixed rules on the GPU. */
#include "base/context.h"
#include "fixed_cases.h"
#include "gpu_fixture.h"

#include <stdlib.h>

static treadle_context *context;

static void cases_pass(void) { check_fixed_rules(context, "gpu", 1 << 28); }

static void counts_pass_32_bits_over_many_launches(void) {
  treadle_integral_report report;
  const fixed_case given = {"x^2", TREADLE_RULE_TRAPEZOID, (1LL << 37) + 2, {{0, 1}}};
  CHECK_OK(context, try_fixed_case(context, &given, &report));
  CHECK_CLOSE(report.value, 1.0 / 3, 1e-15);
  CHECK_EQUAL(report.evaluations, given.n + 1);
}

static void without_a_compiler_only_auto_goes_on(void) {
  treadle_integral_report report;
  const fixed_case given = {"gamma(x)", TREADLE_RULE_TRAPEZOID, 1 << 24, {{1, 2}}};
  CHECK(setenv("TREADLE_CACHE_DIR", "", 1) == 0 && setenv("TREADLE_NVRTC", "./absent.so", 1) == 0);
  CHECK_STATUS(context, try_fixed_case(context, &given, &report), TREADLE_ERROR_DEVICE);
  CHECK_CONTAINS(treadle_context_message(context), "cannot compile formulas");
  context->device = DEVICE_AUTO, context->threads = 1;
  CHECK_OK(context, try_fixed_case(context, &given, &report));
  CHECK_CONTAINS(report.device, "cpu");
  CHECK_CLOSE(report.value, 0.92274595068063, 1e-12);
}

int main(void) {
  context = open_gpu_or_skip()->context;
  context->device = DEVICE_GPU;
  RUN(cases_pass);
  RUN(counts_pass_32_bits_over_many_launches);
  RUN(without_a_compiler_only_auto_goes_on);
  treadle_context_destroy(context);
  return 0;
}
