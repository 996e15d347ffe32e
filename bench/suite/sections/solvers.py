"""Whole commands for further solvers and for many classes, with the device left to Treadle, at C = 1 and with no bias.

The baseline is multi-core LIBLINEAR at its default tolerance, with its fastest solver for the objective. Equivalent
solvers are tried in turn, and one that falls behind is stopped. Both objectives are recomputed from the model files.
If Treadle's is the worse at its default settings, it is given a tighter --gap until it is not; the note shows which.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from suite import datasets, liblinear, races, treadle
from suite.cases import Case, Measurement, OvertimeError, progress, times_faster
from suite.settings import Settings

SPEED_UP = 15
THREADED = (0, 1, 2, 3, 5, 6, 11)  # the others refuse -m

# A set, what it is, Treadle's solver, and the peer's equivalents with the likeliest winner first.
ROWS = (
    ("rcv1", "rcv1-shaped", 3, (3,)),
    ("rcv1", "rcv1-shaped", 6, (6,)),
    ("wordnet", "wordnet, 45 classes", 0, (0, 7)),
    ("wordnet", "wordnet, 45 classes", 1, (1, 2)),
    ("fashion", "fashion, 10 classes", 0, (0, 7)),
)


def cases(settings: Settings) -> Iterator[Case]:
    for name, title, solver, rivals in ROWS:
        yield Case(f"-s {solver}, {title}", times_faster(SPEED_UP), partial(_measure, settings, name, solver, rivals))


def _measure(settings: Settings, name: str, solver: int, rivals: tuple[int, ...]) -> Measurement:
    treadle.gpu_unless_rehearsing(settings)
    program = liblinear.multicore(settings)
    data = datasets.shaped(settings, name) if name in datasets.FULL_ROWS else datasets.real(settings, name)
    track = races.Track(settings, data, "auto")
    races.first_try(track, solver)
    peers: list[races.Finish] = []
    remark = ""
    for rival in rivals:
        limit = min((math.ceil(peer.seconds) for peer in peers), default=settings.timeout)
        limited = replace(track, settings=replace(settings, timeout=limit))
        try:
            peers.append(races.peer(limited, program, rival, settings.threads if rival in THREADED else None))
        except OvertimeError:
            if not peers:
                raise
            progress(f"    LIBLINEAR: -s {rival} is slower")
            remark += f"; -s {rival} was stopped after {limit} s"
    return races.against(track, solver, peers, remark)
