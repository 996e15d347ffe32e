/* A formula's values at points in the card's memory. A short formula is bound by memory, at 8 bytes a point for each
 * variable and for the value. A thread takes a point; variable v of point i is at variables[v * count + i].
 *
 * Sample defines: VARIABLES=2 */
#include "backend/cuda/formula_kernels/formula.cuh"

extern "C" __global__ void evaluate(const double *variables, const double *parameters, int64_t count, double *values) {
  int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  double at[VARIABLES];
  for (int v = 0; v < VARIABLES; v++) at[v] = variables[v * count + i];
  values[i] = formula_value(compiled_formula(parameters), at);
}
