/* Quasi-Monte Carlo on the GPU. */
#include "base/context.h"
#include "gpu_fixture.h"
#include "qmc_cases.h"

static treadle_context *context;

static void sums_match_single_points(void) {
  const integration_table *table = NULL;
  CHECK_OK(context, gpu_open_integration(context, &table));
  check_sequence_sums(context, table, 1);
}

/* It stops at a limit before any map is learned, so that both take the same points. */
static void back_ends_agree_to_rounding(void) {
  const qmc_case given = {"cos({+X*C})", 20, 0, 1, 1e-12, .most_evaluations = 1 << 17};
  context->device = DEVICE_CPU;
  treadle_integral_report cpu = run_qmc_case(context, given);
  context->device = DEVICE_GPU;
  treadle_integral_report gpu = run_qmc_case(context, given);
  CHECK_CONTAINS(cpu.device, "cpu");
  CHECK_CONTAINS(gpu.device, "gpu");
  CHECK_CLOSE(gpu.value, cpu.value, 1e-14);
}

static void counts_pass_32_bits(void) {
  treadle_integral_report report = run_qmc_case(context, (qmc_case){"{+X^2}<1", 3, 0, 1, 1e-12, INT64_C(1) << 34, 1});
  CHECK_EQUAL(report.verdict, TREADLE_EVALUATION_LIMIT);
  CHECK(report.evaluations > INT64_C(1) << 32 && report.error < 1e-5);
  CHECK_CLOSE(report.value, M_PI / 6, report.error);
}

int main(void) {
  context = open_gpu_or_skip()->context;
  context->device = DEVICE_GPU;
  RUN(sums_match_single_points);
  RUN(back_ends_agree_to_rounding);
  check_qmc(context);
  RUN(counts_pass_32_bits);
  treadle_context_destroy(context);
  return 0;
}
