#include "base/vector_level.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

vector_level vector_level_best(void) {
#ifdef __x86_64__
  const char *cap = getenv("TREADLE_VECTOR_LEVEL");
  bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && !(cap && strcmp(cap, "plain") == 0);
  bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                __builtin_cpu_supports("avx512dq") && !(cap && strcmp(cap, "avx2") == 0);
  if (avx512) return VECTOR_AVX512;
  if (avx2) return VECTOR_AVX2;
#endif
  return VECTOR_PLAIN;
}
