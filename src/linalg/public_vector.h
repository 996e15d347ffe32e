/* The caller's vector as the library sees it. */
#ifndef TREADLE_LINALG_PUBLIC_VECTOR_H
#define TREADLE_LINALG_PUBLIC_VECTOR_H

#include "backend/backend.h"
#include "treadle/vector.h"

struct treadle_vector {
  backend *home;
  vectors block; /* if wrapped, neither padded nor aligned beyond one number */
  int64_t length;
  int columns;
  void *owned; /* NULL if wrapped */
};

/* Starts an operation on its first vector, as home_resume() does. */
treadle_status vector_resume(treadle_context *context, const char *name, const treadle_vector *vector);

/* Refuses `vector`, by `name`, unless it is there and has this home, type, length and count of columns. */
treadle_status vector_expect(treadle_context *context, const char *name, const treadle_vector *vector,
                             const backend *home, number_type type, int64_t length, int columns);

bool vectors_overlap(const treadle_vector *one, const treadle_vector *other);

#endif
