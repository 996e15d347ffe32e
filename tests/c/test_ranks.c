/* Ranks that share a fit, on the CPU. */
#include "check.h"
#include "rank_cases.h"

static void shared_fits_match_one_context(void) { check_shared_fits("cpu"); }
static void shared_validations_match_one_context(void) { check_shared_validations("cpu"); }

int main(void) {
  RUN(shared_fits_match_one_context);
  RUN(shared_validations_match_one_context);
  RUN(failures_end_every_rank);
  return 0;
}
