#define LEVEL_TABLE formula_kernels_avx512
#include "formula/level.inc"
