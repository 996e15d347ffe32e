/* Ranks that share a fit, the first on the GPU and the others on the CPU. */
#include "gpu_fixture.h"
#include "rank_cases.h"

static void shared_fits_match_one_context(void) { check_shared_fits("gpu"); }
static void shared_validations_match_one_context(void) { check_shared_validations("gpu"); }

int main(void) {
  treadle_context_destroy(open_gpu_or_skip()->context);
  RUN(shared_fits_match_one_context);
  RUN(shared_validations_match_one_context);
  return 0;
}
