/* Marking entries and outputs, and moving those marked. Bound by reading 8 bytes an entry.
 * A run is the entries that one output has in one panel. */
#include "backend/cuda/marks.cuh"

struct sorted_keys {
  const uint64_t *key;
  int64_t count;
  uint32_t width;

  __device__ uint64_t run_of(int64_t i) const { return key[i] - uint32_t(key[i]) % width; }
  __device__ bool is_in(uint64_t run, int64_t i) const { return i >= 0 && i < count && key[i] - run < width; }
};

struct in_long_run {
  sorted_keys keys;
  int shortest;

  __device__ bool operator()(int64_t i) const {
    uint64_t run = keys.run_of(i);
    int behind = 0;
    while (behind < shortest - 1 && keys.is_in(run, i - behind - 1)) behind++;
    return keys.is_in(run, i - behind + shortest - 1);
  }
};

/* A run is cut at multiples of `cut` once it has gone on that long, so no piece reaches twice that length. */
struct starts_piece {
  sorted_keys keys;
  int cut; /* a power of two */

  __device__ bool operator()(int64_t i) const {
    uint64_t run = keys.run_of(i);
    return !keys.is_in(run, i - 1) || ((i & (cut - 1)) == 0 && keys.is_in(run, i - cut));
  }
};

struct has_size {
  const uint32_t *start;
  uint32_t above, up_to;

  __device__ bool operator()(int64_t i) const {
    return start[i + 1] - start[i] > above && start[i + 1] - start[i] <= up_to;
  }
};

static __global__ void list_marked(mark_set marks, position_list list) {
  int64_t i = thread_number();
  if (i == marks.count) list.position[list.count] = i;
  if (i < marks.count && has_mark(marks, i)) list.position[marks_before(marks, i)] = i;
}

static __global__ void marked_first(mark_set marks, int64_t marked, entry_list from, entry_list to) {
  int64_t i = thread_number();
  if (i >= marks.count) return;
  int64_t before = marks_before(marks, i), at = has_mark(marks, i) ? before : marked + i - before;
  to.key[at] = from.key[i];
  if (from.value) set_entry_value(&to, at, entry_value(&from, i));
}

cudaError_t launch_mark_panel_entries(cudaStream_t stream, mark_set marks, const uint64_t *key, uint32_t width,
                                      int shortest) {
  return launch(mark<in_long_run>, marks.count, stream, marks, in_long_run{{key, marks.count, width}, shortest});
}

cudaError_t launch_mark_piece_heads(cudaStream_t stream, mark_set marks, const uint64_t *key, uint32_t width, int cut) {
  return launch(mark<starts_piece>, marks.count, stream, marks, starts_piece{{key, marks.count, width}, cut});
}

cudaError_t launch_mark_sizes(cudaStream_t stream, mark_set marks, const uint32_t *start, uint32_t above,
                              uint32_t up_to) {
  return launch(mark<has_size>, marks.count, stream, marks, has_size{start, above, up_to});
}

cudaError_t launch_list_marked(cudaStream_t stream, mark_set marks, position_list list) {
  return launch(list_marked, marks.count + 1, stream, marks, list);
}

cudaError_t launch_marked_first(cudaStream_t stream, mark_set marks, int64_t marked, entry_list from, entry_list to) {
  return launch(marked_first, marks.count, stream, marks, marked, from, to);
}
