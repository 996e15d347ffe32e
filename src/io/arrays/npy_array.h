/* An array in NumPy's .npy format. */
#ifndef TREADLE_IO_ARRAYS_NPY_ARRAY_H
#define TREADLE_IO_ARRAYS_NPY_ARRAY_H

#include "io/binary_file.h"

#define NPY_MAGIC "\x93NUMPY"

enum { MOST_RANK = 8 };

typedef struct {
  int rank;
  int64_t extents[MOST_RANK];
} array_shape;

typedef struct {
  char kind; /* b, i, u or f for numbers; S or U for text */
  int item_bytes;
  bool big_endian, fortran_order;
  array_shape shape;
} array_layout;

/* Starts as zeros. */
typedef struct {
  array_layout layout;
  int64_t count;
  buffer items; /* as in the file */
} npy_array;

typedef struct {
  char text[MOST_RANK * sizeof ", 9223372036854775807" + sizeof "()"];
} spelt_shape;

spelt_shape spell_shape(array_shape shape);

/* These take a file of which nothing has been taken. */
bool npy_is_next(const input_file *input);
treadle_status npy_read_layout(input_file *file, bool allows_text, array_layout *layout);

/* Reads to the end of the file. Release the items even after a failure. */
treadle_status npy_read_array(input_file *file, bool allows_text, npy_array *array);

static inline bool npy_holds_text(const array_layout *layout) { return layout->kind == 'S' || layout->kind == 'U'; }

double npy_item_value(const array_layout *layout, const char *item);

/* `place` counts in the file's order. */
static inline double npy_number(const npy_array *array, int64_t place) {
  return npy_item_value(&array->layout, array->items.bytes + place * array->layout.item_bytes);
}

/* Puts an item of text into `text` as UTF-8, with a NUL after its length. False when memory runs out. */
bool npy_text(const npy_array *array, int64_t place, buffer *text);

#endif
