/* A build's memory, and the sorts, sums and selections that it is made of. */
#include "backend/cuda/matrix.h"
#include "base/memory.h"

/* Slabs grow with the matrix, so that a small one stays small and a large one's tables still share a few. */
static int64_t slab_for(int64_t entries, int entry_bytes, int most_megabytes) {
  enum { LEAST_SLAB = 64 << 10 };
  return least(LEAST_SLAB + entry_bytes * entries, (int64_t)most_megabytes << 20);
}

treadle_status build_begin(backend *owner, int64_t entries, bool one_precision, builder *b, gpu_matrix **x) {
  enum { KEPT_BYTES = 2, KEPT_MB = 32, SCRATCH_BYTES = 40, SCRATCH_MB = 384, SPARING = 4 };
  gpu_link *gpu = (gpu_link *)owner;
  *x = allocate_zeroed(1, sizeof **x);
  if (!*x) return OUT_OF_MEMORY(owner->context);
  (*x)->base.owner = owner;
  (*x)->pool = (gpu_pool){gpu, .slab_bytes = slab_for(entries, KEPT_BYTES, KEPT_MB)};
  /* Training's peak of memory is here, so it keeps its lists of entries apart, to release each as soon as it can. */
  int64_t scratch_slab = slab_for(entries, SCRATCH_BYTES, SCRATCH_MB) / (one_precision ? 1 : SPARING);
  *b = (builder){gpu, &(*x)->pool, {gpu, .slab_bytes = scratch_slab}, .one_precision = one_precision};
  return TREADLE_OK;
}

treadle_status build_end(builder *b, treadle_status status) {
  if (status == TREADLE_OK) status = gpu_check(b->gpu, cudaStreamSynchronize(b->gpu->stream));
  pool_release_all(&b->scratch);
  b->kept->slab_bytes = 0;
  return status;
}

treadle_status scratch_zeroed_bytes(builder *b, int64_t bytes, void **memory) {
  TRY(pool_take_bytes(&b->scratch, bytes, memory));
  return gpu_check(b->gpu, cudaMemsetAsync(*memory, 0, (size_t)bytes, b->gpu->stream));
}

treadle_status entries_take(builder *b, int64_t count, bool values, entry_list *entries) {
  int64_t key_bytes = round_up(count, WARP) * (int64_t)sizeof *entries->key;
  *entries = (entry_list){.count = count, .type = b->floats ? FLOAT32 : FLOAT64};
  int64_t value_bytes = values ? count * (int64_t)number_bytes(entries->type) : 0;
  TRY(pool_take_bytes(&b->scratch, key_bytes + value_bytes, (void **)&entries->key));
  if (values) entries->value = (char *)entries->key + key_bytes;
  return TREADLE_OK;
}

void entries_release(builder *b, entry_list entries) { pool_release(&b->scratch, entries.key); }

static treadle_status sort_by(builder *b, entry_list *entries, entry_list *spare, key_half half, int64_t bound) {
  cudaStream_t stream = b->gpu->stream;
  size_t bytes = 0;
  CUDA_TRY(b->gpu, launch_sort_entries(stream, NULL, &bytes, entries, spare, half, bits_for(bound)));
  TRY(buffer_reserve(&b->scratch, &b->work, (int64_t)bytes));
  return gpu_check(b->gpu, launch_sort_entries(stream, b->work.data, &bytes, entries, spare, half, bits_for(bound)));
}

/* Each sort is stable, so the second keeps the order of the first. */
treadle_status sort_entries(builder *b, entry_list *entries, entry_list *spare, entry_order order, int64_t outputs,
                            int64_t inputs) {
  if (order == IN_NO_ORDER) TRY(sort_by(b, entries, spare, KEY_INPUT, inputs));
  return order == IN_KEY_ORDER ? TREADLE_OK : sort_by(b, entries, spare, KEY_OUTPUT, outputs);
}

treadle_status gather_repeats(builder *b, entry_list *entries, int64_t outputs, int64_t inputs) {
  entry_list spare;
  TRY(entries_take(b, entries->count, entries->value, &spare));
  TRY(sort_entries(b, entries, &spare, IN_NO_ORDER, outputs, inputs));
  entries_release(b, spare);
  return TREADLE_OK;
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
