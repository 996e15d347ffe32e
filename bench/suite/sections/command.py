"""The whole command, `treadle train -s 0 --gap 1e-6`, with the device left to Treadle. Each note breaks its time down.

On the rcv1-shaped set one baseline is multi-core LIBLINEAR's default fit, `-s 0 -m THREADS`. The other is a floor:
`--floor COMMAND` is given the file's path, and should only parse it while CUDA starts, upload it, and exit. On the
url-shaped set LIBLINEAR takes minutes, so the bar is a time, which depends on the card. The last row is what any
command pays for the GPU: a fit of 50 rows there.
"""

import shlex
from collections.abc import Iterator
from functools import partial

from suite import datasets, liblinear, treadle
from suite.cases import Case, Measurement, UnavailableError, at_most, times_as_long, times_faster
from suite.programs import time_command
from suite.settings import Settings

SPEED_UP = 20
OVER_FLOOR = 1.3
URL_SECONDS = {"H200": 1.1, "H100": 1.4}
FEW_ROWS = 50
ONE_QUEUE = "CUDA_DEVICE_MAX_CONNECTIONS=1"  # as Treadle sets it


def cases(settings: Settings) -> Iterator[Case]:
    yield Case("whole command, rcv1-shaped", times_faster(SPEED_UP), partial(_against_multicore, settings))
    yield Case("whole command, rcv1-shaped, to the floor", times_as_long(OVER_FLOOR), partial(_against_floor, settings))
    card = treadle.card(settings) or ""
    bar = next((at_most(seconds, "s") for name, seconds in URL_SECONDS.items() if name in card), None)
    yield Case("whole command, url-shaped", bar, lambda: _alone(_fit(settings, "url")))
    yield Case(
        f"whole command, {FEW_ROWS} rows on the GPU", None, lambda: _alone(_fit(settings, "rcv1", FEW_ROWS, "gpu"))
    )


def _fit(settings: Settings, shape: str, rows: int | None = None, device: str = "auto") -> treadle.ReportedFit:
    treadle.require_gpu(settings)
    return treadle.train(settings, datasets.shaped(settings, shape, rows), device, treadle.TIGHT_GAP)


def _lacking(option: str, ours: treadle.ReportedFit) -> UnavailableError:
    return UnavailableError(f"no {option} baseline. Treadle: {ours.timing.median.seconds:.3f} s {ours.breakdown}")


def _against_multicore(settings: Settings) -> Measurement:
    ours = _fit(settings, "rcv1")
    if settings.multicore is None:
        raise _lacking("--multicore", ours)
    program = (settings.multicore, "-m", settings.threads)
    return liblinear.compare(ours, liblinear.train(settings, datasets.shaped(settings, "rcv1"), program))


def _against_floor(settings: Settings) -> Measurement:
    """The floor is timed as it is and with one work queue, and the faster counts."""
    ours = _fit(settings, "rcv1")
    if settings.floor is None:
        raise _lacking("--floor", ours)
    source = datasets.shaped(settings, "rcv1").train
    plain, tuned = (
        time_command(settings, [*prefix, *shlex.split(settings.floor), source], source, settings.scratch / "floor")
        for prefix in ([], ["env", ONE_QUEUE])
    )
    floors = plain.median.seconds, tuned.median.seconds
    note = f"{ours.breakdown}; the floor takes {floors[0]:.3f} s, and {floors[1]:.3f} s with {ONE_QUEUE}"
    details = ours.details | {"baseline": {"plain": plain.seconds, "tuned": tuned.seconds}}
    return Measurement(ours.timing.median.seconds, min(floors), "s", note, details)


def _alone(ours: treadle.ReportedFit) -> Measurement:
    return Measurement(ours.timing.median.seconds, None, "s", ours.breakdown, ours.details)
