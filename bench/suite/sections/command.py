"""The whole command, `treadle train -s 0 --gap 1e-6`, with the device left to Treadle.

On the rcv1-shaped set the baseline is multi-core LIBLINEAR's default fit, `-s 0 -m THREADS`. On the url-shaped set
that takes minutes, so the bar is a time, which depends on the card.
"""

from collections.abc import Iterator
from functools import partial

from suite import datasets, liblinear, treadle
from suite.cases import Case, Measurement, UnavailableError, at_most, times_faster
from suite.settings import Settings

SPEED_UP = 20
URL_SECONDS = {"H200": 1.6, "H100": 2.0}


def cases(settings: Settings) -> Iterator[Case]:
    yield Case("whole command, rcv1-shaped", times_faster(SPEED_UP), partial(_against_multicore, settings))
    card = treadle.card(settings) or ""
    bar = next((at_most(seconds, "s") for name, seconds in URL_SECONDS.items() if name in card), None)
    yield Case("whole command, url-shaped", bar, partial(_alone, settings))


def _fit(settings: Settings, shape: str) -> treadle.ReportedFit:
    treadle.require_gpu(settings)
    return treadle.train(settings, datasets.shaped(settings, shape), "auto", treadle.TIGHT_GAP)


def _against_multicore(settings: Settings) -> Measurement:
    ours = _fit(settings, "rcv1")
    if settings.multicore is None:
        raise UnavailableError(f"no --multicore baseline. Treadle: {ours.timing.median.seconds:.3f} s {ours.breakdown}")
    program = (settings.multicore, "-m", settings.threads)
    return liblinear.compare(ours, liblinear.train(settings, datasets.shaped(settings, "rcv1"), program))


def _alone(settings: Settings) -> Measurement:
    ours = _fit(settings, "url")
    return Measurement(ours.timing.median.seconds, None, "s", ours.breakdown, ours.details)
