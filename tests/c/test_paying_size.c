/* The size from which `treadle bench` says that the GPU pays. */
#include "../../cli/bench_probes.h"
#include "check.h"

static measure taking(double seconds, double size, double first_seconds) {
  return (measure){true, first_seconds, {.size = size, .job_seconds = seconds}};
}

static void both_devices_take_as_long_at_that_size(void) {
  measure cpu = taking(2, 100, 0.01), card = taking(4, 1000, 0.1);
  CHECK_CLOSE(paying_size(&cpu, &card, 0.3), 25, 1e-12); /* 25 x 0.02 = 0.3 + 0.1 + 25 x 0.004 */
}

static void a_card_that_is_no_faster_never_pays(void) {
  measure cpu = taking(2, 128, 0), equal = taking(4, 256, 0), slower = taking(5, 256, 0);
  CHECK(paying_size(&cpu, &equal, 0.3) == INFINITY);
  CHECK(paying_size(&cpu, &slower, 0.3) == INFINITY);
}

int main(void) {
  RUN(both_devices_take_as_long_at_that_size);
  RUN(a_card_that_is_no_faster_never_pays);
  return 0;
}
