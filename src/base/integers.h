/* Small integer arithmetic for sizes, shared by host code and kernels. */
#ifndef TREADLE_BASE_INTEGERS_H
#define TREADLE_BASE_INTEGERS_H

#include <stdint.h>

/* Marks a function in a header that both the C compiler and CUDA's compilers compile. */
#ifdef __CUDACC__
#define PORTABLE static __host__ __device__ __forceinline__
#else
#define PORTABLE static inline __attribute__((always_inline))
#endif

PORTABLE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
PORTABLE int64_t greatest(int64_t a, int64_t b) { return a > b ? a : b; }
PORTABLE int64_t divide_up(int64_t count, int64_t size) { return (count + size - 1) / size; }
PORTABLE int64_t round_up(int64_t count, int64_t multiple) { return divide_up(count, multiple) * multiple; }

/* Where share `part` of `parts` nearly equal shares of `count` items begins. */
PORTABLE int64_t share_start(int64_t count, int64_t part, int64_t parts) {
  return count / parts * part + least(part, count % parts);
}

#endif
