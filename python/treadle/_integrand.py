"""Describes an integral to the library: its ranges, its parameters, and a formula or a function of Python."""

import math
from collections.abc import Callable, Mapping, Sequence
from ctypes import c_char_p, memmove
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treadle._arguments import real_array
from treadle._c import integrate as c
from treadle._context import to_c

# How the ValueErrors of the math module begin, before Python 3.14 and from it on.
_DOMAIN_ERRORS = (
    "math domain error",
    "expected a positive input",
    "expected a nonnegative input",
    "expected a number ",
)


def _name(name: Any) -> bytes:
    if not isinstance(name, str):
        raise ValueError(f"a variable or a parameter is named by a string, not by {name!r}")
    return to_c(name)


def _is_limit(item: Any) -> bool:
    return isinstance(item, str) or not hasattr(item, "__len__") or getattr(item, "ndim", 1) == 0


def _named(ranges: Sequence[Any]) -> Mapping[str, Any]:
    if len(ranges) == 1 and isinstance(ranges[0], Mapping):
        return ranges[0]
    if len(ranges) == 2 and all(map(_is_limit, ranges)):
        return {"x": ranges}
    names = "xyz" if len(ranges) <= 3 else [f"x{axis + 1}" for axis in range(len(ranges))]
    return dict(zip(names, ranges, strict=False))


def _range(name: str, limits: Any) -> c.Range:
    if _is_limit(limits) or len(limits) != 2 or not all(map(_is_limit, limits)):
        raise ValueError(f"the range of {name} must be a pair (lower, upper), not {limits!r}")
    described = c.Range(name=_name(name))
    for side, limit in zip(("lower", "upper"), limits, strict=True):
        if isinstance(limit, str):
            setattr(described, f"{side}_formula", to_c(limit))
        elif callable(limit):
            raise ValueError(
                f"the {side} limit of {name} must be a number or a formula such as '1 - x', not a function"
            )
        else:
            setattr(described, side, float(real_array(f"the {side} limit of {name}", limit)))
    return described


def describe(ranges: Sequence[Any], parameter_names: Sequence[str]) -> c.Integral:
    """All but the integrand. ctypes keeps alive what it points to."""
    described = [_range(name, limits) for name, limits in _named(ranges).items()]
    if not 1 <= len(described) <= c.MOST_DIMENSIONS:
        raise ValueError(f"an integral needs 1 to {c.MOST_DIMENSIONS} ranges, not {len(described)}")
    return c.Integral(
        ranges=(c.Range * len(described))(*described),
        dimensions=len(described),
        parameter_names=(c_char_p * len(parameter_names))(*map(_name, parameter_names)),
        parameter_count=len(parameter_names),
    )


def parameter_table(parameters: Mapping[str, Any]) -> NDArray[np.float64]:
    """The parameters, broadcast against each other, along the last axis."""
    columns = [real_array(f"the parameter {name}", values) for name, values in parameters.items()]
    for name, column in zip(parameters, columns, strict=True):
        if column.size == 0 or np.isnan(column).any():
            raise ValueError(f"the parameter {name} {'holds NaN' if column.size else 'is empty'}")
    return np.ascontiguousarray(np.stack(np.broadcast_arrays(*columns), axis=-1)) if columns else np.empty(0)


class Function:
    """The caller's function as a treadle_integrand.

    The library looks at singular points and far into tails, where C's arithmetic gives NaN or infinity but Python's
    raises. So such an exception counts as NaN, and waits in `fault` until it is known whether the point mattered.
    """

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...], dimensions: int, names: list[str]) -> None:
        self._function, self._args, self._dimensions, self._names = function, args, dimensions, names
        self.fault: Exception | None = None

    def _keywords(self, parameters: Any) -> dict[str, float]:
        return {name: parameters[index] for index, name in enumerate(self._names)}

    def point_by_point(self, _user: int, variables: Any, parameters: Any, count: int, values: Any) -> bool:
        function, args, keywords = self._function, self._args, self._keywords(parameters)
        for index, point in enumerate(zip(*(variables[axis][:count] for axis in range(self._dimensions)), strict=True)):
            try:
                value = function(*point, *args, **keywords)
            except (ZeroDivisionError, OverflowError, ValueError) as error:
                if isinstance(error, ValueError) and not str(error).startswith(_DOMAIN_ERRORS):
                    raise
                self.fault, value = error, math.nan
            values[index] = value if isinstance(value, float) else _one_number(value)
        return True

    def all_at_once(self, _user: int, variables: Any, parameters: Any, count: int, values: Any) -> bool:
        points = [np.empty(count) for _ in range(self._dimensions)]  # copies, which the function may keep or change
        for axis, coordinates in enumerate(points):
            memmove(coordinates.ctypes.data, variables[axis], coordinates.nbytes)
        found = real_array("the integrand's values", self._function(*points, *self._args, **self._keywords(parameters)))
        if found.shape != (count,):
            raise ValueError(f"a vectorized integrand must return the shape it is given, {(count,)}, not {found.shape}")
        memmove(values, found.ctypes.data, found.nbytes)
        return True


def _one_number(value: Any) -> float:
    """float() would also take a string, and drop the imaginary part of one of NumPy's numbers."""
    if not hasattr(value, "dtype") and hasattr(value, "__float__"):
        return float(value)
    array = real_array("the integrand's values", value)
    if array.size != 1:
        raise ValueError(f"the integrand must return one number, not an array of shape {array.shape}")
    return float(array.item())
