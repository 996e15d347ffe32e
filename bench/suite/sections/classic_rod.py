"""The whole `treadle heat` command for the classic rod, at three lengths, on one thread, all cores and the GPU.

Each cell becomes the mean of its neighbours 5000 times; the first is held at 100, and the rest start at 20.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from suite import judge, treadle
from suite.cases import Case, Measurement
from suite.programs import Timing, run_once
from suite.settings import Settings

LENGTHS = (1000, 100_000, 10_000_000)
STEPS = 5000
PROBED_CELLS = (1, 10, 40)
TOLERANCE = 1e-11


def cases(settings: Settings) -> Iterator[Case]:
    devices = (("one thread", "cpu", 1), (f"{settings.threads} threads", "cpu", None), ("GPU", "gpu", None))
    for length in LENGTHS:
        for name, device, cores in devices:
            measurement = partial(measure, settings, settings.scaled(length), device, cores)
            yield Case(f"classic rod, {length:,} cells, {name}", None, measurement)


def _by_arrays(cells: int) -> list[float]:
    """Heat moves a cell a step, so the probes cannot tell a longer rod from one of STEPS cells."""
    rod = np.full(min(cells, STEPS) + 1, 20.0)
    rod[0] = 100
    for _ in range(STEPS):
        rod[1:-1] = (rod[:-2] + rod[2:]) / 2
        rod[-1] = rod[-2]
    return [float(rod[cell]) for cell in PROBED_CELLS]


def measure(settings: Settings, cells: int, device: str, cores: int | None) -> Measurement:
    if device == "gpu":
        treadle.require_gpu(settings)
    words = [*treadle.command(settings, "heat", device, cores), "--size", cells, "--cells", cells, "--initial", 20]
    words += ["--hold", "x<1:100", "--steps", STEPS, "--dt", 0.5, *(f"--probe={cell + 0.5}" for cell in PROBED_CELLS)]
    timing = Timing([])
    while not timing.is_enough:
        timing.runs.append(run_once(settings, words, cores))
    run = timing.median
    for found, expected in zip(run.report["probes"], _by_arrays(cells), strict=True):
        judge.require_close("a probe and the plain loop's cell", found, expected, TOLERANCE)
    stages = ", ".join(f"{stage} {seconds:.4f}" for stage, seconds in run.report["seconds"].items())
    note = f"on {run.report['device']}, {stages} s; {run.peak_bytes / 1e6:.0f} MB"
    return Measurement(1e3 * run.seconds, None, "ms", note, {"seconds": timing.seconds, "report": run.report})
