#define LEVEL_TABLE formula_kernels_avx2
#include "formula/level.inc"
