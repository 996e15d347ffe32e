"""Loads libtreadle, and declares what every topic needs: statuses, contexts and devices."""

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_int, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any


def _load() -> ctypes.CDLL:
    path = os.environ.get("TREADLE_LIBRARY") or Path(__file__).parents[1] / "libtreadle.so"
    try:
        return ctypes.CDLL(os.fspath(path))
    except OSError as error:
        raise ImportError(f"{error}. Install the package with pip, or name the library in TREADLE_LIBRARY") from error


_library = _load()


def bind(name: str, result: Any, *arguments: Any) -> Any:
    """The function treadle_NAME. It runs without the GIL."""
    function = _library[f"treadle_{name}"]
    function.restype, function.argtypes = result, arguments
    return function


def bind_call(name: str, *arguments: Any) -> Any:
    """A function that takes a context first and returns a status, for Context.call()."""
    return bind(name, c_int, c_void_p, *arguments)


class Struct(ctypes.Structure):
    """TrainOptions stands for treadle_train_options. A test compares each subclass with its header."""

    def __init__(self, **members: Any) -> None:
        super().__init__(**members)
        if self._fields_[0][0] == "size":
            self.size = ctypes.sizeof(self)


class Status(IntEnum):
    OK = 0
    ERROR_ARGUMENT = 1
    ERROR_INPUT = 2
    ERROR_FILE = 3
    ERROR_MEMORY = 4
    ERROR_DEVICE = 5
    ERROR_DEVICE_MEMORY = 6
    CANCELLED = 7


NOTE, WARNING = 0, 1
NoticeCallback = CFUNCTYPE(None, c_void_p, c_int, c_char_p)
ProgressCallback = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_double)

version = bind("version", c_char_p)
context_create = bind("context_create", c_int, POINTER(c_void_p))
context_destroy = bind("context_destroy", None, c_void_p)
context_message = bind("context_message", c_char_p, c_void_p)
context_on_notice = bind("context_on_notice", None, c_void_p, NoticeCallback, c_void_p)
context_on_progress = bind("context_on_progress", None, c_void_p, ProgressCallback, c_void_p)
context_set_device = bind_call("context_set_device", c_char_p)
context_set_threads = bind_call("context_set_threads", c_int)
context_wait = bind_call("context_wait")
