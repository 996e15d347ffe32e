/* Decision values for prediction. A thread takes one row and one column of the model, and sums in the row's order
 * without fused multiply-adds, to get the CPU's bits. Copying the rows to the card takes far longer than this. */
#include "backend/cuda/kernel.cuh"

static __global__ void score(device_model model, device_rows rows, const double *value, double *scores) {
  int64_t row = thread_number() / model.columns;
  if (row >= rows.rows) return;
  const double *weights = model.weights + thread_number() % model.columns;
  double sum = 0;
  for (int64_t k = rows.start[row]; k < rows.start[row + 1]; k++)
    if (rows.column[k] < model.features)
      sum = __dadd_rn(sum, __dmul_rn(weights[int64_t{rows.column[k]} * model.columns], value ? value[k] : 1));
  if (model.bias >= 0) sum = __dadd_rn(sum, __dmul_rn(weights[model.features * model.columns], model.bias));
  scores[thread_number()] = sum;
}

cudaError_t launch_score(cudaStream_t stream, device_model model, device_rows rows, const double *value,
                         double *scores) {
  return launch(score, rows.rows * model.columns, stream, model, rows, value, scores);
}
