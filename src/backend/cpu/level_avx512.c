#define LEVEL_TABLE kernels_avx512
#define LEVEL_NAME "avx512"
#define VECTOR_BYTES 64
#include "backend/cpu/level.inc"
