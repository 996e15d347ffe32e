"""Explicit heat steps on the GPU, against the textbook's kernel: a cell a thread, and a launch a step.

A body of one material has its cells at x = 0 held, and is otherwise insulated. A plate of two is cooled by convection
on every edge; the second material is a disc half as wide as the plate, or three cells in ten at random. Treadle's time
is of whole calls that take many steps and keep the ledger. The bound for one step a pass is a copy of the field.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from suite import judge, treadle
from suite.cases import Case, Measurement, shared, times_faster
from suite.programs import built, run_once
from suite.settings import Settings

# In degrees, on a field from 0 to 100 after thousands of steps that each round differently.
TOLERANCES = {"double": 1e-10, "float": 0.05}
SPEED_UP_OVER_LOOP = 5000
LEAST_CELLS = 64  # along an axis, however small the scale


@dataclass(frozen=True)
class Body:
    title: str
    cells: tuple[int, ...]
    materials: str
    steps: int  # in each timed call
    bars: tuple[float, float] | None  # in double and in float


LARGE_ROD = Body("rod, 2^26 cells", (1 << 26,), "one", 384, (17, 20))
BODIES = (
    LARGE_ROD,
    Body("rod, 2^14 cells", (1 << 14,), "one", 4096, (15, 15)),
    Body("plate, 8192^2", (8192, 8192), "one", 96, (5, 8)),
    Body("cube, 512^3", (512, 512, 512), "one", 48, (1.7, 2)),
    Body("plate, 8191 x 8190, an inclusion", (8191, 8190), "inclusion", 96, (2.5, 2.5)),
    Body("plate, 8191 x 8190, a fine mixture", (8191, 8190), "mixture", 96, None),
)


def cases(settings: Settings) -> Iterator[Case]:
    for body in BODIES:
        for number, precision in enumerate(TOLERANCES):
            bar = times_faster(body.bars[number]) if body.bars else None
            yield Case(
                f"heat, {body.title}, {precision}", bar, partial(_against, settings, body, precision, "textbook")
            )
    against_loop = partial(_against, settings, LARGE_ROD, "float", "loop")
    yield Case(f"heat, {LARGE_ROD.title}, float, against a C loop", times_faster(SPEED_UP_OVER_LOOP), against_loop)


def _cells(settings: Settings, body: Body) -> list[int]:
    return [max(LEAST_CELLS, round(count * settings.scale ** (1 / len(body.cells)))) for count in body.cells]


@shared
def _figures(settings: Settings, body: Body, precision: str) -> dict[str, float]:
    treadle.require_gpu(settings)
    program = built(settings, "treadle-bench-stepping-gpu")
    return run_once(settings, [program, precision, body.materials, body.steps, *_cells(settings, body)]).report


def _against(settings: Settings, body: Body, precision: str, baseline: str) -> Measurement:
    found = _figures(settings, body, precision)
    judge.require_at_most("the difference from the textbook's temperatures", found["difference"], TOLERANCES[precision])
    ours, theirs = found["treadle"], found[baseline]
    billions = math.prod(_cells(settings, body)) / 1e9
    note = (
        f"{billions / ours:.0f}e9 cells a second against {billions / theirs:.3g}e9, and {found['copy'] / ours:.1f}x "
        f"the bound for one step a pass; {found['fields']:.2f} fields of memory"
    )
    return Measurement(1e6 * ours, 1e6 * theirs, "µs a step", note, found)
