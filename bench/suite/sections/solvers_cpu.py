"""Whole commands on two CPU cores, on gcide, for each of the eleven solvers of Debian's liblinear-train.

The baseline is its fastest solver for the same objective, at its default tolerance; the note gives the others too. Both
objectives are recomputed from the model files. If Treadle's is the worse at its default settings, it is given a tighter
--gap until it is not; the note shows which. The regression solvers fit the labels, +1 and -1, as numbers.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from statistics import geometric_mean

from suite import datasets, liblinear, objectives, races
from suite.cases import Case, Measurement, shared, times_faster
from suite.settings import Settings

CORES = 2
MEAN_SPEED_UP = 2
SOLVERS = sorted(chain.from_iterable(objectives.EQUIVALENTS))


def cases(settings: Settings) -> Iterator[Case]:
    for solver in SOLVERS:
        yield Case(f"-s {solver}, gcide, {CORES} cores", times_faster(1), partial(_measure, settings, solver))
    yield Case(f"geometric mean, gcide, {CORES} cores", times_faster(MEAN_SPEED_UP), partial(_mean, settings))


@shared
def _measure(settings: Settings, solver: int) -> Measurement:
    program = liblinear.installed("liblinear-train")
    track = races.Track(settings, datasets.real(settings, "gcide"), "cpu", CORES)
    races.first_try(track, solver)
    return races.against(track, solver, [races.peer(track, program, rival) for rival in objectives.equivalents(solver)])


def _mean(settings: Settings) -> Measurement:
    rows = [_measure(settings, solver) for solver in SOLVERS]
    ours, theirs = geometric_mean(row.figure for row in rows), geometric_mean(row.baseline or 0 for row in rows)
    return Measurement(ours, theirs, "s", f"of the {len(rows)} solvers")
