/* The host's side of formula_kernels/regions.cuh and rows.cuh. */
#include "backend/regions.h"

#include "backend/cuda/integration.h"
#include "backend/cuda/launch.h"
#include "base/memory.h"
#include "base/threads.h"

#include <omp.h>
#include <stdlib.h>

enum { BLOCK_WARPS = 4, BLOCK_THREADS = BLOCK_WARPS * WARP, OUTLINES_A_THREAD = 64 };
enum { SLOT_PARAMETERS, SLOT_RULE, SLOT_BOXES, SLOT_OUTLINES, SLOT_RESULTS };

static treadle_status send(gpu_link *gpu, int slot, const double *numbers, int64_t count, const double **on_card) {
  double *room = NULL;
  TRY(SCRATCH_TAKE(gpu, slot, room, count));
  *on_card = room;
  return count ? gpu_upload(gpu, room, numbers, count * (int64_t)sizeof *numbers) : TREADLE_OK;
}

/* A rule's weights follow its offsets. */
static treadle_status send_rule(gpu_link *gpu, const region_rule *rule, region_rule *on_card) {
  const double *numbers = NULL;
  TRY(send(gpu, SLOT_RULE, rule->offsets, (int64_t)rule->points * (2 * rule->dimensions + COLUMN_AXES), &numbers));
  *on_card = *rule;
  on_card->offsets = (double *)numbers;
  on_card->weights = on_card->offsets + (rule->weights - rule->offsets);
  return TREADLE_OK;
}

static treadle_status send_outlines(gpu_link *gpu, int threads, const integrand *f, const region_task *task,
                                    outline *on_card) {
  outline *outlines = allocate(task->count, sizeof *outlines);
  if (!outlines) return OUT_OF_MEMORY(gpu->base.context);
#pragma omp parallel for num_threads(threads_for(threads, task->count, OUTLINES_A_THREAD)) schedule(static)
  for (int64_t i = 0; i < task->count; i++)
    outlines[i] = integrand_outline(f, omp_get_thread_num(), task->boxes + i * 2 * f->dimensions);
  treadle_status status = gpu_upload(gpu, on_card, outlines, task->count * (int64_t)sizeof *outlines);
  free(outlines);
  return status;
}

treadle_status gpu_assess_regions(treadle_context *context, int threads, const integrand *f, region_task *task) {
  gpu_link *gpu = context->gpu;
  gpu_kernel kernel;
  kernel_source source = {"regions.cuh", f->weighted, {{"DIMENSIONS", f->dimensions}}, false};
  TRY(gpu_find_kernel(gpu, &source, "sum_regions", BLOCK_THREADS, &kernel));

  const double *parameters = NULL, *boxes = NULL;
  region_rule rule;
  outline *outlines = NULL;
  assessment *results = NULL;
  TRY(send(gpu, SLOT_PARAMETERS, f->parameters, f->parameter_count, &parameters));
  TRY(send_rule(gpu, task->rule, &rule));
  TRY(send(gpu, SLOT_BOXES, task->boxes, task->count * 2 * f->dimensions, &boxes));
  TRY(SCRATCH_TAKE(gpu, SLOT_OUTLINES, outlines, task->count));
  TRY(SCRATCH_TAKE(gpu, SLOT_RESULTS, results, task->count));
  TRY(send_outlines(gpu, threads, f, task, outlines));
  TRY(gpu_launch(gpu, &kernel, divide_up(task->count, BLOCK_WARPS),
                 (const void *[]){&parameters, &rule, &task->seed, &boxes, &task->count, &outlines, &results}));
  return gpu_download(gpu, task->results, results, task->count * (int64_t)sizeof *results);
}

treadle_status gpu_settle_rows(treadle_context *context, const integrand *f, row_task *task) {
  gpu_link *gpu = context->gpu;
  gpu_kernel kernel;
  TRY(gpu_find_kernel(gpu, &(kernel_source){"rows.cuh", f->weighted, {{"WARPS", BLOCK_WARPS}}, false}, "settle_rows",
                      BLOCK_THREADS, &kernel));
  row_task on_card = *task;
  region_rule rule;
  TRY(send(gpu, SLOT_PARAMETERS, task->parameters, task->count * f->parameter_count, &on_card.parameters));
  TRY(send_rule(gpu, task->rule, &rule));
  TRY(send(gpu, SLOT_BOXES, task->boxes, 2 * task->count, &on_card.boxes));
  TRY(SCRATCH_TAKE(gpu, SLOT_RESULTS, on_card.results, task->count));
  TRY(gpu_launch(gpu, &kernel, divide_up(task->count, BLOCK_WARPS),
                 (const void *[]){&on_card, &rule, &f->parameter_count}));
  return gpu_download(gpu, task->results, on_card.results, task->count * (int64_t)sizeof *task->results);
}
