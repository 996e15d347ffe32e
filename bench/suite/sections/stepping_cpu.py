"""Explicit heat steps on one core, against the plain two-array C loop at -O2. One end or face is held.

No loop that takes one step a pass can beat a copy of the field, so each note compares with that too.
"""

import math
from collections.abc import Iterator
from functools import partial

from suite import judge
from suite.cases import Case, Measurement, times_faster
from suite.programs import built, run_once
from suite.settings import Settings

SPEED_UP = 5
MOST_FIELDS = 2.5
TOLERANCES = {"float": 1e-3, "double": 1e-11}  # degrees, of 100

# Cells along each axis, and the steps of a run.
BODIES = {"rod": ((1 << 26,), 256), "plate": ((8192, 8192), 64), "cube": ((400, 400, 400), 24)}


def cases(settings: Settings) -> Iterator[Case]:
    for name in BODIES:
        for precision in TOLERANCES:
            bar = times_faster(SPEED_UP) if (name, precision) == ("rod", "float") else None
            yield Case(f"heat, {name}, {precision}, one core", bar, partial(measure, settings, name, precision, "one"))
    for name in BODIES:
        title = f"heat, {name} of two materials, double, one core"
        yield Case(title, None, partial(measure, settings, name, "double", "two"))


def measure(settings: Settings, name: str, precision: str, materials: str) -> Measurement:
    program = built(settings, "treadle-bench-stepping-cpu")
    full_sides, steps = BODIES[name]
    sides = [max(2, round(side * settings.scale ** (1 / len(full_sides)))) for side in full_sides]
    found = run_once(settings, [program, precision, materials, steps, *sides], cores=1).report

    judge.require_at_most("the heat that the ledger misses", found["unexplained_degrees"], TOLERANCES[precision])
    if materials == "one":
        judge.require_at_most("the largest difference from the loop", found["difference"], TOLERANCES[precision])
    if materials == "one" and settings.scale == 1:
        judge.require_at_most("the fields of memory", found["fields"], MOST_FIELDS)
    note = (
        f"{' x '.join(map(str, sides))} cells, {math.prod(sides) / found['treadle'] / 1e9:.2f}e9 updates a second; "
        f"{found['copy'] / found['treadle']:.1f}x a copy of the field; {found['fields']:.2f} fields of memory"
    )
    baseline = 1e3 * found["loop"] if materials == "one" else None
    return Measurement(1e3 * found["treadle"], baseline, "ms a step", note, found)
