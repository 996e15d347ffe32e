/* The sorts, sums and selections that a build is made of, with the memory that each needs. */
#include "backend/cuda/matrix.h"

static int bits_for(int64_t bound) { return bound <= 2 ? 1 : 64 - __builtin_clzll((uint64_t)bound - 1); }

treadle_status sort_entries(builder *b, entry_list *entries, entry_list *spare, int64_t outputs) {
  size_t bytes = 0;
  CUDA_TRY(b->gpu, launch_sort_entries(b->gpu->stream, NULL, &bytes, entries, spare, bits_for(outputs)));
  TRY(buffer_reserve(&b->scratch, &b->work, (int64_t)bytes));
  return gpu_check(b->gpu,
                   launch_sort_entries(b->gpu->stream, b->work.data, &bytes, entries, spare, bits_for(outputs)));
}

treadle_status sort_pairs(builder *b, uint32_t **key, uint32_t **value, int64_t count, int64_t bound) {
  uint32_t *keys[2] = {*key, NULL}, *values[2] = {*value, NULL};
  size_t bytes = 0;
  TRY(POOL_TAKE(&b->scratch, keys[1], count));
  TRY(POOL_TAKE(&b->scratch, values[1], count));
  CUDA_TRY(b->gpu, launch_sort_pairs(b->gpu->stream, NULL, &bytes, keys, values, count, bits_for(bound)));
  TRY(buffer_reserve(&b->scratch, &b->work, (int64_t)bytes));
  CUDA_TRY(b->gpu, launch_sort_pairs(b->gpu->stream, b->work.data, &bytes, keys, values, count, bits_for(bound)));
  *key = keys[0];
  *value = values[0];
  pool_release(&b->scratch, keys[1]);
  pool_release(&b->scratch, values[1]);
  return TREADLE_OK;
}

treadle_status prefix_sums(builder *b, int64_t *numbers, int64_t count, int64_t *total) {
  size_t bytes = 0;
  CUDA_TRY(b->gpu, cudaMemsetAsync(numbers + count, 0, sizeof *numbers, b->gpu->stream));
  CUDA_TRY(b->gpu, launch_prefix_sums(b->gpu->stream, NULL, &bytes, numbers, count + 1));
  TRY(buffer_reserve(&b->scratch, &b->work, (int64_t)bytes));
  CUDA_TRY(b->gpu, launch_prefix_sums(b->gpu->stream, b->work.data, &bytes, numbers, count + 1));
  return gpu_download(b->gpu, total, numbers + count, sizeof *total);
}

treadle_status marks_reserve(builder *b, int64_t count, mark_set *marks) {
  int64_t words = divide_up(count, WARP) + 1;
  TRY(buffer_reserve(&b->scratch, &b->mark_bits, words * (int64_t)sizeof *marks->bits));
  TRY(buffer_reserve(&b->scratch, &b->mark_counts, words * (int64_t)sizeof *marks->before));
  *marks = (mark_set){count, b->mark_bits.data, b->mark_counts.data};
  return TREADLE_OK;
}

treadle_status marks_count(builder *b, mark_set marks, int64_t *marked) {
  return prefix_sums(b, marks.before, divide_up(marks.count, WARP), marked);
}

treadle_status marks_list(builder *b, mark_set marks, gpu_pool *pool, position_list *list) {
  TRY(marks_count(b, marks, &list->count));
  TRY(POOL_TAKE(pool, list->position, list->count + 1));
  return gpu_check(b->gpu, launch_list_marked(b->gpu->stream, marks, *list));
}

treadle_status values_take(builder *b, int64_t count, split_values *values) {
  values->raw = b->raw;
  TRY(POOL_TAKE(b->kept, values->high, count));
  return b->floats ? TREADLE_OK : POOL_TAKE(b->kept, values->low, count);
}
