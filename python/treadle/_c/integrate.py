"""treadle/integrate.h."""

from ctypes import CFUNCTYPE, POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from enum import IntEnum

from treadle._c.library import Struct, bind_call

MOST_DIMENSIONS = 128


class Rule(IntEnum):
    AUTO = 0
    ADAPTIVE = 1
    QMC = 2
    TRAPEZOID = 3
    MIDPOINT = 4
    SIMPSON = 5
    ROMBERG = 6
    GAUSS = 7


class Verdict(IntEnum):
    CONVERGED = 0
    ESTIMATED = 1
    EVALUATION_LIMIT = 2
    TIME_LIMIT = 3
    ROUNDING = 4
    UNRESOLVED = 5
    DIVERGENT = 6
    NOT_FINITE = 7


Doubles = POINTER(c_double)
Integrand = CFUNCTYPE(c_bool, c_void_p, POINTER(Doubles), Doubles, c_int64, Doubles)


class Range(Struct):
    _fields_ = (
        ("name", c_char_p),
        ("lower", c_double),
        ("upper", c_double),
        ("lower_formula", c_char_p),
        ("upper_formula", c_char_p),
    )


class Integral(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("formula", c_char_p),
        ("callback", Integrand),
        ("user", c_void_p),
        ("ranges", POINTER(Range)),
        ("dimensions", c_int),
        ("parameter_names", POINTER(c_char_p)),
        ("parameter_count", c_int),
    )


class IntegrateOptions(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("rule", c_int),
        ("intervals", c_int64),
        ("relative_tolerance", c_double),
        ("absolute_tolerance", c_double),
        ("most_evaluations", c_int64),
        ("most_seconds", c_double),
        ("seed", c_uint64),
    )


class IntegralReport(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("value", c_double),
        ("error", c_double),
        ("verdict", c_int),
        ("evaluations", c_int64),
        ("statistical", c_bool),
        ("bounded", c_bool),
        ("method", c_char * 24),
        ("device", c_char * 16),
        ("reason", c_char * 512),
    )


class SweepRow(Struct):
    _fields_ = (
        ("value", c_double),
        ("error", c_double),
        ("evaluations", c_int64),
        ("verdict", c_int),
        ("statistical", c_bool),
    )


_Options, _Report = POINTER(IntegrateOptions), POINTER(IntegralReport)
integrate = bind_call("integrate", POINTER(Integral), c_void_p, _Options, _Report)
integrate_sweep = bind_call("integrate_sweep", POINTER(Integral), c_void_p, c_int64, _Options, c_void_p, _Report)
formula_value = bind_call("formula_value", c_char_p, Doubles)
