/* The first pass of sweep.cu, for a loss that is a formula: its results are the value, the slope and, if CURVED, the
 * curvature. Bound by memory, at 28 to 32 bytes a row, unless the formula has more than a few functions in it.
 * A fit needs only Newton's sweeps or only the bundle method's, so they are compiled apart.
 *
 * Sample defines: CURVED=0
 * Sample defines: CURVED=1 */
#include "backend/cuda/block_sums.cuh"
#include "backend/cuda/formula_kernels/formula.cuh"
#include "backend/sweep_losses.h"

__forceinline__ loss_point formula_loss(const compiled_formula &loss, double score, double y) {
  const double variables[] = {score, y};
  double derivatives[2] = {};
  const double value = loss.walk<plain_algebra>(variables, derivatives);
  return guarded_loss(value, derivatives[0], derivatives[1]);
}

template <sweep_kind KIND, number_type TYPE>
__forceinline__ sweep_sums sweep_rows(const sweep_column *column, int64_t rows) {
  const compiled_formula loss(nullptr);
  sweep_sums sums = {};
  for (int64_t row = thread_number(); row < rows; row += gridDim.x * BLOCK) {
    const double score = sweep_score(KIND, TYPE, column, row), y = sweep_y(column, row), blur = column->blur;
    sums = sums_add(sums, KIND == SWEEP_BLUNT_TANGENT
                              ? sweep_take_blunt(column, row, score, formula_loss(loss, score - blur, y),
                                                 formula_loss(loss, score + blur, y))
                              : sweep_take_loss(KIND, TYPE, column, row, score, formula_loss(loss, score, y)));
  }
  return sums;
}

template <sweep_kind KIND> __forceinline__ sweep_sums sweep_typed(const sweep &job, const sweep_column *column) {
  if (job.vector.step.type == FLOAT64) return sweep_rows<KIND, FLOAT64>(column, job.length);
  return sweep_rows<KIND, FLOAT32>(column, job.length);
}

extern "C" __global__ void __launch_bounds__(BLOCK, SWEEP_RESIDENT_BLOCKS)
    sweep_own_columns(const __grid_constant__ sweep job, sweep_sums *partial) {
  const sweep_column column = sweep_column_of(&job, job.columns.member[blockIdx.y]);
#if CURVED
  const sweep_sums sums =
      job.kind == SWEEP_LOSS ? sweep_typed<SWEEP_LOSS>(job, &column) : sweep_typed<SWEEP_ALONG_LINE>(job, &column);
#else
  const sweep_sums sums = job.kind == SWEEP_TANGENT ? sweep_typed<SWEEP_TANGENT>(job, &column)
                                                    : sweep_typed<SWEEP_BLUNT_TANGENT>(job, &column);
#endif
  if (job.sums) store_block_sums(&partial[blockIdx.y * gridDim.x + blockIdx.x], sums);
}
