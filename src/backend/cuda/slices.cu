/* From pieces to the slices of layout.h. Filling reads 8 or 16 bytes an entry; the rest works on pieces, not entries.
 */
#include "backend/cuda/kernel.cuh"

constexpr uint32_t MOST_STEPS = (1U << PIECE_LENGTH_BITS) - 1;

/* How many of the sorted numbers are below `bound`. */
static __device__ int64_t count_below(const uint32_t *sorted, int64_t count, uint64_t bound) {
  int64_t low = 0, high = count;
  while (low < high) {
    int64_t middle = (low + high) / 2;
    if (sorted[middle] < bound)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static __global__ void swap_key_halves(entry_list entries) {
  int64_t k = thread_number();
  if (k < entries.count) entries.key[k] = entries.key[k] << 32 | entries.key[k] >> 32;
}

static __global__ void find_groups(const uint32_t *sorted, int64_t count, int shift, int64_t groups, uint32_t *first) {
  int64_t group = thread_number();
  if (group <= groups) first[group] = uint32_t(count_below(sorted, count, uint64_t(group) << shift));
}

static __global__ void describe_pieces(entry_list entries, piece_table pieces, uint32_t width) {
  int64_t p = thread_number();
  if (p >= pieces.heads.count) return;
  int64_t head = pieces.heads.position[p];
  uint32_t steps = uint32_t(divide_up(pieces.heads.position[p + 1] - head, step_entries(width)));
  pieces.output[p] = uint32_t(entries.key[head] >> 32);
  pieces.sort_key[p] = uint32_t(entries.key[head]) / width << PIECE_LENGTH_BITS | (MOST_STEPS - steps);
  pieces.sorted_piece[p] = uint32_t(p);
}

/* The place, among the sorted pieces, of a slice's first and longest. */
static __device__ int64_t first_piece_of(const piece_table &pieces, int panel, int64_t slice) {
  return pieces.panel_first_piece[panel] + (slice - pieces.panel_first_slice[panel]) * WARP;
}

/* Leaves each slice's own steps in `start`, to be summed. */
static __global__ void measure_slices(piece_table pieces, slice_set slices) {
  int64_t s = thread_number();
  if (s >= slices.count) return;
  int panel = int(count_below(pieces.panel_first_slice, pieces.panels, s + 1)) - 1;
  slices.panel[s] = panel;
  slices.start[s] = MOST_STEPS - (pieces.sort_key[first_piece_of(pieces, panel, s)] & MOST_STEPS);
}

/* A thread copies one piece, and pads it to the length of its slice. */
template <class index_type, int STEP>
static __global__ void fill_slices(entry_list entries, piece_table pieces, slice_set slices) {
  int64_t s = thread_number() / WARP, from = 0, end = 0;
  if (s >= slices.count) return;
  int panel = slices.panel[s];
  int64_t place = first_piece_of(pieces, panel, s) + lane_number();
  if (place < pieces.panel_first_piece[panel + 1]) {
    uint32_t p = pieces.sorted_piece[place];
    pieces.slot[p] = uint32_t(slices.first_slot + thread_number());
    from = pieces.heads.position[p];
    end = pieces.heads.position[p + 1];
  }
  for (int64_t step = slices.start[s], last = slices.start[s + 1]; step < last; step++) {
    bundle<index_type, STEP> index;
    bundle<float, STEP> high;
    bundle<int32_t, STEP> low;
    for (int i = 0; i < STEP; i++, from++) {
      index[i] = index_type(from < end ? uint32_t(entries.key[from]) - panel * slices.width : slices.width);
      split_value halves = value_split(from < end && entries.value ? entries.value[from] : 0, slices.values.raw);
      high[i] = halves.high;
      low[i] = halves.low;
    }
    int64_t at = step * WARP + lane_number();
    store(static_cast<index_type *>(slices.index), at, index);
    if (!entries.value) continue;
    store(slices.values.high, at, high);
    store(slices.values.low, at, low);
  }
}

/* Merges two tables that are each in order of output: an output lists the first's slots, then the second's. */
static __global__ void list_slots(piece_table first, piece_table second, sparse_layout layout) {
  int64_t i = thread_number();
  if (i <= layout.outputs) layout.slot_start[i] = first.output_first_piece[i] + second.output_first_piece[i];
  if (i < first.heads.count) layout.slot_list[i + second.output_first_piece[first.output[i]]] = first.slot[i];
  if (i < second.heads.count) layout.slot_list[i + first.output_first_piece[second.output[i] + 1]] = second.slot[i];
}

cudaError_t launch_swap_key_halves(cudaStream_t stream, entry_list entries) {
  return launch(swap_key_halves, entries.count, stream, entries);
}

cudaError_t launch_find_groups(cudaStream_t stream, const uint32_t *sorted, int64_t count, int shift, int64_t groups,
                               uint32_t *first) {
  return launch(find_groups, groups + 1, stream, sorted, count, shift, groups, first);
}

cudaError_t launch_describe_pieces(cudaStream_t stream, entry_list entries, piece_table pieces, uint32_t width) {
  return launch(describe_pieces, pieces.heads.count, stream, entries, pieces, width);
}

cudaError_t launch_measure_slices(cudaStream_t stream, piece_table pieces, slice_set slices) {
  return launch(measure_slices, slices.count, stream, pieces, slices);
}

cudaError_t launch_fill_slices(cudaStream_t stream, entry_list entries, piece_table pieces, slice_set slices) {
  auto kernel = slices.width == WHOLE_WIDTH ? fill_slices<uint32_t, 1> : fill_slices<uint16_t, PANEL_STEP>;
  return launch(kernel, slices.count * WARP, stream, entries, pieces, slices);
}

cudaError_t launch_list_slots(cudaStream_t stream, piece_table first, piece_table second, sparse_layout layout) {
  int64_t threads = greatest(layout.outputs + 1, greatest(first.heads.count, second.heads.count));
  return launch(list_slots, threads, stream, first, second, layout);
}
