#define LEVEL_TABLE kernels_plain
#define LEVEL_NAME "plain"
#define VECTOR_BYTES 16
#include "backend/cpu/level.inc"
