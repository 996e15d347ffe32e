#include "integrate/extrapolate.h"

#include <math.h>

enum {
  MOST_SERIES = 5,
  STRIDES = 32 /* a long sequence is thinned to so many terms, since nearly equal ones magnify rounding */
};

/* A limit is compared with the one from this share of the sequence earlier. */
#define LOOK_BACK 0.2

/* From the 2 * series + 1 sums that end at `last`. */
static double wynn(const double *last, int stride, int series) {
  long double before[2 * MOST_SERIES + 1] = {0}, column[2 * MOST_SERIES + 1] = {0}, best = *last;
  for (int i = 0; i <= 2 * series; i++) column[i] = last[-(long)i * stride];
  for (int order = 1; order <= 2 * series; order++) {
    for (int i = 0; i <= 2 * series - order; i++) {
      if (column[i] == column[i + 1]) return (double)best;
      long double next = before[i + 1] + 1 / (column[i] - column[i + 1]);
      before[i] = column[i];
      column[i] = next;
    }
    before[2 * series - order + 1] = column[2 * series - order + 1];
    if (order % 2 == 0) best = column[0];
  }
  return (double)best;
}

/* Neighbouring limits agree even when the terms fall only as a power, and both are wrong. One from well before does
 * not. */
limit_estimate extrapolate(const double *sums, int count, int series) {
  limit_estimate best = {count ? sums[count - 1] : 0, INFINITY};
  int stride = count / STRIDES + 1, lag = (int)fmax(2 * stride, LOOK_BACK * count);
  for (int used = 0; used <= series && used <= MOST_SERIES && 2 * used * stride + lag < count; used++) {
    const double *last = sums + count - 1;
    double value = wynn(last, stride, used);
    double change = fabs(value - wynn(last - stride, stride, used)) + fabs(value - wynn(last - lag, stride, used));
    double error = change / LOOK_BACK;
    if (error < best.error) best = (limit_estimate){value, error};
  }
  return best;
}
