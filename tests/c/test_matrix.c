/* The caller's matrix on the CPU, at every vector level that this processor has and on several thread counts. */
#include "cpu_fixture.h"
#include "matrix_cases.h"

static void check_matrices(backend *cpu) {
  check_small_matrices(cpu);
  check_large_matrices(cpu, 1);
}

static void plain_level(void) { run_on_cpu_level("plain", 1, check_small_matrices); }
static void avx2_level(void) { run_on_cpu_level("avx2", 3, check_matrices); }
static void best_level(void) { run_on_cpu_level("avx512", 2, check_matrices); }

int main(void) {
  RUN(plain_level);
  RUN(avx2_level);
  RUN(best_level);
  return 0;
}
