/* The kernels of cupy_block_descent.py. The rows of Z are those of the data, times their labels.
 *
 * A sweep is bound by latency: each block of rows is a chain of dependent loads, then a barrier across the grid. One
 * barrier a block is enough because a block's step is applied while the next block reads through it: the weights in
 * force are weights + length * step. So the weights are kept twice, and the steps three times: one is read, one is
 * summed and one is cleared.
 */
enum { WARP = 32, THREADS = 1024, WARPS = THREADS / WARP, STEP_COPIES = 3 };

/* The dual along a step is slope * length - curvature * length^2 / 2. */
struct parabola {
  double slope, curvature;
};

__device__ static float sum_over_warp(float value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

/* Adds two numbers from each thread to two totals, with one atomic each for the whole thread block. */
__device__ static void add_pair(float first, float second, double *first_total, double *second_total) {
  __shared__ float parts[2][WARPS];
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  first = sum_over_warp(first);
  second = sum_over_warp(second);
  if (lane == 0) parts[0][warp] = first, parts[1][warp] = second;
  __syncthreads();
  if (warp >= 2) return;
  const float sum = sum_over_warp(lane < WARPS ? parts[warp][lane] : 0);
  if (lane == 0 && sum != 0) atomicAdd(warp == 0 ? first_total : second_total, (double)sum);
}

/* The grid has one thread block a multiprocessor, so all are resident. */
__device__ static void wait_for_grid(unsigned *arrivals, unsigned round) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1U);
    while (*(volatile unsigned *)arrivals < round * gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
}

/* Visits active[(place * stride) % count] for each place, in blocks. Steps, parabolas and arrivals start at 0. */
extern "C" __global__ void __launch_bounds__(THREADS)
    sweep(const int *__restrict__ start, const int *__restrict__ index, const float *__restrict__ value,
          const float *__restrict__ squared_norms, const long long *__restrict__ active, int count, int stride,
          int block_rows, int columns, float *alpha, float *weight_copies, float *step_copies, parabola *parabolas,
          unsigned *arrivals, int *moved_rows, float *moves) {
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP * gridDim.x + blockIdx.x, warps = WARPS * gridDim.x;
  const int thread = (WARPS - 1 - threadIdx.x / WARP) * WARP * gridDim.x + blockIdx.x * WARP + lane; /* idle first */
  const int threads = THREADS * gridDim.x, blocks = (count + block_rows - 1) / block_rows;

  for (int block = 0; block <= blocks; block++) { /* the last is empty, and only applies a step */
    const int summed = block % STEP_COPIES, cleared = (block + 1) % STEP_COPIES, read = (block + 2) % STEP_COPIES;
    const float *weights = weight_copies + block % 2 * columns, *step = step_copies + read * columns;
    const parabola last = parabolas[read];
    const float length = last.slope < last.curvature ? (float)last.slope / (float)last.curvature : 1;
    const int first = block * block_rows, end = min(first + block_rows, count);

    float slope = 0, curvature = 0;
    for (int place = first + warp; place < end; place += warps) {
      const int row = (int)active[(long long)place * stride % count], row_start = start[row], row_end = start[row + 1];
      const float old = alpha[row], squared_norm = squared_norms[row];
      float margin = 0;
#pragma unroll 4
      for (int entry = row_start + lane; entry < row_end; entry += WARP)
        margin += value[entry] * (weights[index[entry]] + length * step[index[entry]]);
      const float shortfall = 1 - sum_over_warp(margin);
      const float move = fminf(fmaxf(old + shortfall / squared_norm, 0), 1) - old;
      if (lane == 0) moved_rows[place] = row, moves[place] = move, slope += move * shortfall;
      if (move == 0) continue;
#pragma unroll 4
      for (int entry = row_start + lane; entry < row_end; entry += WARP) {
        const float part = move * value[entry], before = atomicAdd(&step_copies[summed * columns + index[entry]], part);
        curvature += part * (2 * before + part); /* these telescope to the step's squared norm */
      }
    }

    float *next_weights = weight_copies + (block == blocks ? 0 : (block + 1) % 2 * columns);
    for (int column = thread; column < columns; column += threads) {
      next_weights[column] = weights[column] + length * step[column];
      step_copies[cleared * columns + column] = 0;
    }
    for (int place = max(first - block_rows, 0) + thread; place < min(first, count); place += threads)
      alpha[moved_rows[place]] += length * moves[place];
    if (thread == 0) parabolas[cleared] = parabola{0, 0};
    add_pair(slope, curvature, &parabolas[summed].slope, &parabolas[summed].curvature);
    wait_for_grid(arrivals, block + 1);
  }
}

/* Adds the objective and the dual to totals[0] and totals[1]. A row stays active if its own part of the gap is above
 * `negligible`, or its margin within `band` of 1. */
extern "C" __global__ void __launch_bounds__(THREADS)
    survey(const int *__restrict__ start, const int *__restrict__ index, const float *__restrict__ value, int rows,
           int columns, const float *__restrict__ alpha, const float *__restrict__ weights, float negligible,
           float band, bool *is_active, double *totals) {
  const int thread = blockIdx.x * THREADS + threadIdx.x, threads = THREADS * gridDim.x, lane = thread % WARP;
  float objective = 0, dual = 0;
  for (int row = thread / WARP; row < rows; row += threads / WARP) {
    float margin = 0;
#pragma unroll 4
    for (int entry = start[row] + lane; entry < start[row + 1]; entry += WARP)
      margin += value[entry] * weights[index[entry]];
    const float shortfall = 1 - sum_over_warp(margin), loss = fmaxf(shortfall, 0);
    if (lane != 0) continue;
    objective += loss;
    dual += alpha[row];
    is_active[row] = loss - alpha[row] * shortfall > negligible || fabsf(shortfall) < band;
  }
  for (int column = thread; column < columns; column += threads) {
    objective += weights[column] * weights[column] / 2;
    dual -= weights[column] * weights[column] / 2;
  }
  add_pair(objective, dual, &totals[0], &totals[1]);
}
