/* The ranked risks on the GPU. */
#include "gpu_fixture.h"
#include "ranked_cases.h"

int main(void) {
  backend *gpu = open_gpu_or_skip();
  check_ranked(gpu);
  treadle_context_destroy(gpu->context);
  return 0;
}
