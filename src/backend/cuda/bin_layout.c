/* Sends a layout's scattered entries through bins. A bin is as wide as a panel. */
#include "backend/cuda/matrix.h"

enum { MOST_PADDING_PERCENT = 25 }; /* of a bin */

static int sector_numbers(const builder *b) { return SECTOR_BYTES / (int)input_bytes(b); }

/* The room that a bin keeps for the last sector of each part. */
static int64_t padding_of(const builder *b, const sparse_layout *layout) {
  return divide_up(layout->inputs, layout->panels.width) * (sector_numbers(b) - 1);
}

bool bins_fit(const builder *b, const sparse_layout *layout, int64_t count) {
  int64_t width = layout->panels.width, padding = padding_of(b, layout);
  return b->one_precision && count > 0 && layout->inputs <= MOST_BINNED_PANELS * width &&
         100 * padding <= MOST_PADDING_PERCENT * width && divide_up(count, width - padding) * width <= INT32_MAX;
}

treadle_status plan_bins(builder *b, entry_list scattered, uint64_t *key, sparse_layout *layout) {
  gpu_link *gpu = b->gpu;
  uint32_t width = layout->panels.width;
  bin_parts parts = {scattered, width, width - padding_of(b, layout), .sector_numbers = sector_numbers(b)};
  bin_plan *plan = &layout->binned;
  *plan = (bin_plan){divide_up(layout->inputs, width), divide_up(scattered.count, parts.bin_entries),
                     .blocks = gpu->multiprocessors};
  int64_t sectors = 0;
  TRY(POOL_TAKE(&b->scratch, parts.part_start, plan->panels * plan->bins + 1));
  CUDA_TRY(gpu, launch_count_parts(gpu->stream, parts, *plan));
  TRY(prefix_sums(b, parts.part_start, plan->panels * plan->bins, &sectors));

  int64_t indices = sectors * parts.sector_numbers;
  TRY(POOL_TAKE(b->kept, plan->first_sector, plan->panels + 1));
  TRY(POOL_TAKE(b->kept, plan->target, sectors));
  TRY(POOL_TAKE(b->kept, plan->index, indices));
  CUDA_TRY(gpu, cudaMemsetAsync(plan->index, 0, (size_t)indices * sizeof *plan->index, gpu->stream));
  CUDA_TRY(gpu, launch_plan_bins(gpu->stream, parts, *plan, key));
  pool_release(&b->scratch, parts.part_start);
  layout->scattered =
      (slice_set){.inputs = plan->bins * width, .width = width, .tile_bytes = layout->panels.tile_bytes};
  return TREADLE_OK;
}
