/* A bundle's planes on the CPU. */
#include "cpu_fixture.h"
#include "plane_cases.h"

int main(void) {
  run_on_cpu(check_planes);
  return 0;
}
