#include "backend/cpu/heat_layout.h"

#include "base/memory.h"

#include <string.h>

enum {
  SHORT_ROW = 160,        /* cells; below this, padding may take two arrays beyond two and a half fields */
  STAGGER_BYTES = 21 * 64 /* a load waits for a recent store at the same place in another 4 KiB page */
};

/* Lines that lie a large power of two apart compete for the same few sets of the cache. An odd multiple of a smaller
 * one spreads them, and wastes at most 2 / `parts` of the memory. */
static int64_t spread(int64_t items, int64_t lanes, int64_t parts) {
  enum { MOST_VECTORS = 128 }; /* about the width of a tile */
  int64_t quantum = lanes;
  while (2 * quantum * parts <= items && quantum < MOST_VECTORS * lanes) quantum *= 2;
  return quantum == lanes ? items : (divide_up(items, quantum) | 1) * quantum;
}

padded_layout padded_layout_of(const body *b, bool is_float, int vector_bytes) {
  const int64_t *cells = b->grid.cells, body_strides[AXES] = {1, cells[0], cells[0] * cells[1]};
  padded_layout layout = {.dimensions = b->grid.dimensions, .is_float = is_float, .body_axes = {0, 1, 2}};
  layout.lanes = vector_bytes / (int)padded_item_bytes(&layout);

  const int longest = cells[2] > cells[1] ? 2 : 1;
  if (cells[0] < SHORT_ROW && cells[longest] >= least(SHORT_ROW, 2 * cells[0])) {
    layout.body_axes[0] = longest;
    layout.body_axes[longest] = 0;
  }
  for (int axis = 0; axis < AXES; axis++) {
    const int body_axis = layout.body_axes[axis];
    layout.cells[axis] = cells[body_axis];
    layout.body_strides[axis] = body_strides[body_axis];
    layout.wraps[axis] = b->faces[2 * body_axis].kind == FACE_PERIODIC;
  }
  layout.strides[0] = 1;
  layout.strides[1] = spread(round_up(layout.cells[0], layout.lanes) + layout.lanes, layout.lanes, 32);
  layout.strides[2] = spread(layout.strides[1] * layout.cells[1], layout.lanes, 128);
  layout.items = layout.strides[2] * layout.cells[2];
  return layout;
}

int64_t padded_array_bytes(const padded_layout *layout) {
  return layout->items * padded_item_bytes(layout) + MOST_PADDED_ARRAYS * STAGGER_BYTES;
}

padded_array padded_allocate(const padded_layout *layout, int number) {
  char *block = allocate(padded_array_bytes(layout), 1);
  return (padded_array){block, block ? block + (number + 1) * STAGGER_BYTES : NULL};
}

void padded_clear(const padded_layout *layout, void *items, int threads) {
  const int64_t bytes = layout->items * padded_item_bytes(layout);
#pragma omp parallel for num_threads(threads) if (threads > 1)
  for (int share = 0; share < threads; share++) {
    const int64_t start = share_start(bytes, share, threads);
    memset((char *)items + start, 0, (size_t)(share_start(bytes, share + 1, threads) - start));
  }
}

padded_run padded_run_at(const padded_layout *layout, int64_t cell, int64_t end) {
  const int along = layout->body_axes[0];
  padded_run run = {.cell = cell, .stride = layout->strides[along]};
  for (int axis = 0; axis < layout->dimensions; axis++) {
    run.place[axis] = cell / layout->body_strides[axis] % layout->cells[axis];
    run.index += run.place[axis] * layout->strides[axis];
  }
  run.count = least(end - cell, layout->cells[along] - run.place[along]);
  return run;
}

static void copy_items(const padded_layout *layout, int64_t count, const void *from, int64_t from_index,
                       int64_t from_stride, void *to, int64_t to_index, int64_t to_stride) {
  const int64_t bytes = padded_item_bytes(layout);
  if (from_stride == 1 && to_stride == 1) {
    memcpy((char *)to + to_index * bytes, (const char *)from + from_index * bytes, (size_t)(count * bytes));
    return;
  }
  for (int64_t i = 0; i < count; i++, from_index += from_stride, to_index += to_stride)
    padded_set(layout->is_float, to, to_index, padded_get(layout->is_float, from, from_index));
}

void padded_pack(const padded_layout *layout, const void *values, int64_t first, int64_t end, void *items) {
  for (padded_run run; first < end; first += run.count) {
    run = padded_run_at(layout, first, end);
    copy_items(layout, run.count, values, first, 1, items, run.index, run.stride);
  }
}

void padded_unpack(const padded_layout *layout, const void *items, int64_t first, int64_t end, void *values) {
  for (padded_run run; first < end; first += run.count) {
    run = padded_run_at(layout, first, end);
    copy_items(layout, run.count, items, run.index, run.stride, values, first, 1);
  }
}
