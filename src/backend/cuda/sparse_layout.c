/* Turns sorted entries into the slices that layout.h draws, and plans the second pass. */
#include "backend/cuda/matrix.h"
#include "base/memory.h"

#include <stdlib.h>

/* Long runs are cut at a power of two, so that no thread is left working alone: sooner, if there is little work. */
enum {
  LEAST_CUT = 16,
  PANEL_CUT = 128,
  SCATTERED_CUT = 32,
  BUSY_THREADS = 2048 /* on a multiprocessor */
};
_Static_assert(2 * PANEL_CUT / PANEL_STEP < 1 << PIECE_LENGTH_BITS && 2 * SCATTERED_CUT < 1 << PIECE_LENGTH_BITS,
               "a piece's steps must fit its sort key");

static int cut_for(const gpu_link *gpu, int64_t entries, const sparse_layout *layout, const slice_set *slices) {
  int cut = slices == &layout->panels ? PANEL_CUT : SCATTERED_CUT;
  while (cut > LEAST_CUT && entries / cut < (int64_t)gpu->multiprocessors * BUSY_THREADS) cut /= 2;
  return cut;
}

/* Finds the pieces and sorts them by group and length. */
static treadle_status cut_pieces(builder *b, entry_list entries, const sparse_layout *layout, const slice_set *slices,
                                 piece_table *pieces) {
  gpu_link *gpu = b->gpu;
  uint32_t width = slices->width;
  mark_set heads;
  TRY(marks_reserve(b, entries.count, &heads));
  CUDA_TRY(gpu, launch_mark_piece_heads(gpu->stream, heads, entries.key, width,
                                        cut_for(gpu, entries.count, layout, slices)));
  TRY(marks_list(b, heads, &b->scratch, &pieces->heads));

  int64_t count = pieces->heads.count;
  if (count > INT32_MAX - layout->slots)
    return FAIL(gpu->base.context, TREADLE_ERROR_DEVICE_MEMORY, "the data are too large for %s", gpu->base.name);
  pieces->groups =
      width == WHOLE_WIDTH ? divide_up(layout->outputs, 1 << WINDOW_BITS) : divide_up(slices->inputs, width);
  TRY(POOL_TAKE(&b->scratch, pieces->output, count));
  TRY(POOL_TAKE(&b->scratch, pieces->sort_key, count));
  TRY(POOL_TAKE(&b->scratch, pieces->sorted_piece, count));
  CUDA_TRY(gpu, launch_describe_pieces(gpu->stream, entries, *pieces, width));
  CUDA_TRY(gpu, launch_find_groups(gpu->stream, pieces->output, count, 0, layout->outputs, pieces->output_first_piece));
  return sort_pairs(b, &pieces->sort_key, &pieces->sorted_piece, count, pieces->groups << PIECE_LENGTH_BITS);
}

/* Each group's pieces fill whole slices of their own. `first` has room for groups + 1 numbers. */
static treadle_status count_slices(builder *b, piece_table *pieces, uint32_t *first, int64_t *slices) {
  gpu_link *gpu = b->gpu;
  int64_t groups = pieces->groups, bytes = (groups + 1) * (int64_t)sizeof *first;
  TRY(POOL_TAKE(&b->scratch, pieces->group_first_piece, 2 * (groups + 1)));
  pieces->group_first_slice = pieces->group_first_piece + groups + 1;
  CUDA_TRY(gpu, launch_find_groups(gpu->stream, pieces->sort_key, pieces->heads.count, PIECE_LENGTH_BITS, groups,
                                   pieces->group_first_piece));
  TRY(gpu_download(gpu, first, pieces->group_first_piece, bytes));
  *slices = 0;
  for (int64_t group = 0; group <= groups; group++) {
    int64_t own = group < groups ? divide_up(first[group + 1] - first[group], WARP) : 0;
    first[group] = (uint32_t)*slices;
    *slices += own;
  }
  return gpu_upload(gpu, pieces->group_first_slice, first, bytes);
}

static treadle_status fill_slices(builder *b, entry_list entries, piece_table *pieces, slice_set *slices) {
  gpu_link *gpu = b->gpu;
  int64_t steps = 0;
  TRY(POOL_TAKE(b->kept, slices->start, slices->count + 1));
  TRY(POOL_TAKE(b->kept, slices->panel, slices->count));
  if (pieces->may_be_direct) TRY(POOL_TAKE(b->kept, slices->destination, slices->count * WARP));
  CUDA_TRY(gpu, launch_measure_slices(gpu->stream, *pieces, *slices));
  TRY(prefix_sums(b, slices->start, slices->count, &steps));

  int64_t stored = steps * WARP * step_entries(slices->width);
  int64_t index_bytes = slices->width == WHOLE_WIDTH ? sizeof(uint32_t) : sizeof(uint16_t);
  TRY(pool_take_bytes(b->kept, stored * index_bytes, &slices->index));
  if (entries.value) TRY(values_take(b, stored, &slices->values));
  pieces->slot = pieces->sort_key; /* which has served */
  CUDA_TRY(gpu, launch_fill_slices(gpu->stream, entries, *pieces, *slices));
  pool_release(&b->scratch, pieces->heads.position);
  pool_release(&b->scratch, pieces->sorted_piece);
  pool_release(&b->scratch, pieces->group_first_piece);
  return TREADLE_OK;
}

static treadle_status build_set(builder *b, entry_list entries, sparse_layout *layout, slice_set *slices,
                                piece_table *pieces) {
  slices->first_slot = layout->slots;
  TRY(POOL_TAKE(&b->scratch, pieces->output_first_piece, layout->outputs + 1));
  if (entries.count == 0)
    return gpu_check(b->gpu, cudaMemsetAsync(pieces->output_first_piece, 0,
                                             (size_t)(layout->outputs + 1) * sizeof(uint32_t), b->gpu->stream));
  TRY(cut_pieces(b, entries, layout, slices, pieces));
  uint32_t *first = allocate(pieces->groups + 1, sizeof *first);
  treadle_status status = first ? count_slices(b, pieces, first, &slices->count) : OUT_OF_MEMORY(b->gpu->base.context);
  free(first);
  TRY(status);
  layout->slots += slices->count * WARP;
  TRY(fill_slices(b, entries, pieces, slices));
  return slices->width == WHOLE_WIDTH ? TREADLE_OK : schedule_panels(b, slices);
}

static treadle_status list_sums(builder *b, const slot_sums *sums, uint32_t above, uint32_t up_to,
                                position_list *list) {
  mark_set marks;
  TRY(marks_reserve(b, sums->count, &marks));
  CUDA_TRY(b->gpu, launch_mark_sizes(b->gpu->stream, marks, sums->slot_start, above, up_to));
  return marks_list(b, marks, b->kept, list);
}

static void release_table(builder *b, const piece_table *pieces) {
  pool_release(&b->scratch, pieces->output);
  pool_release(&b->scratch, pieces->slot);
  pool_release(&b->scratch, pieces->output_first_piece);
}

static treadle_status plan_second_pass(builder *b, const piece_tables *pieces, sparse_layout *layout) {
  gpu_link *gpu = b->gpu;
  slot_sums *sums = &layout->sums;
  mark_set summed;
  TRY(marks_reserve(b, layout->outputs, &summed));
  CUDA_TRY(gpu, launch_mark_summed_outputs(gpu->stream, summed, *pieces));
  TRY(marks_count(b, summed, &sums->count));
  int64_t listed = pieces->panels.heads.count + pieces->scattered.heads.count - (layout->outputs - sums->count);
  TRY(POOL_TAKE(b->kept, sums->output, sums->count));
  TRY(POOL_TAKE(b->kept, sums->slot_start, sums->count + 1));
  TRY(POOL_TAKE(b->kept, sums->slot_list, listed));
  CUDA_TRY(gpu, launch_route_pieces(gpu->stream, summed, *pieces, *layout));
  release_table(b, &pieces->panels);
  release_table(b, &pieces->scattered);
  if (listed == 0) layout->slots = 0;
  TRY(list_sums(b, sums, THREAD_SLOTS, WARP_SLOTS, &sums->for_warps));
  return list_sums(b, sums, WARP_SLOTS, UINT32_MAX, &sums->for_blocks);
}

treadle_status build_slices(builder *b, entry_list in_panels, entry_list scattered, sparse_layout *layout) {
  /* Among many panels few outputs have one piece, and a destination for every piece would cost more than it saved. */
  piece_tables pieces = {.panels.may_be_direct = layout->inputs <= layout->panels.width,
                         .scattered.may_be_direct = true};
  TRY(build_set(b, in_panels, layout, &layout->panels, &pieces.panels));
  TRY(build_set(b, scattered, layout, &layout->scattered, &pieces.scattered));
  return plan_second_pass(b, &pieces, layout);
}
