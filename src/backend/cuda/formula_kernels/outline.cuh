/* A formula's outline over a range of its one variable, by the same code as on the CPU. Each operation is a call, which
 * keeps compiling short. */
#pragma once

#include "backend/cuda/formula_kernels/formula.cuh"
#include "formula/enclosures.c"
#include "formula/interval.c"
#include "formula/outline.c"
#include "formula/rules.h"
#include "formula/shape.c"
#include "formula/special_enclosures.c"

struct outline_algebra {
  using number = outline;
  static __forceinline__ outline lift(double value) { return outline_constant(value); }
#define OPERATION(name, ...)                                                                                           \
  static __noinline__ outline name(const outline &a, const outline &b, const outline &c) {                             \
    return outline_of_##name(&a, &b, &c, false);                                                                       \
  }
#include "formula/operations.inc"
};

__noinline__ outline formula_outline(const compiled_formula &f, double lower, double upper) {
  const outline variable = outline_variable(0, lower, upper);
  return f.walk<outline_algebra>(&variable);
}
