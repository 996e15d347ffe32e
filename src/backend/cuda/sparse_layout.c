/* Turns sorted entries into the sparse layout that layout.h draws. */
#include "backend/cuda/matrix.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
  PANEL_ROUNDING = 256,
  MOST_PANEL_WIDTH = (1 << 16) - PANEL_ROUNDING, /* an index, and the one that pads, have 16 bits */
  SHORTEST_PANEL_PIECE = 3,                      /* a piece's slot costs about as much as two scattered entries */
  /* Long runs are cut at these powers of two, so that no thread is left working alone. */
  PANEL_CUT = 128,
  SCATTERED_CUT = 32
};
_Static_assert(2 * PANEL_CUT / PANEL_STEP < 1 << PIECE_LENGTH_BITS && 2 * SCATTERED_CUT < 1 << PIECE_LENGTH_BITS,
               "a piece's steps must fit its sort key");

static uint32_t panel_width(const gpu_link *gpu) {
  int64_t floats = (gpu->shared_bytes - (int64_t)sizeof(double)) / (int64_t)sizeof(float);
  return (uint32_t)least(MOST_PANEL_WIDTH, floats / PANEL_ROUNDING * PANEL_ROUNDING);
}

/* Finds the pieces and sorts them by panel and length. */
static treadle_status cut_pieces(builder *b, entry_list entries, const sparse_layout *layout, uint32_t width,
                                 piece_table *pieces) {
  gpu_link *gpu = b->gpu;
  mark_set heads;
  TRY(marks_reserve(b, entries.count, &heads));
  int cut = width == WHOLE_WIDTH ? SCATTERED_CUT : PANEL_CUT;
  CUDA_TRY(gpu, launch_mark_piece_heads(gpu->stream, heads, entries.key, width, cut));
  TRY(marks_list(b, heads, &b->scratch, &pieces->heads));

  int64_t count = pieces->heads.count;
  if (count > INT32_MAX - layout->slots)
    return FAIL(gpu->base.context, TREADLE_ERROR_DEVICE_MEMORY, "the data are too large for %s", gpu->base.name);
  pieces->panels = divide_up(layout->inputs, width);
  TRY(POOL_TAKE(&b->scratch, pieces->output, count));
  TRY(POOL_TAKE(&b->scratch, pieces->sort_key, count));
  TRY(POOL_TAKE(&b->scratch, pieces->sorted_piece, count));
  TRY(POOL_TAKE(&b->scratch, pieces->output_first_piece, layout->outputs + 1));
  CUDA_TRY(gpu, launch_describe_pieces(gpu->stream, entries, *pieces, width));
  CUDA_TRY(gpu, launch_find_groups(gpu->stream, pieces->output, count, 0, layout->outputs, pieces->output_first_piece));
  return sort_pairs(b, &pieces->sort_key, &pieces->sorted_piece, count, pieces->panels << PIECE_LENGTH_BITS);
}

/* Each panel's pieces fill whole slices of their own. `first` has room for panels + 1 numbers. */
static treadle_status count_slices(builder *b, piece_table *pieces, uint32_t *first, int64_t *slices) {
  gpu_link *gpu = b->gpu;
  int64_t panels = pieces->panels, bytes = (panels + 1) * (int64_t)sizeof *first;
  TRY(POOL_TAKE(&b->scratch, pieces->panel_first_piece, 2 * (panels + 1)));
  pieces->panel_first_slice = pieces->panel_first_piece + panels + 1;
  CUDA_TRY(gpu, launch_find_groups(gpu->stream, pieces->sort_key, pieces->heads.count, PIECE_LENGTH_BITS, panels,
                                   pieces->panel_first_piece));
  TRY(gpu_download(gpu, first, pieces->panel_first_piece, bytes));
  *slices = 0;
  for (int64_t panel = 0; panel <= panels; panel++) {
    int64_t own = panel < panels ? divide_up(first[panel + 1] - first[panel], WARP) : 0;
    first[panel] = (uint32_t)*slices;
    *slices += own;
  }
  return gpu_upload(gpu, pieces->panel_first_slice, first, bytes);
}

static treadle_status fill_slices(builder *b, entry_list entries, piece_table *pieces, slice_set *slices) {
  gpu_link *gpu = b->gpu;
  int64_t steps = 0;
  TRY(POOL_TAKE(b->kept, slices->start, slices->count + 1));
  TRY(POOL_TAKE(b->kept, slices->panel, slices->count));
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
  return TREADLE_OK;
}

static treadle_status build_slices(builder *b, entry_list entries, uint32_t width, sparse_layout *layout,
                                   slice_set *slices, piece_table *pieces) {
  *slices = (slice_set){.first_slot = layout->slots, .width = width};
  TRY(cut_pieces(b, entries, layout, width, pieces));
  uint32_t *first = allocate(pieces->panels + 1, sizeof *first);
  treadle_status status = first ? count_slices(b, pieces, first, &slices->count) : OUT_OF_MEMORY(b->gpu->base.context);
  free(first);
  TRY(status);
  layout->slots += slices->count * WARP;
  return fill_slices(b, entries, pieces, slices);
}

static treadle_status list_outputs(builder *b, const sparse_layout *layout, uint32_t above, uint32_t up_to,
                                   position_list *list) {
  mark_set marks;
  TRY(marks_reserve(b, layout->outputs, &marks));
  CUDA_TRY(b->gpu, launch_mark_sizes(b->gpu->stream, marks, layout->slot_start, above, up_to));
  return marks_list(b, marks, b->kept, list);
}

static treadle_status plan_second_pass(builder *b, const piece_table pieces[2], sparse_layout *layout) {
  TRY(POOL_TAKE(b->kept, layout->slot_start, layout->outputs + 1));
  TRY(POOL_TAKE(b->kept, layout->slot_list, pieces[0].heads.count + pieces[1].heads.count));
  CUDA_TRY(b->gpu, launch_list_slots(b->gpu->stream, pieces[0], pieces[1], *layout));
  for (int i = 0; i < 2; i++) {
    pool_release(&b->scratch, pieces[i].output);
    pool_release(&b->scratch, pieces[i].slot);
    pool_release(&b->scratch, pieces[i].output_first_piece);
  }
  TRY(list_outputs(b, layout, THREAD_SLOTS, WARP_SLOTS, &layout->warp_outputs));
  return list_outputs(b, layout, WARP_SLOTS, UINT32_MAX, &layout->block_outputs);
}

treadle_status build_sparse_layout(builder *b, entry_list sorted, entry_list spare, bool spent, sparse_layout *layout) {
  uint32_t width = panel_width(b->gpu);
  entry_list in_panels = spare;
  mark_set marks;
  TRY(marks_reserve(b, sorted.count, &marks));
  CUDA_TRY(b->gpu, launch_mark_panel_entries(b->gpu->stream, marks, sorted.key, width, SHORTEST_PANEL_PIECE));
  TRY(marks_count(b, marks, &in_panels.count));
  CUDA_TRY(b->gpu, launch_marked_first(b->gpu->stream, marks, in_panels.count, sorted, spare));
  if (spent) {
    pool_release(&b->scratch, sorted.key);
    pool_release(&b->scratch, sorted.value);
  }
  entry_list scattered = {sorted.count - in_panels.count, spare.key + in_panels.count,
                          spare.value ? spare.value + in_panels.count : NULL};

  piece_table pieces[2] = {0};
  TRY(build_slices(b, in_panels, width, layout, &layout->panels, &pieces[0]));
  TRY(build_slices(b, scattered, WHOLE_WIDTH, layout, &layout->scattered, &pieces[1]));
  TRY(plan_second_pass(b, pieces, layout));
  return schedule_panels(b, layout);
}
