#include "data/compaction.h"

#include "base/error.h"
#include "base/integer_set.h"
#include "base/memory.h"
#include "base/threads.h"
#include "data/model.h"

#include <stdlib.h>

enum {
  COMPACTION_GRAIN = 1 << 16, /* entries that pay for waking a thread */
  TRIFLING_WEIGHTS = 1 << 16, /* cost less than looking for the empty columns among them */
  ENTRIES_PER_WEIGHT = 4,     /* from here on, the weights are small beside the data however many are idle */
  WORD_BITS = 64
};

static int threads_for_entries(const treadle_context *context, const treadle_dataset *data) {
  return threads_for(context->threads, data->entries, COMPACTION_GRAIN);
}

/* Returns how many it was the first to mark. It seldom writes, so threads seldom contend. */
static int64_t mark_block(const row_block *block, uint64_t *marks) {
  int64_t marked = 0;
  for (int64_t k = 0, entries = block_entries(block); k < entries; k++) {
    uint32_t column = (uint32_t)block->column[k];
    uint64_t *word = marks + column / WORD_BITS, bit = UINT64_C(1) << column % WORD_BITS;
    if (!(__atomic_load_n(word, __ATOMIC_RELAXED) & bit))
      marked += !(__atomic_fetch_or(word, bit, __ATOMIC_RELAXED) & bit);
  }
  return marked;
}

/* With a bit for each column. It stops once more than `most` are in use, which ordinary data show early. */
static bool number_by_marking(const treadle_context *context, const treadle_dataset *data, int64_t most,
                              feature_numbering *used) {
  int64_t words = divide_up(data->columns, WORD_BITS), count = 0;
  uint64_t *marks = allocate_zeroed(words, sizeof *marks);
  if (!marks) return false;
#pragma omp parallel for num_threads(threads_for_entries(context, data)) schedule(dynamic)
  for (int64_t b = 0; b < data->block_count; b++)
    if (__atomic_load_n(&count, __ATOMIC_RELAXED) <= most)
      __atomic_fetch_add(&count, mark_block(&data->blocks[b], marks), __ATOMIC_RELAXED);
  bool fits = count > most || numbering_create(data->columns, count, used);
  for (int64_t word = 0, listed = 0; used->features && word < words; word++)
    for (uint64_t bits = marks[word]; bits; bits &= bits - 1)
      used->features[listed++] = (int32_t)(word * WORD_BITS + __builtin_ctzll(bits));
  free(marks);
  return fits;
}

/* Where even a bit for each column would outweigh the data. */
static bool number_by_collecting(const treadle_dataset *data, feature_numbering *used) {
  integer_set seen = {0};
  bool fits = true;
  for (const row_block *block = data->blocks; block < data->blocks + data->block_count; block++)
    for (int64_t k = 0, entries = block_entries(block); fits && k < entries; k++)
      fits = integer_set_add(&seen, block->column[k]);
  fits = fits && numbering_create(data->columns, seen.count, used);
  if (fits) integer_set_list(&seen, used->features);
  free(seen.slots);
  return fits;
}

treadle_status compaction_choose(treadle_context *context, const treadle_dataset *data, int64_t width,
                                 feature_numbering *used) {
  bool is_cheap = data->columns * width <= greatest(TRIFLING_WEIGHTS, data->entries / ENTRIES_PER_WEIGHT);
  if (is_cheap && data->columns <= SPARSE_FILE_FEATURES) return TREADLE_OK;
  bool fits = data->columns / WORD_BITS > data->entries
                  ? number_by_collecting(data, used)
                  : number_by_marking(context, data, data->columns / SPAN_PER_USED_FEATURE, used);
  return fits && (!used->features || numbering_index(used)) ? TREADLE_OK : OUT_OF_MEMORY(context);
}

treadle_status compact_data_create(treadle_context *context, const treadle_dataset *data, const feature_numbering *used,
                                   compact_data **compact) {
  compact_data *made = *compact = allocate(1, sizeof *made);
  if (!made) return OUT_OF_MEMORY(context);
  *made = (compact_data){*data, allocate(data->entries, sizeof *made->columns)};
  made->data.columns = used->count;
  made->data.blocks = allocate(data->block_count, sizeof *data->blocks);
  if (!made->columns || !made->data.blocks) return OUT_OF_MEMORY(context);
#pragma omp parallel for num_threads(threads_for_entries(context, data)) schedule(dynamic)
  for (int64_t b = 0; b < data->block_count; b++) {
    row_block block = data->blocks[b];
    numbering_place_all(used, block_entries(&block), block.column, made->columns + block.first_entry);
    block.column = made->columns + block.first_entry;
    made->data.blocks[b] = block;
  }
  return TREADLE_OK;
}

void compact_data_destroy(compact_data *compact) {
  if (!compact) return;
  free(compact->data.blocks);
  free(compact->columns);
  free(compact);
}
