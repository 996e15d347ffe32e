/* One explicit step of a box of cells, for the type `real`; heat_stencil.h gives the rule.
 *
 * The box is in the cache, so loads bound it: 3, 5 or 7 vectors for each one stored, two of them unaligned, and
 * twice as many and one more where the material varies. Every cell takes the same vector code, and so has the same
 * bits in any box. Lanes beyond the end of a row hold values that no cell reads.
 *
 *              above                 At a face, the neighbouring row is the row itself, or that at the other end.
 *     g [ left  here  right ] g      Likewise the ghost g is a copy of the cell beside it, or of that at the other end.
 *              below
 *
 * Only differences are multiplied, so a constant field stays constant, and a cell is rounded once. */

#ifndef HEAT_ROWS_SHARED
#define HEAT_ROWS_SHARED

/* Constants, in each copy of the loops. */
typedef struct {
  int dimensions;
  bool has_materials, has_source;
} row_kind;

/* From a row to its neighbours along y and z, in items. */
typedef struct {
  int64_t lower[AXES], upper[AXES];
} row_reach;

PORTABLE void reach_along(const padded_layout *layout, int axis, int64_t place, row_reach *reach) {
  const int64_t stride = layout->strides[axis], last = layout->cells[axis] - 1;
  const int64_t around = layout->wraps[axis] ? last * stride : 0;
  reach->lower[axis] = place > 0 ? -stride : around;
  reach->upper[axis] = place < last ? stride : -around;
}

PORTABLE uint64_t held_from(const uint64_t *held, int64_t index) {
  return held[(uint64_t)index / HELD_WORD_BITS] >> (uint64_t)index % HELD_WORD_BITS;
}

/* The first held item from `index`; or at least `end`, if there is none before that. */
PORTABLE int64_t next_held(const uint64_t *held, int64_t index, int64_t end) {
  for (; index < end; index = (index | (HELD_WORD_BITS - 1)) + 1)
    if (held_from(held, index)) return index + __builtin_ctzll(held_from(held, index));
  return end;
}

#endif

#define ROW_LANES ((int)(VECTOR_BYTES / sizeof(real)))
#define row_vector TYPED(row_vector)
#define row_mask TYPED(row_mask)
#define row_operands TYPED(row_operands)
#define ROW_LOAD(items, index) (*(const row_vector *)((items) + (index)))

typedef real row_vector __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(real))));
typedef __typeof__((row_vector){0} < 0) row_mask;

typedef struct {
  const real *old, *conductances[AXES], *weights, *sources;
  real *next;
  const uint64_t *held;
  real ratios[AXES], scale, pulse;
  int64_t source_mask; /* of an index: 0 makes one vector of sources serve all */
} row_operands;

PORTABLE row_vector TYPED(conducted)(row_kind kind, const row_operands *in, const row_reach *reach, int64_t i) {
  const row_vector here = ROW_LOAD(in->old, i);
  const row_vector left = ROW_LOAD(in->old, i - 1) - here, right = ROW_LOAD(in->old, i + 1) - here;
  row_vector sum = kind.has_materials
                       ? ROW_LOAD(in->conductances[0], i - 1) * left + ROW_LOAD(in->conductances[0], i) * right
                       : left + right;
#pragma GCC unroll 2
  for (int axis = 1; axis < kind.dimensions; axis++) {
    const int64_t lower = i + reach->lower[axis], upper = i + reach->upper[axis];
    const row_vector below = ROW_LOAD(in->old, lower) - here, above = ROW_LOAD(in->old, upper) - here;
    if (kind.has_materials)
      sum = sum + ROW_LOAD(in->conductances[axis], lower) * below + ROW_LOAD(in->conductances[axis], i) * above;
    else
      sum += in->ratios[axis] * (below + above);
  }
  return sum;
}

PORTABLE row_vector TYPED(stepped)(row_kind kind, const row_operands *in, row_vector power, int64_t i) {
  if (kind.has_source) power += in->pulse * ROW_LOAD(in->sources, i & in->source_mask);
  if (kind.has_materials) power *= ROW_LOAD(in->weights, i);
  return ROW_LOAD(in->old, i) + in->scale * power;
}

/* Steps the vectors from *index for as long as they have held cells. Returns what is conducted into those cells. */
PORTABLE double TYPED(step_held)(row_kind kind, const row_operands *in, const row_reach *reach, int64_t *index,
                                 int64_t end) {
  row_mask lane_bits;
  for (int lane = 0; lane < ROW_LANES; lane++) lane_bits[lane] = 1 << lane;
  row_vector taken = {0};
  int64_t i = *index;
  for (int bits; i < end && (bits = (int)(held_from(in->held, i) % (1U << ROW_LANES))); i += ROW_LANES) {
    const row_mask is_held = (lane_bits & bits) != 0;
    const row_vector power = TYPED(conducted)(kind, in, reach, i), moved = TYPED(stepped)(kind, in, power, i);
    *(row_vector *)(in->next + i) =
        (row_vector)(((row_mask)ROW_LOAD(in->old, i) & is_held) | ((row_mask)moved & ~is_held));
    taken += (row_vector)((row_mask)power & is_held);
  }
  *index = i;
  double sum = 0;
  for (int lane = 0; lane < ROW_LANES; lane++) sum += taken[lane];
  return sum;
}

PORTABLE double TYPED(step_rows)(row_kind kind, const padded_layout *layout, const row_operands *in,
                                 const cell_box *box) {
  const int64_t width = round_up(box->upper[0] - box->lower[0], ROW_LANES);
  double taken = 0;
  row_reach reach = {{0}, {0}};
  for (int64_t z = box->lower[2]; z < box->upper[2]; z++) {
    if (kind.dimensions > 2) reach_along(layout, 2, z, &reach);
    for (int64_t y = box->lower[1]; y < box->upper[1]; y++) {
      if (kind.dimensions > 1) reach_along(layout, 1, y, &reach);
      int64_t i = box->lower[0] + y * layout->strides[1] + z * layout->strides[2];
      for (const int64_t end = i + width; i < end;) {
        const int64_t free_end = in->held ? least(end, next_held(in->held, i, end) & -ROW_LANES) : end;
#pragma GCC unroll 2
        for (; i < free_end; i += ROW_LANES)
          *(row_vector *)(in->next + i) = TYPED(stepped)(kind, in, TYPED(conducted)(kind, in, &reach, i), i);
        if (i < end) taken += TYPED(step_held)(kind, in, &reach, &i, end);
      }
    }
  }
  return taken;
}

static void TYPED(fill_ghosts)(const padded_layout *layout, real *old, const cell_box *box) {
  const int64_t last = layout->cells[0] - 1, around = layout->wraps[0] ? last : 0;
  const bool has_first = box->lower[0] == 0, has_last = box->upper[0] > last;
  for (int64_t z = box->lower[2]; (has_first || has_last) && z < box->upper[2]; z++)
#pragma GCC unroll 1
    for (int64_t y = box->lower[1]; y < box->upper[1]; y++) {
      real *row = old + y * layout->strides[1] + z * layout->strides[2];
      if (has_first) row[-1] = row[around];
      if (has_last) row[last + 1] = row[last - around];
    }
}

PORTABLE double TYPED(step_rows_in)(int dimensions, const heat_stencil *stencil, const row_operands *in,
                                    const cell_box *box) {
  const padded_layout *layout = &stencil->layout;
  if (in->weights && stencil->has_source) return TYPED(step_rows)((row_kind){dimensions, true, true}, layout, in, box);
  if (in->weights) return TYPED(step_rows)((row_kind){dimensions, true, false}, layout, in, box);
  if (stencil->has_source) return TYPED(step_rows)((row_kind){dimensions, false, true}, layout, in, box);
  return TYPED(step_rows)((row_kind){dimensions, false, false}, layout, in, box);
}

static double TYPED(step_box)(const heat_stencil *stencil, const stencil_step *step, const cell_box *box) {
  const row_vector uniform_source = (row_vector){0} + (real)stencil->source.uniform;
  const real *weights = stencil->weight.cells.items, *sources = stencil->source.cells.items;
  const stencil_values *along = stencil->conductances;
  const row_operands in = {.old = step->old,
                           .conductances = {along[0].cells.items, along[1].cells.items, along[2].cells.items},
                           .weights = weights,
                           .sources = sources ? sources : (const real *)&uniform_source,
                           .next = step->next,
                           .held = stencil->held,
                           .ratios = {1, (real)along[1].uniform, (real)along[2].uniform},
                           .scale = (real)(weights ? step->dt : step->dt * stencil->weight.uniform),
                           .pulse = (real)step->pulse,
                           .source_mask = sources ? -1 : 0};
  TYPED(fill_ghosts)(&stencil->layout, step->old, box);
  if (stencil->layout.dimensions == 1) return TYPED(step_rows_in)(1, stencil, &in, box);
  if (stencil->layout.dimensions == 2) return TYPED(step_rows_in)(2, stencil, &in, box);
  return TYPED(step_rows_in)(3, stencil, &in, box);
}

#include "backend/cpu/heat_patches.inc"

#undef ROW_LANES
#undef ROW_LOAD
#undef row_vector
#undef row_mask
#undef row_operands
