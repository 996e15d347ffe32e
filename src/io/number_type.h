/* The numbers of matrix and vector files, which are kept as floats or as doubles. */
#ifndef TREADLE_IO_NUMBER_TYPE_H
#define TREADLE_IO_NUMBER_TYPE_H

#include "treadle/vector.h"

#include <math.h>
#include <stddef.h>

static inline size_t stored_bytes(treadle_number_type type) {
  return type == TREADLE_FLOAT ? sizeof(float) : sizeof(double);
}

static inline double stored_number(treadle_number_type type, const void *numbers, int64_t place) {
  return type == TREADLE_FLOAT ? ((const float *)numbers)[place] : ((const double *)numbers)[place];
}

static inline void store_number(treadle_number_type type, void *numbers, int64_t place, double number) {
  if (type == TREADLE_FLOAT)
    ((float *)numbers)[place] = (float)number;
  else
    ((double *)numbers)[place] = number;
}

static inline bool overflows_float(double number) { return isinf((float)number) && !isinf(number); }
static inline bool vanishes_in_float(double number) { return (float)number == 0 && number != 0; }

#define OVERFLOWS_FLOAT "is too large for a float: use double precision"
#define VANISHES_IN_FLOAT "is too small for a float: it and any like it are read as 0"

#endif
