/* Limits of partial sums, whose stated errors must cover the true ones. */
#include "check.h"
#include "integrate/extrapolate.h"

#include <float.h>
#include <math.h>

enum { MOST_TERMS = 400, SERIES = 5 };

static double geometric(int k) { return pow(0.9, k); }
static double two_geometric(int k) { return pow(0.9, k) - 3 * pow(0.5, k); }
static double beside_a_logarithm(int k) { return (k + 1) * pow(0.75, k); }
static double alternating(int k) { return (k % 2 ? -1.0 : 1.0) / (k + 1); }
static double inverse_square(int k) { return pow(k + 1, -2); }
static double only_the_first(int k) { return k == 0; }

static limit_estimate limit_of(double (*term)(int), int count, int series) {
  double sums[MOST_TERMS];
  long double sum = 0;
  for (int k = 0; k < count; k++) sums[k] = (double)(sum += term(k));
  return extrapolate(sums, count, series);
}

/* The sums are taken as exact, so their rounding is allowed besides. */
static void check_limit(limit_estimate found, double exact, double most_error) {
  CHECK(found.error <= most_error);
  CHECK_CLOSE(found.value, exact, found.error + 256 * DBL_EPSILON * fabs(exact));
}

static void mixtures_of_series_are_summed(void) {
  check_limit(limit_of(geometric, 8, 1), 10, 1e-11);
  check_limit(limit_of(two_geometric, 12, 2), 4, 1e-10);
  check_limit(limit_of(beside_a_logarithm, 16, 2), 16, 1e-10);
  check_limit(limit_of(alternating, 30, SERIES), M_LN2, 1e-12);
}

static void too_few_series_show_in_the_error(void) {
  limit_estimate found = limit_of(two_geometric, 12, 1);
  CHECK(found.error > 1e-3);
  CHECK_CLOSE(found.value, 4, found.error);
}

static void a_slow_power_is_not_trusted(void) {
  for (int count = 10; count <= MOST_TERMS; count += 13)
    check_limit(limit_of(inverse_square, count, SERIES), M_PI * M_PI / 6, 1);
}

static void equal_sums_are_their_own_limit(void) { check_limit(limit_of(only_the_first, 20, SERIES), 1, 0); }

static void too_few_sums_give_no_estimate(void) {
  for (int count = 0; count <= 2; count++) CHECK(limit_of(geometric, count, SERIES).error == INFINITY);
}

int main(void) {
  RUN(mixtures_of_series_are_summed);
  RUN(too_few_series_show_in_the_error);
  RUN(a_slow_power_is_not_trusted);
  RUN(equal_sums_are_their_own_limit);
  RUN(too_few_sums_give_no_estimate);
  return 0;
}
