/* Chooses the layout of each copy of a sparse matrix from its entries, and says what it chose. */
#include "backend/cuda/matrix.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  PANEL_ROUNDING = 256,
  MOST_PANEL_WIDTH = (1 << 16) - PANEL_ROUNDING, /* an index, and the one that pads, have 16 bits */
  SHORTEST_PANEL_PIECE = 3,                      /* a piece's slot costs about as much as two scattered entries */

  MOST_CSR_ENTRIES = 1 << 20, /* beyond this, slices gain more than their further launches cost */
  MOST_CSR_STEPS = 32,        /* that one thread takes along a row */

  MOST_BANDED_LENGTH = 32, /* in longer rows, the panels' short indices save more than their slots cost */
  BANDED_SAMPLES = 1024,

  BANDED_PERCENT = 70,         /* of entries beside the next row's, from which a warp's gather reads whole lines */
  LEAST_PANEL_PERCENT = 10,    /* of entries: fewer do not pay for giving outputs a second pass */
  LEAST_SCATTERED_PERCENT = 8, /* of entries: fewer do not pay for a launch of their own */

  /* Bins cost two launches and a read of the input. */
  LEAST_BINNED_ENTRIES = 1 << 22,
  LEAST_BINNED_USES = 2 /* of each input */
};

/* TREADLE_GPU_LAYOUT overrules the choice, so that tests and benchmarks can reach every layout with any matrix. */
typedef enum { ANY_LAYOUT, CSR_LAYOUT, GATHER_LAYOUT, PANEL_LAYOUT, BIN_LAYOUT } forced_layout;

static forced_layout layout_from_environment(void) {
  const char *name = getenv("TREADLE_GPU_LAYOUT");
  if (!name) return ANY_LAYOUT;
  if (strcmp(name, "csr") == 0) return CSR_LAYOUT;
  if (strcmp(name, "gather") == 0) return GATHER_LAYOUT;
  if (strcmp(name, "bins") == 0) return BIN_LAYOUT;
  return strcmp(name, "panels") == 0 ? PANEL_LAYOUT : ANY_LAYOUT;
}

static uint32_t width_within(const builder *b, int64_t shared_bytes) {
  int64_t inputs = (shared_bytes - (int64_t)sizeof(double)) / input_bytes(b);
  return (uint32_t)least(MOST_PANEL_WIDTH, inputs / PANEL_ROUNDING * PANEL_ROUNDING);
}

/* Wide panels leave less cache, which is worth it only to get by with one or two of them. */
static uint32_t panel_width(const builder *b, int64_t inputs) {
  uint32_t usual = width_within(b, b->gpu->shared_bytes), wide = width_within(b, b->gpu->wide_shared_bytes);
  int64_t panels = divide_up(inputs, wide);
  return b->one_precision && panels <= 2 && panels < divide_up(inputs, usual) ? wide : usual;
}

/* Enough threads for a usual row to take two steps, and for the longest to take no more than is allowed. */
static int csr_team(int64_t mean_length, int64_t longest) {
  int team = 1;
  while (team < WARP && (2 * team < mean_length || (int64_t)team * MOST_CSR_STEPS < longest)) team *= 2;
  return team;
}

/* Leaves the layout as it is if some row is too long. */
static treadle_status try_csr(builder *b, entry_list sorted, bool forced, sparse_layout *layout) {
  gpu_link *gpu = b->gpu;
  plain_rows csr = {0};
  unsigned long long *counter = NULL, longest = 0;
  TRY(POOL_TAKE(b->kept, csr.start, layout->outputs + 1));
  TRY(SCRATCH_ZEROS(b, counter, 1));
  CUDA_TRY(gpu, launch_find_outputs(gpu->stream, sorted, layout->outputs, csr.start, counter));
  TRY(gpu_download(gpu, &longest, counter, sizeof longest));
  if (!forced && longest > (uint64_t)WARP * MOST_CSR_STEPS) {
    pool_release(b->kept, csr.start);
    return TREADLE_OK;
  }
  csr.team = csr_team(sorted.count / greatest(1, layout->outputs), (int64_t)longest);
  TRY(POOL_TAKE(b->kept, csr.index, sorted.count));
  if (sorted.value) TRY(values_take(b, sorted.count, &csr.values));
  layout->csr = csr;
  return gpu_check(gpu, launch_fill_csr(gpu->stream, sorted, csr));
}

static treadle_status is_banded(builder *b, entry_list sorted, int64_t outputs, bool *banded) {
  unsigned long long *counter = NULL, close = 0;
  *banded = false;
  if (sorted.count == 0 || sorted.count > MOST_BANDED_LENGTH * outputs) return TREADLE_OK;
  TRY(SCRATCH_ZEROS(b, counter, 1));
  CUDA_TRY(b->gpu, launch_count_banded(b->gpu->stream, sorted, BANDED_SAMPLES, counter));
  TRY(gpu_download(b->gpu, &close, counter, sizeof close));
  *banded = 100 * close >= (uint64_t)BANDED_PERCENT * BANDED_SAMPLES;
  return TREADLE_OK;
}

/* The entries that go through panels: none, all, or those that it leaves marked. */
static treadle_status choose_panel_entries(builder *b, entry_list sorted, const slice_set *panels, bool forced,
                                           mark_set *marks, int64_t *count) {
  *count = sorted.count;
  if (panels->inputs <= panels->width) return TREADLE_OK;
  TRY(marks_reserve(b, sorted.count, marks));
  CUDA_TRY(b->gpu, launch_mark_panel_entries(b->gpu->stream, *marks, sorted.key, panels->width, SHORTEST_PANEL_PIECE));
  TRY(marks_count(b, *marks, count));
  if (forced) return TREADLE_OK;
  if (100 * *count < LEAST_PANEL_PERCENT * sorted.count) *count = 0;
  if (100 * (sorted.count - *count) < LEAST_SCATTERED_PERCENT * sorted.count) *count = sorted.count;
  return TREADLE_OK;
}

/* A gather moves a sector of the second cache for each entry, and slows down as the input outgrows that cache. Bins
 * move 13 bytes of memory for a float, 4 more if it has a value, and 21 or 29 for a double. Renumbered inputs
 * stay in the cache for longer. */
static bool bins_pay(const builder *b, const sparse_layout *layout, entry_list scattered) {
  enum {
    ONES_MB = 2,
    FLOATS_MB = 12,
    DOUBLES_MB = 32,
    RENUMBERED_DOUBLES_MB = 128
  }; /* of input, from which they pay */
  int64_t megabytes =
      b->floats ? (scattered.value ? FLOATS_MB : ONES_MB) : (layout->input_place ? RENUMBERED_DOUBLES_MB : DOUBLES_MB);
  return layout->inputs * input_bytes(b) > megabytes << 20 &&
         scattered.count >= greatest(LEAST_BINNED_ENTRIES, LEAST_BINNED_USES * layout->inputs);
}

static entry_list entries_from(entry_list all, int64_t first) {
  void *value = all.value ? (char *)all.value + (size_t)first * number_bytes(all.type) : NULL;
  return (entry_list){all.count - first, all.key + first, value, all.type};
}

/* If this is the `last` use of the two lists, the one that is not laid out is released first, to lower the peak. */
static treadle_status lay_out_slices(builder *b, entry_list sorted, entry_list spare, bool last, forced_layout forced,
                                     sparse_layout *layout) {
  mark_set marks = {0};
  int64_t in_panels = 0;
  bool banded = false;
  if (forced == ANY_LAYOUT) TRY(is_banded(b, sorted, layout->outputs, &banded));
  if (forced == PANEL_LAYOUT || (forced == ANY_LAYOUT && !banded))
    TRY(choose_panel_entries(b, sorted, &layout->panels, forced == PANEL_LAYOUT, &marks, &in_panels));
  bool mixed = in_panels > 0 && in_panels < sorted.count;
  if (mixed) CUDA_TRY(b->gpu, launch_marked_first(b->gpu->stream, marks, in_panels, sorted, spare));
  if (last) entries_release(b, mixed ? sorted : spare);

  entry_list all = mixed ? spare : sorted, scattered = entries_from(all, in_panels);
  all.count = in_panels;
  bool wants_bins = forced == BIN_LAYOUT || (forced == ANY_LAYOUT && !banded && bins_pay(b, layout, scattered));
  if (wants_bins && bins_fit(b, layout, scattered.count)) {
    uint64_t *key = mixed || last ? scattered.key : spare.key;
    TRY(plan_bins(b, scattered, key, layout));
    scattered.key = key;
  }
  return build_slices(b, all, scattered, layout);
}

static treadle_status lay_out(builder *b, entry_list *entries, entry_list *spare, entry_order order, bool last,
                              sparse_layout *layout) {
  forced_layout forced = layout_from_environment();
  uint32_t width = panel_width(b, layout->inputs), *old_input = NULL;
  layout->given_inputs = layout->inputs;
  layout->panels = (slice_set){.width = width, .tile_bytes = (int)(width * input_bytes(b))};
  if (b->one_precision && forced != CSR_LAYOUT) TRY(consider_renumbering(b, *entries, layout, &old_input));
  layout->panels.inputs = layout->inputs;
  layout->scattered = (slice_set){.inputs = layout->inputs, .width = WHOLE_WIDTH};
  TRY(sort_entries(b, entries, spare, old_input ? IN_NO_ORDER : order, layout->outputs, layout->inputs));

  bool is_small = !old_input && entries->count + layout->outputs <= MOST_CSR_ENTRIES;
  if (forced == CSR_LAYOUT || (forced == ANY_LAYOUT && is_small))
    TRY(try_csr(b, *entries, forced == CSR_LAYOUT, layout));
  if (!layout->csr.start) TRY(lay_out_slices(b, *entries, *spare, last, forced, layout));
  if (old_input && !last) CUDA_TRY(b->gpu, launch_renumber(b->gpu->stream, *entries, KEY_INPUT, old_input));
  pool_release(&b->scratch, old_input);
  return TREADLE_OK;
}

treadle_status build_sparse_pair(builder *b, entry_list entries, entry_order order, sparse_layout *first,
                                 sparse_layout *second) {
  entry_list spare;
  TRY(entries_take(b, entries.count, entries.value, &spare));
  TRY(lay_out(b, &entries, &spare, order, false, first));
  CUDA_TRY(b->gpu, launch_swap_key_halves(b->gpu->stream, entries));
  return lay_out(b, &entries, &spare, IN_INPUT_ORDER, true, second);
}

static const char *name_of(const gpu_matrix *x, const sparse_layout *layout) {
  if (x->base.dense) return "dense";
  if (layout->csr.start) return "csr";
  if (layout->binned.bins) return layout->panels.count ? "panels+bins" : "bins";
  if (layout->panels.count == 0) return "gather";
  return layout->scattered.count ? "panels+gather" : "panels";
}

void gpu_describe_matrix(const matrix *x, treadle_matrix_info *info) {
  const gpu_matrix *own = (const gpu_matrix *)x;
  snprintf(info->layout, sizeof info->layout, "%s", name_of(own, &own->plain));
  snprintf(info->transposed_layout, sizeof info->transposed_layout, "%s", name_of(own, &own->transposed));
  info->bytes = own->pool.held_bytes;
}
