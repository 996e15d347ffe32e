#define LEVEL_TABLE formula_kernels_plain
#include "formula/level.inc"
