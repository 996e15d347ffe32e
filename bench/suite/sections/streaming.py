"""One X'DXv in float, with the card capped at a quarter of what the whole prepared matrix takes there.

treadle-bench-streaming gives the matrix the room that a logistic fit would under that cap, and compares the result with
the whole matrix's. The baseline is one copy from pinned memory of 4 bytes for each entry that is not resident. The bar
is for the url-shaped set, whose values are all 1; the rcv1-shaped set must send its values too.
"""

from collections.abc import Iterator
from functools import partial

from suite import datasets, judge, treadle
from suite.cases import Case, Measurement, times_as_long
from suite.programs import built, run_once
from suite.sections.products import TOLERANCES
from suite.settings import Settings

BARS = {"url": times_as_long(1.25), "rcv1": None}


def cases(settings: Settings) -> Iterator[Case]:
    for shape, bar in BARS.items():
        yield Case(f"X'DXv in a quarter of the memory, {shape}-shaped", bar, partial(_measure, settings, shape))


def _measure(settings: Settings, shape: str) -> Measurement:
    treadle.require_gpu(settings)
    found = run_once(
        settings, [built(settings, "treadle-bench-streaming"), datasets.shaped(settings, shape).train]
    ).report
    judge.require_at_most("the difference from the whole matrix's product", float(found["error"]), TOLERANCES["float"])
    judge.require_at_most("the peak of memory", found["peak_bytes"], found["cap_bytes"])
    note = (
        f"{found['streamed_entries'] / found['entries']:.0%} streamed within {found['cap_bytes'] / 1e6:.0f} MB; "
        f"prepared in {found['prepare_seconds']:.2f} s; {found['whole_ms']:.2f} ms when all is resident"
    )
    return Measurement(found["treadle_ms"], found["upload_ms"], "ms", note, found)
