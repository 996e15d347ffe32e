#define LEVEL_TABLE kernels_avx2
#define LEVEL_NAME "avx2"
#define VECTOR_BYTES 32
#include "backend/cpu/level.inc"
