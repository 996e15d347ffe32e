"""The public matrix on the GPU, in the caller's ordering, against cuSPARSE with a stored transpose.

treadle-bench-matrix draws each matrix in memory, prepares it from CSR on the card, times Xw and X'r and compares the
results. cuSPARSE has the better of two algorithms, and of the caller's columns and the fullest first.
"""

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

from suite import treadle
from suite.cases import Case, Measurement, at_most, shared, times_faster
from suite.programs import built, run_once
from suite.sections.products import compare_pair
from suite.settings import Settings

SHAPES = ("rcv1", "news20", "url", "kdda")
OTHER_KINDS = ("laplacian", "power-law", "uniform")
MEAN_SPEED_UP = {"float": 2.0, "double": 1.4}
LEAST_SPEED_UP = {"float": 1.1, "double": 1.0}
OTHER_SPEED_UP = 0.95
PREPARING_PAIRS = 40


def cases(settings: Settings) -> Iterator[Case]:
    for precision, mean in MEAN_SPEED_UP.items():
        for kind in SHAPES + OTHER_KINDS:
            name = f"{kind}-shaped" if kind in SHAPES else kind
            bar = times_faster(LEAST_SPEED_UP[precision] if kind in SHAPES else OTHER_SPEED_UP)
            yield Case(f"Ax + A'y, {name}, {precision}", bar, partial(_products, settings, kind, precision))
            preparing = partial(_preparing, settings, kind, precision)
            yield Case(f"preparing, {name}, {precision}", at_most(PREPARING_PAIRS, "pairs"), preparing)
        title = f"Ax + A'y, geometric mean of the shapes, {precision}"
        yield Case(title, times_faster(mean), partial(_mean, settings, precision))


@shared
def _report(settings: Settings, kind: str) -> dict[str, Any]:
    treadle.require_gpu(settings)
    program = built(settings, "treadle-bench-matrix")
    return run_once(settings, [program, kind]).report


def _products(settings: Settings, kind: str, precision: str) -> Measurement:
    return compare_pair(_report(settings, kind)[precision], precision)


def _preparing(settings: Settings, kind: str, precision: str) -> Measurement:
    report = _report(settings, kind)
    case = report[precision]
    layouts = " and ".join(case["layouts"])
    note = f"{case['prepare_ms']:.1f} ms; {layouts}, {case['bytes'] / report['entries']:.1f} B an entry"
    return Measurement(case["prepare_ms"] / sum(case["cusparse_ms"]), None, "pairs", note)


def _mean(settings: Settings, precision: str) -> Measurement:
    cases = [_report(settings, shape)[precision] for shape in SHAPES]
    ours, theirs = (geometric_mean(sum(case[key]) for case in cases) for key in ("treadle_ms", "cusparse_ms"))
    return Measurement(ours, theirs, "ms", "")
