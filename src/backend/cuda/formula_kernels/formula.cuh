/* The formula that a kernel is compiled around; formula/emit.h describes `compiled_formula`.
 *
 * NVRTC compiles the files of this folder at run time. Whatever they include from src/ is embedded in the library with
 * them, and may be plain C: a function is the device's by default, and libc/ stands in for the C library's headers.
 * It is compiled as C++, so it cannot have compound literals.
 *
 * A test compiles each file, once for each line of the form "Sample defines: NAME=VALUE ..." that it holds. */
#pragma once

#include "formula/arithmetic.h"

struct plain_algebra {
  using number = double;
  static __forceinline__ double lift(double value) { return value; }
#define OPERATION(name, spelling, count, value, ...)                                                                   \
  static __forceinline__ double name(double a, double b, double c) { return value; }
#include "formula/operations.inc"
};

#include "emitted_formula"

/* Construct `f` outside the loop over points. The variables stay in registers if they are indexed by constants. */
__forceinline__ double formula_value(const compiled_formula &f, const double *variables) {
  return f.walk<plain_algebra>(variables);
}
