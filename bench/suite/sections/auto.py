"""`--device auto` against the better of `--device cpu` and `--device gpu`: whole commands, at the default gap.

The ladder runs from a set with about as many entries as heart_scale up to the url-shaped one, and takes in the real
sets where they can be had. Fits are `-s 0`; objectives that take more products are tried where the GPU should start
to win.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from suite import datasets, races, real_sets, treadle
from suite.cases import Bar, Case, Measurement
from suite.settings import Settings

FACTOR, SLACK_SECONDS = 1.25, 0.010
BAR = Bar(
    f"within {FACTOR}x + {1000 * SLACK_SECONDS:g} ms",
    lambda found: found.baseline is not None and found.figure <= FACTOR * found.baseline + SLACK_SECONDS,
)
RCV1_ROWS = (50, 4000, 40_000, 120_000, 300_000)  # closest together where the GPU should start to win
HARDER_SOLVERS, HARDER_ROWS = (1, 3, 6), RCV1_ROWS[-2:]
DEVICES = ("cpu", "gpu", "auto")


def cases(settings: Settings) -> Iterator[Case]:
    ladder = {f"rcv1-shaped, {rows:,} rows": partial(datasets.shaped, settings, "rcv1", rows) for rows in RCV1_ROWS}
    ladder |= {f"{shape}-shaped": partial(datasets.shaped, settings, shape) for shape in datasets.FULL_ROWS}
    ladder |= {name: partial(datasets.real, settings, name) for name in real_sets.PACKAGES}
    for name, make in ladder.items():
        yield Case(f"--device auto, {name}", BAR, partial(_measure, settings, make))
    for solver, rows in product(HARDER_SOLVERS, HARDER_ROWS):
        title = f"--device auto, -s {solver}, rcv1-shaped, {rows:,} rows"
        yield Case(title, BAR, partial(_measure_solver, settings, solver, rows))


def _measure(settings: Settings, make: Callable[[], datasets.DataSet]) -> Measurement:
    treadle.require_gpu(settings)
    fits = {device: treadle.train(settings, make(), device, treadle.DEFAULT_GAP) for device in DEVICES}
    cpu, gpu, auto = (fit.timing.median.seconds for fit in fits.values())
    note = f"cpu {cpu:.3f} s, gpu {gpu:.3f} s; auto ended {fits['auto'].breakdown}"
    return Measurement(auto, min(cpu, gpu), "s", note, {device: fit.details for device, fit in fits.items()})


def _measure_solver(settings: Settings, solver: int, rows: int) -> Measurement:
    treadle.require_gpu(settings)
    data = datasets.shaped(settings, "rcv1", rows)
    finishes = {
        device: races.time_options(races.Track(settings, data, device), solver, f"-s {solver}") for device in DEVICES
    }
    cpu, gpu, auto = finishes.values()
    report = auto.timing.median.report
    note = f"cpu {cpu.seconds:.3f} s, gpu {gpu.seconds:.3f} s; auto ended on {report['device']}, by {report['method']}"
    details = {device: finish.timing.seconds for device, finish in finishes.items()}
    return Measurement(auto.seconds, min(cpu.seconds, gpu.seconds), "s", note, details)
