/* Where explicit steps keep a body's cells: in rows of whole vectors, with a ghost cell at each end.
 *
 *   ... g | c c c c | c c c c | c g . . | . . . g | c c c c | ...
 *         ^ a row                                 ^ the next
 *
 * Rows run along x, unless that would leave them short. All axes here are numbered in the layout's order. */
#ifndef TREADLE_BACKEND_CPU_HEAT_LAYOUT_H
#define TREADLE_BACKEND_CPU_HEAT_LAYOUT_H

#include "backend/body.h"

typedef struct {
  int dimensions, lanes;
  bool is_float;
  int body_axes[AXES]; /* an exchange of two axes at most, so it maps both ways */
  bool wraps[AXES];
  int64_t cells[AXES], strides[AXES], body_strides[AXES];
  int64_t items; /* with the padding */
} padded_layout;

/* From `lower` to just before `upper`. Along a row it starts with a vector, and ends with one or with the row. */
typedef struct {
  int64_t lower[AXES], upper[AXES];
} cell_box;

/* `block` is from allocate(), and could hold the field too. */
typedef struct {
  void *block, *items;
} padded_array;

padded_layout padded_layout_of(const body *b, bool is_float, int vector_bytes);

static inline int64_t padded_item_bytes(const padded_layout *layout) {
  return layout->is_float ? sizeof(float) : sizeof(double);
}

PORTABLE double padded_get(bool is_float, const void *items, int64_t index) {
  return is_float ? ((const float *)items)[index] : ((const double *)items)[index];
}

PORTABLE void padded_set(bool is_float, void *items, int64_t index, double value) {
  if (is_float)
    ((float *)items)[index] = (float)value;
  else
    ((double *)items)[index] = value;
}

/* Arrays that are used together have different numbers, which keep them apart in the cache. */
enum { MOST_PADDED_ARRAYS = 8 };
int64_t padded_array_bytes(const padded_layout *layout);

/* Not yet touched; `block` is NULL if memory runs out. */
padded_array padded_allocate(const padded_layout *layout, int number);
void padded_clear(const padded_layout *layout, void *items, int threads);

/* As many cells from `cell` towards `end` as lie in one line along the body's x. */
typedef struct {
  int64_t cell, count;
  int64_t index, stride;
  int64_t place[AXES]; /* of the first */
} padded_run;

padded_run padded_run_at(const padded_layout *layout, int64_t cell, int64_t end);

/* Copy cells `first` to just before `end`, between the field's order and the layout's. */
void padded_pack(const padded_layout *layout, const void *values, int64_t first, int64_t end, void *items);
void padded_unpack(const padded_layout *layout, const void *items, int64_t first, int64_t end, void *values);

#endif
