"""treadle-mpi under Open MPI, on the CPU with one thread a rank, fitting -s 0 to the rcv1-shaped set.

Eight ranks are timed against one, as whole commands with the launcher; that needs eight cores. Where it finds
OpenCL, the launcher starts every GPU, so they are timed again without that search for devices. One rank is timed
against `treadle train`, less the time that `mpirun -n 1 treadle-mpi --version` takes: the best of seven each, taken
in turns, since on a virtual machine the first to touch memory pays for it. Memory is the greatest resident size of any
of eight ranks, less that on 50 rows, and less eight vectors of doubles over its rows and eight over all the columns.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from functools import partial

from suite import datasets, judge, stopwatch, treadle
from suite.cases import Case, Measurement, UnavailableError, at_most, shared, times_as_long, times_faster
from suite.programs import Command, built, run_once, time_command
from suite.sections.memory import EMPTY_ROWS, HOST_BYTES, VECTOR_BYTES
from suite.settings import Settings

RANKS = 8
SPEED_UP = 5
ONE_RANK_ALLOWANCE = 1.1
TURNS = 7
NO_DEVICES = ("env", "HWLOC_COMPONENTS=-opencl,-linuxio,-pci,-gl")
FIT: Command = ("train", "--json", "--device", "cpu", "--threads", 1, "-s", 0, "--gap", treadle.DEFAULT_GAP)


def cases(settings: Settings) -> Iterator[Case]:
    yield Case(f"{RANKS} ranks against one, rcv1-shaped", times_faster(SPEED_UP), partial(_many, settings, ()))
    yield Case(
        f"the same {RANKS} ranks, launched with no search for devices",
        times_faster(SPEED_UP),
        partial(_many, settings, NO_DEVICES),
    )
    yield Case(
        "one rank against treadle train, rcv1-shaped", times_as_long(ONE_RANK_ALLOWANCE), partial(_one, settings)
    )
    yield Case(f"bytes an entry on {RANKS} ranks, rcv1-shaped", at_most(HOST_BYTES, "B"), partial(_memory, settings))


def _launcher(settings: Settings, ranks: int) -> Command:
    """Unbound, the ranks keep to the cores that the stopwatch has chosen."""
    if not shutil.which("mpirun"):
        raise UnavailableError("mpirun is not installed")
    crowding = ["--mca", "mpi_yield_when_idle", "1"] if ranks > settings.threads else []
    return ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", *crowding, "-n", ranks]


@shared
def _train(settings: Settings, ranks: int, prefix: tuple[str, ...]) -> treadle.ReportedFit:
    program = [*prefix, *_launcher(settings, ranks), built(settings, "treadle-mpi")]
    data, model = datasets.shaped(settings, "rcv1"), settings.scratch / f"{ranks}-ranks.model"
    timing = time_command(settings, [*program, *FIT, data.train, model], data.train, model, ranks)
    return treadle.judged(data, timing, model, treadle.DEFAULT_GAP)


def _many(settings: Settings, prefix: tuple[str, ...]) -> Measurement:
    if settings.threads < RANKS and settings.scale == 1:
        raise UnavailableError(f"it needs {RANKS} cores, and has {settings.threads}")
    many, one = _train(settings, RANKS, prefix), _train(settings, 1, prefix)
    judge.require_close("the objectives", many.score.objective, one.score.objective, 2 * treadle.DEFAULT_GAP)
    traffic = many.report["traffic"]
    note = f"{many.breakdown}; {traffic['calls']} all-reduces of {traffic['bytes'] / 1e6:.1f} MB in all"
    details = many.details | {"baseline": one.details}
    return Measurement(many.timing.median.seconds, one.timing.median.seconds, "s", note, details)


def _one(settings: Settings) -> Measurement:
    fit = [*FIT, datasets.shaped(settings, "rcv1").train, settings.scratch / "model"]
    rank = [*_launcher(settings, 1), built(settings, "treadle-mpi")]
    commands: list[Command] = [[*rank, *fit], [built(settings, "treadle"), *fit], [*rank, "--version"]]
    turns = [[run_once(settings, command, 1) for command in commands] for _ in range(TURNS)]
    objectives = (float(run.report["objective"]) for run in turns[0][:2])
    judge.require_close("the objectives", next(objectives), next(objectives), 2 * treadle.DEFAULT_GAP)
    one, alone, start = (min(run.seconds for run in runs) for runs in zip(*turns, strict=True))
    details = {"seconds": [[run.seconds for run in turn] for turn in turns]}
    return Measurement(one - start, alone, "s", f"beyond {start:.3f} s for MPI to start and end", details)


def _peak_bytes(settings: Settings, rows: int | None) -> int:
    """Each rank has a stopwatch of its own, so that the launcher's memory is not counted."""
    watch = [sys.executable, "-I", "-S", stopwatch.__file__, str(settings.timeout), str(settings.threads), "0"]
    program = [*_launcher(settings, RANKS), *watch, built(settings, "treadle-mpi")]
    files = [datasets.shaped(settings, "rcv1", rows).train, settings.scratch / "memory.model"]
    lines = run_once(settings, [*program, *FIT, *files]).output.splitlines()
    return max(int(json.loads(line)["peak_bytes"]) for line in lines)


def _memory(settings: Settings) -> Measurement:
    peak, empty = _peak_bytes(settings, None), _peak_bytes(settings, EMPTY_ROWS)
    arrays = datasets.shaped(settings, "rcv1").arrays
    vectors, entries = VECTOR_BYTES * (arrays.rows / RANKS + arrays.columns), len(arrays.index) / RANKS
    note = (
        f"{peak / 1e6:.0f} MB a rank ({peak / entries:.1f} B an entry), "
        f"less {empty / 1e6:.0f} MB for the empty process and {vectors / 1e6:.0f} MB for vectors"
    )
    details = {"peak_bytes": peak, "empty_bytes": empty, "vector_bytes": vectors, "entries": entries}
    return Measurement(max(0, peak - empty - vectors) / entries, None, "B", note, details)
