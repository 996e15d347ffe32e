/* Sweeps with the user's loss on the GPU. */
#include "gpu_fixture.h"
#include "own_sweep_cases.h"

int main(void) {
  backend *gpu = open_gpu_or_skip();
  check_callback_sweeps(gpu, gpu->table->run_sweep);
  check_formula_sweeps(gpu);
  treadle_context_destroy(gpu->context);
  return 0;
}
