/* A sum that keeps what rounding loses, so that its error does not grow with the number of terms. */
#ifndef TREADLE_BASE_COMPENSATED_H
#define TREADLE_BASE_COMPENSATED_H

#include "base/integers.h"

typedef struct {
  double rounded, lost;
} compensated;

/* Knuth's two-sum, which holds whichever is the larger. A term that is not finite makes the value NaN. */
PORTABLE void compensated_add(compensated *sum, double term) {
  double rounded = sum->rounded + term, from_term = rounded - sum->rounded;
  sum->lost += (sum->rounded - (rounded - from_term)) + (term - from_term);
  sum->rounded = rounded;
}

PORTABLE compensated compensated_join(compensated one, compensated other) {
  one.lost += other.lost;
  compensated_add(&one, other.rounded);
  return one;
}

PORTABLE double compensated_value(compensated sum) { return sum.rounded + sum.lost; }

#endif
