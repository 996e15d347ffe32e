/* Sums over a grid: one launch and one wait for each slice, and no copies. formula_kernels/grid.cuh has the kernel. */
#include "backend/grid.h"
#include "backend/cuda/program.h"
#include "formula/graph.h"

enum {
  BLOCK_THREADS = 384, /* few blocks for the host to add up; two of them leave 80 registers, which eight exp() need */
  MOST_BLOCKS = MAILBOX_BYTES / sizeof(grid_sums),
  FEW_RUNS = 8,      /* what most rules have: long arguments slow a launch */
  SHORT_FORMULA = 32 /* nodes; a longer one hides the cost of its loop, and would overflow the cache if unrolled */
};

/* A float's multiply-adds in each cycle of a multiprocessor, and the doubles' that are surely worth a core. */
enum { FLOAT_LANES = 128, LANES_FOR_A_CORE = 16 };

static bool is_polynomial(const formula *f) {
  for (const node *n = f->nodes; n < f->nodes + f->node_count; n++) {
    bool is_ring_operation = n->kind <= OPERATION_CUBE && n->kind != OPERATION_DIVIDE;
    if (n->varies && n->kind != LEAF_VARIABLE && !is_ring_operation) return false;
  }
  return true;
}

/* In several dimensions a long batch could span an axis, and its terms cancel out of the mass. */
static int batch_points(const integrand *f) {
  if (f->weighted->node_count > SHORT_FORMULA) return 1;
  return f->dimensions == 1 && is_polynomial(f->weighted) ? LONGEST_CHAIN : 8;
}

static treadle_status find_kernel(gpu_link *gpu, const integrand *f, const axis_rule *rule, gpu_kernel *kernel) {
  const kernel_source source = {.file = "grid.cuh",
                                .f = f->weighted,
                                .defines = {{"BLOCK_THREADS", BLOCK_THREADS},
                                            {"DIMENSIONS", f->dimensions},
                                            {"PARAMETERS", (int)greatest(1, f->parameter_count)},
                                            {"RUNS", rule->run_count <= FEW_RUNS ? FEW_RUNS : MOST_RUNS},
                                            {"BATCH", batch_points(f)}}};
  return gpu_find_kernel(gpu, &source, "sum_grid", BLOCK_THREADS, kernel);
}

static double points_in_a_slice(const gpu_link *gpu, const grid_task *task) {
  double lanes = (double)gpu->multiprocessors * FLOAT_LANES / (double)greatest(1, gpu->double_slowdown);
  return SLICE_SECONDS * (lanes / LANES_FOR_A_CORE) / task->point_seconds;
}

/* As long as may be, while every thread gets the same number of them. */
static int64_t strip_points(double thread_points, int batch) {
  double longest = fmin(LONGEST_STRIP, LONGEST_CHAIN * batch);
  int64_t points = (int64_t)ceil(thread_points / ceil(thread_points / longest));
  return points < batch ? points : round_up(points, batch);
}

static treadle_status sum_slice(gpu_link *gpu, const gpu_kernel *kernel, const integrand *f, const grid_layout *layout,
                                int64_t first, int64_t last, grid_sums *total) {
  static const double NO_PARAMETER = 0;
  const double *parameters = f->parameter_count ? f->parameters : &NO_PARAMETER;
  const grid_sums *block_sums = gpu->mailbox;
  int64_t blocks = least(kernel->resident_blocks, divide_up(last - first, BLOCK_THREADS));
  int64_t block_strips = divide_up(last - first, blocks);
  const void *arguments[] = {&layout->shape, layout->axes, layout->runs,  parameters,
                             &first,         &last,        &block_strips, &block_sums};
  TRY(gpu_launch(gpu, kernel, blocks, arguments));
  CUDA_TRY(gpu, cudaStreamSynchronize(gpu->stream));
  for (int64_t block = 0; block < blocks; block++) grid_merge(total, &block_sums[block]);
  return TREADLE_OK;
}

treadle_status gpu_sum_grid(treadle_context *context, int threads, const integrand *f, grid_task *task) {
  (void)threads;
  gpu_link *gpu = context->gpu;
  gpu_kernel kernel;
  TRY(find_kernel(gpu, f, task->rule, &kernel));
  kernel.resident_blocks = (int)least(kernel.resident_blocks, MOST_BLOCKS);

  const int64_t resident_threads = (int64_t)kernel.resident_blocks * BLOCK_THREADS;
  const double thread_budget = points_in_a_slice(gpu, task) / (double)resident_threads;
  const double thread_points = fmin(thread_budget, grid_points(task, f->dimensions) / (double)resident_threads);
  grid_layout layout;
  grid_plan(task, f->dimensions, strip_points(thread_points, batch_points(f)), &layout);

  const int64_t slice = resident_threads * (int64_t)ceil(thread_budget / layout.shape.strip_points);
  for (int64_t first = 0; first < layout.shape.strips; first += slice) {
    int64_t last = least(layout.shape.strips, first + slice);
    TRY(sum_slice(gpu, &kernel, f, &layout, first, last, &task->sums));
    TRY(grid_report(context, task, &layout, last));
  }
  return TREADLE_OK;
}
