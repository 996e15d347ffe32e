"""Checks numbers on their way to C, where ctypes would wrap large ones around and NumPy drop imaginary parts."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treadle import _memory


def whole_number(name: str, value: Any, least: int, bits: int = 63) -> int:
    """A float such as 1e6 will do."""
    is_whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    if not is_whole or not least <= int(value) < 2**bits:
        raise ValueError(f"{name} must be a whole number from {least} to 2**{bits} - 1, not {value!r}")
    return int(value)


def non_negative(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be a finite number, and not negative, but is {value!r}")
    return float(value)


def real_array(name: str, values: Any) -> NDArray[np.float64]:
    """Doubles on the host, in row order. They may be the caller's own."""
    try:
        array = np.asarray(float(values) if isinstance(values, Real) else _memory.to_host(values))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{name} is not an array of doubles: {error}") from error
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be real numbers, not {repr(values) if array.ndim == 0 else array.dtype}")
    return np.require(array, np.float64, ["C", "A"])


def finite_array(name: str, values: Any) -> NDArray[np.float64]:
    array = real_array(name, values)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity")
    return array
