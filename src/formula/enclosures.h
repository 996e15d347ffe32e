/* Bounds on the C library's functions, from their shapes. They allow for the library's own error, scalar or vector.
 * As in interval.h, operands are not empty. */
#ifndef TREADLE_FORMULA_ENCLOSURES_H
#define TREADLE_FORMULA_ENCLOSURES_H

#include "formula/interval.h"

typedef double real_function(double);

/* Widens values that the library computed by its error. */
interval allow_for_library(interval a);

/* For a function that only rises or only falls over `domain`, is undefined elsewhere, and stays within `range`. */
interval monotone(real_function *function, interval a, interval domain, interval range);

/* For one that falls as far as the argument `bottom`, and then rises. */
interval valley(real_function *function, interval a, double bottom);

/* For one that is exact and never falls. */
interval enclose_steps(real_function *function, interval a);

/* For the sine or cosine, whose first crest lies that share of a turn from 0. */
interval enclose_wave(real_function *function, interval a, double crest);

interval enclose_tan(interval a);
interval enclose_atan2(interval y, interval x);
interval enclose_hypot(interval a, interval b);
interval enclose_power(interval base, interval exponent);
interval enclose_modulo(interval a, interval b);

/* In special_enclosures.c. */
interval enclose_gamma(interval a);
interval enclose_log_gamma(interval a);
interval enclose_bessel_j(interval order, interval x);
interval enclose_bessel_y(interval order, interval x);
interval enclose_bessel_i(interval order, interval x);
interval enclose_bessel_k(interval order, interval x);

#endif
