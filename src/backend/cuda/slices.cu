/* From pieces to the slices of layout.h. Filling reads 8 or 16 bytes an entry; the rest works on pieces, not entries.
 */
#include "backend/cuda/marks.cuh"

constexpr uint32_t MOST_STEPS = (1U << PIECE_LENGTH_BITS) - 1;

/* How many of the sorted numbers are below `bound`. */
static __device__ int64_t count_below(const uint32_t *sorted, int64_t count, uint64_t bound) {
  return first_not(count, [&](int64_t i) { return sorted[i] < bound; });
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
  uint32_t output = uint32_t(entries.key[head] >> KEY_OUTPUT), input = uint32_t(entries.key[head]);
  uint32_t group = width == WHOLE_WIDTH ? output >> WINDOW_BITS : input / width;
  pieces.output[p] = output;
  pieces.sort_key[p] = group << PIECE_LENGTH_BITS | (MOST_STEPS - steps);
  pieces.sorted_piece[p] = uint32_t(p);
}

/* The place, among the sorted pieces, of a slice's first and longest. */
static __device__ int64_t first_piece_of(const piece_table &pieces, int group, int64_t slice) {
  return pieces.group_first_piece[group] + (slice - pieces.group_first_slice[group]) * WARP;
}

/* Leaves each slice's own steps in `start`, to be summed. */
static __global__ void measure_slices(piece_table pieces, slice_set slices) {
  int64_t s = thread_number();
  if (s >= slices.count) return;
  int group = int(count_below(pieces.group_first_slice, pieces.groups, s + 1)) - 1;
  slices.panel[s] = group;
  slices.start[s] = MOST_STEPS - (pieces.sort_key[first_piece_of(pieces, group, s)] & MOST_STEPS);
}

/* A thread copies one piece, and pads it to the length of its slice. */
template <class index_type, int STEP>
static __global__ void fill_slices(entry_list entries, piece_table pieces, slice_set slices) {
  int64_t s = thread_number() / WARP, from = 0, end = 0;
  if (s >= slices.count) return;
  int group = slices.panel[s];
  uint32_t first_input = slices.width == WHOLE_WIDTH ? 0 : group * slices.width;
  int64_t place = first_piece_of(pieces, group, s) + lane_number();
  if (slices.destination) slices.destination[thread_number()] = TO_NOWHERE;
  if (place < pieces.group_first_piece[group + 1]) {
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
      index[i] = index_type(from < end ? uint32_t(entries.key[from]) - first_input : slices.width);
      split_value halves =
          value_split(from < end && entries.value ? entry_value(&entries, from) : 0, slices.values.raw);
      high[i] = halves.high;
      low[i] = halves.low;
    }
    int64_t at = step * WARP + lane_number();
    store(static_cast<index_type *>(slices.index), at, index);
    if (!entries.value) continue;
    store(slices.values.high, at, high);
    if (slices.values.low) store(slices.values.low, at, low);
  }
}

static __device__ uint32_t pieces_before(const piece_tables &pieces, int64_t output) {
  return pieces.panels.output_first_piece[output] + pieces.scattered.output_first_piece[output];
}

struct needs_second_pass {
  piece_tables pieces;

  __device__ bool operator()(int64_t output) const {
    if (pieces_before(pieces, output + 1) - pieces_before(pieces, output) != 1) return true;
    const uint32_t *first = pieces.panels.output_first_piece + output;
    return !(first[1] > first[0] ? pieces.panels.may_be_direct : pieces.scattered.may_be_direct);
  }
};

/* Sends piece `p` of a table to its output or to the second pass. `rank` is its place among both tables' pieces. */
static __device__ void route_piece(const mark_set &summed, const piece_table &table, int64_t p, int64_t rank,
                                   const slice_set &slices, uint32_t *slot_list) {
  uint32_t output = table.output[p], slot = table.slot[p];
  bool direct = !has_mark(summed, output);
  if (!direct) slot_list[rank - (output - marks_before(summed, output))] = slot;
  if (slices.destination) slices.destination[slot - slices.first_slot] = direct ? int32_t(output) : TO_SLOT;
}

/* An output lists its panels' slots, then its scattered ones. Each output that is not summed has just one piece. */
static __global__ void route_pieces(mark_set summed, piece_tables pieces, sparse_layout layout) {
  const piece_table &panels = pieces.panels, &scattered = pieces.scattered;
  const slot_sums &sums = layout.sums;
  int64_t i = thread_number();
  if (i == layout.outputs) sums.slot_start[sums.count] = uint32_t(pieces_before(pieces, i) - (i - sums.count));
  if (i < layout.outputs && has_mark(summed, i)) {
    int64_t place = marks_before(summed, i);
    sums.output[place] = uint32_t(i);
    sums.slot_start[place] = uint32_t(pieces_before(pieces, i) - (i - place));
  }
  if (i < panels.heads.count)
    route_piece(summed, panels, i, i + scattered.output_first_piece[panels.output[i]], layout.panels, sums.slot_list);
  if (i < scattered.heads.count)
    route_piece(summed, scattered, i, i + panels.output_first_piece[scattered.output[i] + 1], layout.scattered,
                sums.slot_list);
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

cudaError_t launch_mark_summed_outputs(cudaStream_t stream, mark_set marks, piece_tables pieces) {
  return launch(mark<needs_second_pass>, marks.count, stream, marks, needs_second_pass{pieces});
}

cudaError_t launch_route_pieces(cudaStream_t stream, mark_set summed, piece_tables pieces, sparse_layout layout) {
  int64_t threads = greatest(layout.outputs + 1, greatest(pieces.panels.heads.count, pieces.scattered.heads.count));
  return launch(route_pieces, threads, stream, summed, pieces, layout);
}
