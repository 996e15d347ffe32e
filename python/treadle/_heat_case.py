"""Fills a treadle_heat_case from Python's values."""

import os
from ctypes import byref, c_char_p, c_double, c_void_p
from typing import Any

from treadle._arguments import finite_array
from treadle._c import heat as c
from treadle._c.integrate import formula_value
from treadle._context import Context, from_c, path_to_c, to_c

FACES = ("xmin", "xmax", "ymin", "ymax", "zmin", "zmax")
_FIELDS = ("conductivity", "density", "heat_capacity", "diffusivity", "initial", "source")
_REPEATED_TEXTS = (*FACES, "faces", "hold", "output")
_LISTS = ("size", "cells", "probe", "snapshots", "history_times")


def _is_text(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _numbers_as_text(name: str, value: Any) -> str:
    numbers = finite_array(name, value)
    if numbers.ndim > (name in _LISTS):
        expected = "a number or a list of numbers" if name in _LISTS else "one value"
        raise ValueError(f"{name} must be {expected}, not of shape {numbers.shape}")
    return ",".join(repr(number).removesuffix(".0") for number in numbers.reshape(-1).tolist())


def _items(text: str) -> list[str]:
    """Cuts a list of formulas at the commas that are outside brackets."""
    items: list[str] = []
    for part in text.split(","):
        is_inside = items and items[-1].count("(") > items[-1].count(")")
        items.append(f"{items.pop()},{part}" if is_inside else part)
    return items


class Case:
    """Names are the library's keys, with underscores for dashes. The caller destroys the handle."""

    def __init__(self, context: Context, handle: c_void_p, path: str | os.PathLike[str] | None) -> None:
        self._context, self._handle = context, handle
        self._shapes: dict[str, tuple[int, ...]] = {}
        context.call_briefly(c.heat_case_create, byref(handle))
        if path is not None:
            context.call(c.heat_case_read, handle, path_to_c(path))

    def values_of(self, name: str) -> list[str]:
        """What is in force for a key."""
        key, value, index, found = c_char_p(), c_char_p(), 0, []
        while c.heat_case_setting(self._handle, index, byref(key), byref(value), None):
            if key.value == self._key(name):
                found.append(from_c(value.value or b""))
            index += 1
        return found

    def set(self, name: str, value: Any) -> None:
        if _is_text(value):
            self._context.call(c.heat_case_set, self._handle, self._key(name), path_to_c(value))
        elif name in _REPEATED_TEXTS:
            self._set_each(name, value)
        elif name in _FIELDS:
            self._set_field(name, value)
        else:
            self.set(name, _numbers_as_text(name, value))

    def settle_cells(self) -> None:
        """The library sees only how many numbers an array has, so it would take one that is transposed."""
        if not self._shapes:
            return
        (name, shape), *others = self._shapes.items()
        for other, other_shape in others:
            if other_shape != shape:
                raise ValueError(f"{name} has the shape {shape}, but {other} has {other_shape}")
        axes = max((len(_items(text)) for text in self.values_of("size")), default=1)
        if axes not in (1, len(shape)):
            raise ValueError(f"{name} has the shape {shape}, but size has {axes} lengths")
        for text in self.values_of("cells"):
            counts = tuple(int(self._evaluate(item)) for item in reversed(_items(text)))
            expected = counts * len(shape) if len(counts) == 1 else counts
            if shape != expected:
                raise ValueError(f"{name} has the shape {shape}, but the cells need {expected}: x is the last axis")
        self.set("cells", shape[::-1])

    @staticmethod
    def _key(name: str) -> bytes:
        return to_c(name.replace("_", "-"))

    def _evaluate(self, formula: str) -> float:
        value = c_double()
        self._context.call_briefly(formula_value, to_c(formula), byref(value))
        return value.value

    def _set_each(self, name: str, texts: Any) -> None:
        if not isinstance(texts, list | tuple) or not all(map(_is_text, texts)):
            example = {"hold": "x < 0.1 : 100", "output": "plate.png"}.get(name, "fixed:100")
            raise ValueError(f"{name} must be a string such as {example!r}, or a list of them, not {texts!r}")
        for text in texts:
            self.set(name, text)

    def _set_field(self, name: str, value: Any) -> None:
        field = finite_array(name, value)
        if field.ndim == 0:
            self.set(name, repr(field.item()))
            return
        if field.ndim > 3 or field.size == 0:
            raise ValueError(f"{name} must have the shape (nx,), (ny, nx) or (nz, ny, nx), not {field.shape}")
        self._context.call(c.heat_case_set_cells, self._handle, self._key(name), field.ctypes.data, field.size)
        self._shapes[name] = field.shape
