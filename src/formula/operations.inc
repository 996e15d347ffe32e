/* Every operation, a row each. The file that includes this defines
 *
 *   OPERATION(name, spelling, operand count, value, bounds, shape)
 *
 * value      an expression in the doubles a, b and c that is valid in both C and CUDA, given arithmetic.h
 * bounds     an expression in the intervals a, b and c; see interval.h and enclosures.h
 * shape      an expression in the intervals a and b, and r, the bounds; see shape.h. `if` has a rule of its own
 *
 * A row whose spelling is a name is a function that formulas can call. */
/* clang-format off */
OPERATION(ADD,        "+",       2, a + b,                      interval_add(a, b),                      polynomial(1, 1))
OPERATION(SUBTRACT,   "-",       2, a - b,                      interval_subtract(a, b),                 polynomial(1, 1))
OPERATION(MULTIPLY,   "*",       2, (a) * (b),                  interval_multiply(a, b),                 polynomial(large(b), large(a)))
OPERATION(DIVIDE,     "/",       2, a / b,                      interval_divide(a, b),                   quotient_shape(b, r))
OPERATION(NEGATE,     "-",       1, -a,                         interval_negate(a),                      polynomial(1, 0))
OPERATION(SQUARE,     "^2",      1, (a) * (a),                  interval_square(a),                      polynomial(2 * large(a), 0))
OPERATION(CUBE,       "^3",      1, (a) * (a) * (a),            interval_cube(a),                        polynomial(3 * large(a) * large(a), 0))
OPERATION(POWER,      "pow",     2, strict(a, b, pow(a, b)),    enclose_power(a, b),                     power_shape(a, b, r))

OPERATION(LESS,       "<",       2, strict(a, b, a < b),        interval_less(a, b),                     switching(!is_point(r)))
OPERATION(AT_MOST,    "<=",      2, strict(a, b, a <= b),       interval_not(interval_less(b, a)),       switching(!is_point(r)))
OPERATION(EQUAL,      "==",      2, strict(a, b, a == b),       interval_equal(a, b),                    switching(!is_point(r)))
OPERATION(UNEQUAL,    "!=",      2, strict(a, b, a != b),       interval_not(interval_equal(a, b)),      switching(!is_point(r)))
OPERATION(IF,         "if",      3, choose(a, b, c),            interval_choose(a, b, c),                switching(true))
OPERATION(MIN,        "min",     2, lesser(a, b),               interval_min(a, b),                      choosing(a.high <= b.low, b.high <= a.low))
OPERATION(MAX,        "max",     2, greater(a, b),              interval_max(a, b),                      choosing(a.low >= b.high, b.low >= a.high))
OPERATION(ABS,        "abs",     1, fabs(a),                    interval_abs(a),                         kinked(a))
OPERATION(SIGN,       "sign",    1, sign_of(a),                 enclose_steps(sign_of, a),               switching(!is_point(r)))
OPERATION(FLOOR,      "floor",   1, floor(a),                   enclose_steps(floor, a),                 stepping(r))
OPERATION(CEIL,       "ceil",    1, ceil(a),                    enclose_steps(ceil, a),                  stepping(r))
OPERATION(ROUND,      "round",   1, round(a),                   enclose_steps(round, a),                 stepping(r))
OPERATION(MOD,        "mod",     2, modulo(a, b),               enclose_modulo(a, b),                    wrapping(a, b))

OPERATION(SQRT,       "sqrt",    1, sqrt(a),                    interval_sqrt(a),                        root_shape(a, r))
OPERATION(CBRT,       "cbrt",    1, cbrt(a),                    monotone(cbrt, a, REALS, REALS),         root_shape(a, r))
OPERATION(HYPOT,      "hypot",   2, strict(a, b, hypot(a, b)),  enclose_hypot(a, b),                     hypot_shape(r))
OPERATION(EXP,        "exp",     1, exp(a),                     monotone(exp, a, REALS, from(0)),        growing(a, large(r)))
OPERATION(EXP2,       "exp2",    1, exp2(a),                    monotone(exp2, a, REALS, from(0)),       growing(a, large(r)))
OPERATION(EXPM1,      "expm1",   1, expm1(a),                   monotone(expm1, a, REALS, from(-1)),     growing(a, 1 + r.high))
OPERATION(LOG,        "log",     1, log(a),                     monotone(log, a, from(0), REALS),        logarithm_shape(a))
OPERATION(LOG2,       "log2",    1, log2(a),                    monotone(log2, a, from(0), REALS),       logarithm_shape(a))
OPERATION(LOG10,      "log10",   1, log10(a),                   monotone(log10, a, from(0), REALS),      logarithm_shape(a))
OPERATION(LOG1P,      "log1p",   1, log1p(a),                   monotone(log1p, a, from(-1), REALS),     logarithm_shape(interval_add(point(1), a)))

OPERATION(SIN,        "sin",     1, within_unit(sin(a)),        enclose_wave(sin, a, 0.25),              waving(a))
OPERATION(COS,        "cos",     1, within_unit(cos(a)),        enclose_wave(cos, a, 0),                 waving(a))
OPERATION(TAN,        "tan",     1, tan(a),                     enclose_tan(a),                          tangent_shape(a, r))
OPERATION(ASIN,       "asin",    1, asin(a),                    monotone(asin, a, UNIT, REALS),          arcsine_shape(a, false))
OPERATION(ACOS,       "acos",    1, acos(a),                    monotone(acos, a, UNIT, from(0)),        arcsine_shape(a, false))
OPERATION(ATAN,       "atan",    1, atan(a),                    monotone(atan, a, REALS, REALS),         bending(a, 2))
OPERATION(ATAN2,      "atan2",   2, atan2(a, b),                enclose_atan2(a, b),                     angle_shape(a, b))
OPERATION(SINH,       "sinh",    1, sinh(a),                    monotone(sinh, a, REALS, REALS),         growing(a, 1 + large(r)))
OPERATION(COSH,       "cosh",    1, cosh(a),                    valley(cosh, a, 0),                      growing(a, large(r)))
OPERATION(TANH,       "tanh",    1, within_unit(tanh(a)),       monotone(tanh, a, REALS, UNIT),          saturating(a, r))
OPERATION(ASINH,      "asinh",   1, asinh(a),                   monotone(asinh, a, REALS, REALS),        bending(a, 1))
OPERATION(ACOSH,      "acosh",   1, acosh(a),                   monotone(acosh, a, from(1), from(0)),    arcsine_shape(a, false))
OPERATION(ATANH,      "atanh",   1, atanh(a),                   monotone(atanh, a, UNIT, REALS),         arcsine_shape(a, true))

OPERATION(ERF,        "erf",     1, within_unit(erf(a)),        monotone(erf, a, REALS, UNIT),           error_function_shape(a))
OPERATION(ERFC,       "erfc",    1, erfc(a),                    monotone(erfc, a, REALS, from(0)),       error_function_shape(a))
OPERATION(GAMMA,      "gamma",   1, tgamma(a),                  enclose_gamma(a),                        gamma_shape(a, r, false))
OPERATION(LGAMMA,     "lgamma",  1, log_gamma(a),               enclose_log_gamma(a),                    gamma_shape(a, r, true))
OPERATION(J0,         "j0",      1, bessel_j(0, a),             enclose_bessel_j(point(0), a),           first_kind_shape(point(0), a, r))
OPERATION(J1,         "j1",      1, bessel_j(1, a),             enclose_bessel_j(point(1), a),           first_kind_shape(point(1), a, r))
OPERATION(Y0,         "y0",      1, bessel_y(0, a),             enclose_bessel_y(point(0), a),           second_kind_shape(point(0), a, r))
OPERATION(Y1,         "y1",      1, bessel_y(1, a),             enclose_bessel_y(point(1), a),           second_kind_shape(point(1), a, r))
OPERATION(BESSEL_J,   "besselj", 2, bessel_j(a, b),             enclose_bessel_j(a, b),                  first_kind_shape(a, b, r))
OPERATION(BESSEL_Y,   "bessely", 2, bessel_y(a, b),             enclose_bessel_y(a, b),                  second_kind_shape(a, b, r))
OPERATION(BESSEL_I,   "besseli", 2, bessel_i(a, b),             enclose_bessel_i(a, b),                  modified_first_kind_shape(a, b, r))
OPERATION(BESSEL_K,   "besselk", 2, bessel_k(a, b),             enclose_bessel_k(a, b),                  modified_second_kind_shape(a, b, r))
/* clang-format on */
#undef OPERATION
