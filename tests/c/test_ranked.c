/* The ranked risks on the CPU. */
#include "cpu_fixture.h"
#include "ranked_cases.h"

int main(void) {
  run_on_cpu(check_ranked);
  return 0;
}
