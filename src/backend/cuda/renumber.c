/* Puts the fullest rows or columns first, so that the inputs most in demand share a panel or a cache. */
#include "backend/cuda/matrix.h"

/* In the caller's matrix it costs every product a pass over the input, and pays only by making short runs long. */
enum {
  LEAST_RENUMBERED = 40, /* entries, for each input of a panel */
  LONG_RUN = 6,          /* the entries that an output has in a panel, on average */
  SKEWED_PERCENT = 12    /* of entries, that the fullest inputs would bring into one panel */
};

treadle_status rank_lines(builder *b, entry_list entries, key_half half, int64_t lines, int64_t fullest,
                          ranking *ranked) {
  enum { COUNTING_BLOCKS = 8 }; /* on each multiprocessor: all that it can hold */
  gpu_link *gpu = b->gpu;
  uint32_t *count = NULL;
  ranking_totals *totals = NULL;
  *ranked = (ranking){.lines = lines};
  TRY(POOL_TAKE(&b->scratch, ranked->order, lines));
  TRY(SCRATCH_ZEROS(b, count, lines));
  TRY(SCRATCH_ZEROS(b, totals, 1));
  CUDA_TRY(gpu, launch_count_lines(gpu->stream, COUNTING_BLOCKS * gpu->multiprocessors, entries, half, count, lines));
  CUDA_TRY(gpu, launch_fullness_keys(gpu->stream, count, ranked->order, lines));
  TRY(sort_pairs(b, &count, &ranked->order, lines, (int64_t)EMPTY_FULLNESS_KEY + 1));
  CUDA_TRY(gpu, launch_total_ranking(gpu->stream, count, lines, fullest, totals));
  TRY(gpu_download(gpu, &ranked->totals, totals, sizeof *totals));
  pool_release(&b->scratch, count);
  return TREADLE_OK;
}

treadle_status renumber_lines(builder *b, entry_list entries, key_half half, const ranking *ranked, gpu_pool *pool,
                              uint32_t **place) {
  TRY(POOL_TAKE(pool, *place, ranked->lines));
  CUDA_TRY(b->gpu, launch_invert(b->gpu->stream, ranked->order, *place, ranked->lines));
  return gpu_check(b->gpu, launch_renumber(b->gpu->stream, entries, half, *place));
}

treadle_status consider_renumbering(builder *b, entry_list entries, sparse_layout *layout, uint32_t **order) {
  int64_t width = layout->panels.width, panels = divide_up(layout->inputs, width);
  *order = NULL;
  if (entries.count < LEAST_RENUMBERED * width || panels <= 2 || entries.count / panels >= LONG_RUN * layout->outputs)
    return TREADLE_OK;
  ranking ranked;
  TRY(rank_lines(b, entries, KEY_INPUT, layout->inputs, width, &ranked));
  int64_t fullest = (int64_t)ranked.totals.fullest_entries;
  if (100 * fullest < SKEWED_PERCENT * entries.count || fullest < 2 * entries.count / panels) {
    pool_release(&b->scratch, ranked.order);
    return TREADLE_OK;
  }
  layout->inputs = ranked.totals.used;
  *order = ranked.order;
  return renumber_lines(b, entries, KEY_INPUT, &ranked, b->kept, &layout->input_place);
}
