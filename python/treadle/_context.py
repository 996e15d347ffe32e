"""Calls into the library: statuses become exceptions, notices become warnings, and Ctrl-C cancels."""

import logging
import os
import signal
import sys
import threading
import warnings
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import byref, c_void_p
from numbers import Integral
from types import FrameType
from typing import Any, TypeVar

from treadle._c import library as c

Result = TypeVar("Result")
log = logging.getLogger("treadle")


class DeviceError(RuntimeError):
    """The GPU is absent, unusable or failed."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    c.Status.ERROR_ARGUMENT: ValueError,
    c.Status.ERROR_INPUT: ValueError,
    c.Status.ERROR_FILE: OSError,
    c.Status.ERROR_MEMORY: MemoryError,
    c.Status.ERROR_DEVICE: DeviceError,
    c.Status.ERROR_DEVICE_MEMORY: MemoryError,
}


def to_c(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL character")
    return text.encode(errors="surrogateescape")


def from_c(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


def path_to_c(path: str | bytes | os.PathLike[str]) -> bytes:
    return to_c(os.fsdecode(path))


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Blames the first caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("treadle", "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


class _Listener:
    """What the callbacks learn during one call. An exception cannot pass through C, so it waits here."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.failure: BaseException | None = None
        self.is_in_users_code = False

    def on_notice(self, _user: int, level: int, text: bytes) -> None:
        message = text.decode(errors="replace")
        if level == c.WARNING:
            self.warnings.append(message)
        else:
            log.info("%s", message)

    def on_progress(self, _user: int, _stage: int, _fraction: float) -> bool:
        return self.failure is None

    @contextmanager
    def holding_interrupts(self) -> Iterator[None]:
        """Python runs a signal's handler on entering a callback, where ctypes would print and drop what it raises."""
        handler = signal.getsignal(signal.SIGINT)
        if not callable(handler) or threading.current_thread() is not threading.main_thread():
            yield
            return

        def hold(number: int, frame: FrameType | None) -> None:
            try:
                handler(number, frame)
            except BaseException as failure:
                self.failure = failure
                if self.is_in_users_code:
                    raise

        signal.signal(signal.SIGINT, hold)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, handler)


class Context:
    """A treadle_context. One thread at a time may use it."""

    def __init__(self, device: str = "auto", threads: int | None = None) -> None:
        self.handle = c_void_p()
        if c.context_create(byref(self.handle)) != c.Status.OK:
            raise MemoryError
        weakref.finalize(self, c.context_destroy, self.handle).atexit = False
        self._listener = _Listener()
        self._callbacks = c.NoticeCallback(self._listener.on_notice), c.ProgressCallback(self._listener.on_progress)
        c.context_on_notice(self.handle, self._callbacks[0], None)
        c.context_on_progress(self.handle, self._callbacks[1], None)
        self._check(c.context_set_device(self.handle, to_c(device_name(device))))
        self.set_threads(threads)

    def set_threads(self, threads: int | None) -> None:
        threads = threads if threads is not None else int(os.environ.get("TREADLE_THREADS") or 0)
        if not isinstance(threads, Integral) or not 0 <= threads < 2**31:
            raise ValueError(f"threads must be a whole number above 0, or None, not {threads!r}")
        self._check(c.context_set_threads(self.handle, threads))

    def _check(self, status: int) -> None:
        if status != c.Status.OK:
            raise _EXCEPTIONS.get(status, RuntimeError)(c.context_message(self.handle).decode(errors="replace"))

    def call_quietly(self, function: Callable[..., int], *arguments: Any) -> list[str]:
        """Calls a function of bind_call(), and returns its warnings."""
        listener = self._listener
        listener.warnings, listener.failure, listener.is_in_users_code = [], None, False
        with listener.holding_interrupts():
            status = function(self.handle, *arguments)
        failure, listener.failure = listener.failure, None
        if failure is not None:
            raise failure
        self._check(status)
        return listener.warnings

    def call(self, function: Callable[..., int], *arguments: Any) -> None:
        for message in self.call_quietly(function, *arguments):
            warn(message)

    def call_briefly(self, function: Callable[..., int], *arguments: Any) -> None:
        """For a function that calls nothing back. Holding Ctrl-C would cost more than a small product does."""
        self._check(function(self.handle, *arguments))

    def guarded(self, function: Callable[..., Result], on_failure: Result) -> Callable[..., Result]:
        """Wraps a callback that runs the user's code. What that raises cancels the call, which raises it in turn."""
        listener = self._listener

        def guard(*arguments: Any) -> Result:
            if listener.failure is not None:
                return on_failure
            try:
                try:
                    listener.is_in_users_code = True
                    return function(*arguments)
                finally:
                    listener.is_in_users_code = False
            except BaseException as failure:
                listener.failure = failure
                return on_failure

        return guard


def device_name(device: str) -> str:
    """As the library spells it. "auto" leaves the choice to TREADLE_DEVICE, if that is set."""
    if not isinstance(device, str):
        raise ValueError(f"device must be 'auto', 'cpu', 'gpu' or 'gpu:N', not {device!r}")
    if device == "auto":
        device = os.environ.get("TREADLE_DEVICE") or device
    return "gpu" + device.removeprefix("cuda") if device.startswith("cuda") else device


# Contexts are kept between calls, since one that has opened a GPU holds its stream and its pinned memory. A forked
# child leaves its parent's alone.
_idle: defaultdict[tuple[int, str], list[Context]] = defaultdict(list)


@contextmanager
def borrow_context(device: str = "auto", threads: int | None = None) -> Iterator[Context]:
    """Lends a context that no other thread, and no call further up the stack, is using."""
    idle = _idle[os.getpid(), device_name(device)]
    try:
        context = idle.pop()
    except IndexError:
        context = Context(device)
    try:
        context.set_threads(threads)
        yield context
    finally:
        idle.append(context)


@contextmanager
def owned(destroy: Callable[[c_void_p], None]) -> Iterator[c_void_p]:
    """A handle for the library to fill, which is destroyed afterwards."""
    handle = c_void_p()
    try:
        yield handle
    finally:
        destroy(handle)
