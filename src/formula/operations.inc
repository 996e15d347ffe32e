/* Every operation, a row each. The file that includes this defines
 *
 *   OPERATION(name, spelling, operand count, value, bounds, switching)
 *
 * value      an expression in the doubles a, b and c that is valid in both C and CUDA, given arithmetic.h
 * bounds     an expression in the intervals a, b and c; see interval.h and enclosures.h
 * switching  where it has a kink or a jump; see operations.h
 *
 * A row whose spelling is a name is a function that formulas can call. */
/* clang-format off */
OPERATION(ADD,        "+",       2, a + b,                      interval_add(a, b),                      SMOOTH)
OPERATION(SUBTRACT,   "-",       2, a - b,                      interval_subtract(a, b),                 SMOOTH)
OPERATION(MULTIPLY,   "*",       2, (a) * (b),                  interval_multiply(a, b),                 SMOOTH)
OPERATION(DIVIDE,     "/",       2, a / b,                      interval_divide(a, b),                   SMOOTH)
OPERATION(NEGATE,     "-",       1, -a,                         interval_negate(a),                      SMOOTH)
OPERATION(SQUARE,     "^2",      1, (a) * (a),                  interval_square(a),                      SMOOTH)
OPERATION(CUBE,       "^3",      1, (a) * (a) * (a),            interval_cube(a),                        SMOOTH)
OPERATION(POWER,      "pow",     2, strict(a, b, pow(a, b)),    enclose_power(a, b),                     SMOOTH)

OPERATION(LESS,       "<",       2, strict(a, b, a < b),        interval_less(a, b),                     JUMP_AT_TIE)
OPERATION(AT_MOST,    "<=",      2, strict(a, b, a <= b),       interval_not(interval_less(b, a)),       JUMP_AT_TIE)
OPERATION(EQUAL,      "==",      2, strict(a, b, a == b),       interval_equal(a, b),                    JUMP_AT_TIE)
OPERATION(UNEQUAL,    "!=",      2, strict(a, b, a != b),       interval_not(interval_equal(a, b)),      JUMP_AT_TIE)
OPERATION(IF,         "if",      3, choose(a, b, c),            interval_choose(a, b, c),                JUMP_AT_ZERO)
OPERATION(MIN,        "min",     2, lesser(a, b),               interval_min(a, b),                      KINK_AT_TIE)
OPERATION(MAX,        "max",     2, greater(a, b),              interval_max(a, b),                      KINK_AT_TIE)
OPERATION(ABS,        "abs",     1, fabs(a),                    interval_abs(a),                         KINK_AT_ZERO)
OPERATION(SIGN,       "sign",    1, sign_of(a),                 enclose_steps(sign_of, a),               JUMP_AT_ZERO)
OPERATION(FLOOR,      "floor",   1, floor(a),                   enclose_steps(floor, a),                 JUMP_AT_WHOLE)
OPERATION(CEIL,       "ceil",    1, ceil(a),                    enclose_steps(ceil, a),                  JUMP_AT_WHOLE)
OPERATION(ROUND,      "round",   1, round(a),                   enclose_steps(round, a),                 JUMP_AT_HALF)
OPERATION(MOD,        "mod",     2, modulo(a, b),               enclose_modulo(a, b),                    JUMP_AT_WRAP)

OPERATION(SQRT,       "sqrt",    1, sqrt(a),                    interval_sqrt(a),                        SMOOTH)
OPERATION(CBRT,       "cbrt",    1, cbrt(a),                    monotone(cbrt, a, REALS, REALS),         SMOOTH)
OPERATION(HYPOT,      "hypot",   2, strict(a, b, hypot(a, b)),  enclose_hypot(a, b),                     SMOOTH)
OPERATION(EXP,        "exp",     1, exp(a),                     monotone(exp, a, REALS, from(0)),        SMOOTH)
OPERATION(EXP2,       "exp2",    1, exp2(a),                    monotone(exp2, a, REALS, from(0)),       SMOOTH)
OPERATION(EXPM1,      "expm1",   1, expm1(a),                   monotone(expm1, a, REALS, from(-1)),     SMOOTH)
OPERATION(LOG,        "log",     1, log(a),                     monotone(log, a, from(0), REALS),        SMOOTH)
OPERATION(LOG2,       "log2",    1, log2(a),                    monotone(log2, a, from(0), REALS),       SMOOTH)
OPERATION(LOG10,      "log10",   1, log10(a),                   monotone(log10, a, from(0), REALS),      SMOOTH)
OPERATION(LOG1P,      "log1p",   1, log1p(a),                   monotone(log1p, a, from(-1), REALS),     SMOOTH)

OPERATION(SIN,        "sin",     1, within_unit(sin(a)),        enclose_wave(sin, a, 0.25),              SMOOTH)
OPERATION(COS,        "cos",     1, within_unit(cos(a)),        enclose_wave(cos, a, 0),                 SMOOTH)
OPERATION(TAN,        "tan",     1, tan(a),                     enclose_tan(a),                          SMOOTH)
OPERATION(ASIN,       "asin",    1, asin(a),                    monotone(asin, a, UNIT, REALS),          SMOOTH)
OPERATION(ACOS,       "acos",    1, acos(a),                    monotone(acos, a, UNIT, from(0)),        SMOOTH)
OPERATION(ATAN,       "atan",    1, atan(a),                    monotone(atan, a, REALS, REALS),         SMOOTH)
OPERATION(ATAN2,      "atan2",   2, atan2(a, b),                enclose_atan2(a, b),                     JUMP_AT_ZERO)
OPERATION(SINH,       "sinh",    1, sinh(a),                    monotone(sinh, a, REALS, REALS),         SMOOTH)
OPERATION(COSH,       "cosh",    1, cosh(a),                    valley(cosh, a, 0),                      SMOOTH)
OPERATION(TANH,       "tanh",    1, within_unit(tanh(a)),       monotone(tanh, a, REALS, UNIT),          SMOOTH)
OPERATION(ASINH,      "asinh",   1, asinh(a),                   monotone(asinh, a, REALS, REALS),        SMOOTH)
OPERATION(ACOSH,      "acosh",   1, acosh(a),                   monotone(acosh, a, from(1), from(0)),    SMOOTH)
OPERATION(ATANH,      "atanh",   1, atanh(a),                   monotone(atanh, a, UNIT, REALS),         SMOOTH)

OPERATION(ERF,        "erf",     1, within_unit(erf(a)),        monotone(erf, a, REALS, UNIT),           SMOOTH)
OPERATION(ERFC,       "erfc",    1, erfc(a),                    monotone(erfc, a, REALS, from(0)),       SMOOTH)
OPERATION(GAMMA,      "gamma",   1, tgamma(a),                  enclose_gamma(a),                        SMOOTH)
OPERATION(LGAMMA,     "lgamma",  1, log_gamma(a),               enclose_log_gamma(a),                    SMOOTH)
OPERATION(J0,         "j0",      1, j0(a),                      enclose_bessel_j(point(0), a),           SMOOTH)
OPERATION(J1,         "j1",      1, j1(a),                      enclose_bessel_j(point(1), a),           SMOOTH)
OPERATION(Y0,         "y0",      1, y0(a),                      enclose_bessel_y(point(0), a),           SMOOTH)
OPERATION(Y1,         "y1",      1, y1(a),                      enclose_bessel_y(point(1), a),           SMOOTH)
OPERATION(BESSEL_J,   "besselj", 2, bessel_j(a, b),             enclose_bessel_j(a, b),                  SMOOTH)
OPERATION(BESSEL_Y,   "bessely", 2, bessel_y(a, b),             enclose_bessel_y(a, b),                  SMOOTH)
/* clang-format on */
#undef OPERATION
