/* The limit of a sequence of partial sums whose terms fall as a mixture of geometric series. */
#ifndef TREADLE_INTEGRATE_EXTRAPOLATE_H
#define TREADLE_INTEGRATE_EXTRAPOLATE_H

typedef struct {
  double value, error;
} limit_estimate;

/* By Wynn's epsilon algorithm, allowing for up to `series` of them. It does not check that they fall, and takes the
 * sums as exact. With too few sums the error is infinite. */
limit_estimate extrapolate(const double *sums, int count, int series);

#endif
