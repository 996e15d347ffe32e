/* A bundle's planes on the GPU. */
#include "gpu_fixture.h"
#include "plane_cases.h"

int main(void) {
  backend *gpu = open_gpu_or_skip();
  check_planes(gpu);
  treadle_context_destroy(gpu->context);
  return 0;
}
