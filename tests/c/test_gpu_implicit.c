/* Steady solutions and implicit steps on the GPU. */
#include "gpu_fixture.h"
#include "implicit_cases.h"

int main(void) {
  treadle_context_destroy(open_gpu_or_skip()->context);
  check_steady_solutions(true);
  check_implicit_steps(true);
  return 0;
}
