"""The public vector operations on the GPU, on 2^28 numbers, against cudaMemcpy from device to device.

Each is timed by the host's clock over ten calls in a row, and counts the bytes that it reads and writes. A sum's time
includes bringing it to the host.
"""

from collections.abc import Iterator
from functools import partial

from suite import treadle
from suite.cases import Case, Measurement, shared, times_faster
from suite.programs import built, run_once
from suite.settings import Settings

LENGTH = 1 << 28
OPERATIONS = ("add", "sum", "axpy", "scale", "dot", "norm")
SHARE_OF_COPY = 0.95
WITH_A_BAR = {("add", "float"), ("sum", "float")}


def cases(settings: Settings) -> Iterator[Case]:
    for precision in ("float", "double"):
        for operation in OPERATIONS:
            bar = times_faster(SHARE_OF_COPY) if (operation, precision) in WITH_A_BAR else None
            yield Case(f"vector {operation}, {precision}", bar, partial(_against_copy, settings, precision, operation))


@shared
def _seconds_a_byte(settings: Settings, precision: str) -> dict[str, float]:
    treadle.require_gpu(settings)
    program = built(settings, "treadle-bench-vectors")
    return run_once(settings, [program, precision, max(1, round(LENGTH * settings.scale))]).report


def _against_copy(settings: Settings, precision: str, operation: str) -> Measurement:
    found = _seconds_a_byte(settings, precision)
    ours, copy = found[operation], found["copy"]
    return Measurement(1e15 * ours, 1e15 * copy, "µs a GB", f"{1e-9 / ours:.0f} GB/s against {1e-9 / copy:.0f}", found)
