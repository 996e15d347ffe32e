"""What this machine can compute on."""

from ctypes import byref
from dataclasses import dataclass

from treadle._c import devices as c
from treadle._c.library import Status
from treadle._context import borrow_context, from_c

_GPU_LIMITS = {
    "threads_per_block": "threads_per_block",
    "threads_per_multiprocessor": "threads_per_multiprocessor",
    "warp_size": "warp_size",
    "shared_memory_per_block": "shared_memory_per_block",
    "l2_cache": "l2_cache_bytes",
}


@dataclass(frozen=True)
class Device:
    """The CPU or a GPU, under the names of `treadle devices --json`. Sizes are in bytes."""

    id: str  # "cpu" or "gpu:N", as a `device` parameter takes it
    name: str
    usable: bool
    problem: str | None  # why it cannot be used
    vector_level: str | None  # the CPU's: "avx512", "avx2" or "plain"
    compute_capability: tuple[int, int] | None
    multiprocessors: int  # for the CPU, the default number of threads
    memory: int
    limits: dict[str, int]  # empty for the CPU


def _device(info: c.DeviceInfo) -> Device:
    is_cpu = info.id == b"cpu"
    return Device(
        id=from_c(info.id),
        name=from_c(info.name),
        usable=not info.problem,
        problem=from_c(info.problem) or None,
        vector_level=from_c(info.vector_level) if is_cpu else None,
        compute_capability=None if is_cpu else (info.compute_major, info.compute_minor),
        multiprocessors=info.multiprocessors,
        memory=info.memory_bytes,
        limits={} if is_cpu else {name: getattr(info, member) for name, member in _GPU_LIMITS.items()},
    )


def devices() -> list[Device]:
    """The CPU, then every GPU that CUDA shows. When it shows none, the logger "treadle" is told why, at level INFO."""
    found: list[c.DeviceInfo] = []

    def count(handle: int) -> int:
        found.extend(c.DeviceInfo() for _ in range(c.device_count(handle)))
        return Status.OK

    with borrow_context() as context:
        context.call(count)  # it may call back with a note, so Ctrl-C must be held
        for number, info in enumerate(found):
            context.call(c.device_describe, number, byref(info))
    return [_device(info) for info in found]
