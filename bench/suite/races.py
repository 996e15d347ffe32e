"""Whole commands, Treadle's against LIBLINEAR's, in which Treadle must reach an objective no worse than the peer's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from suite import judge, objectives, treadle
from suite.cases import FailureError, Measurement, progress, shared
from suite.datasets import DataSet
from suite.programs import Command, Timing, run_once, time_command
from suite.settings import Settings

TIGHTENING = 3  # each try asks for a gap this many times smaller than the last one reached
LEAST_GAP = 1e-12
SUMMING_ERROR = 1e-12  # objectives this near are equal


@dataclass(frozen=True)
class Finish:
    options: str
    timing: Timing
    objective: float  # recomputed from the model file

    @property
    def seconds(self) -> float:
        return self.timing.median.seconds

    def __str__(self) -> str:
        return f"{self.options} takes {self.seconds:.3g} s to reach {self.objective:.10g}"


@dataclass(frozen=True)
class Track:
    """Where both sides run. `cores` is None for as many as there are threads."""

    settings: Settings
    data: DataSet
    device: str
    cores: int | None = None


@shared
def peer(track: Track, program: str, solver: int, threads: int | None = None) -> Finish:
    """At its default tolerance. `threads` is for multi-core LIBLINEAR."""
    options = f"-s {solver}" + (f" -m {threads}" if threads else "")
    source, model = track.data.train, track.settings.scratch / "peer.model"
    timing = time_command(track.settings, [program, "-q", *options.split(), source, model], source, model, track.cores)
    finish = Finish(options, timing, objectives.of_model(track.data.arrays, model, solver))
    progress(f"    LIBLINEAR: {finish}")
    return finish


@shared
def first_try(track: Track, solver: int) -> dict[str, Any]:
    """Treadle's report at its default settings. Call it first, so that a crash wastes no run of the peer."""
    return _try(track, f"-s {solver}")


def against(track: Track, solver: int, peers: Sequence[Finish], remark: str = "") -> Measurement:
    """The baseline is the fastest of the peers."""
    theirs = min(peers, key=lambda finish: finish.seconds)
    ours = _reach(track, solver, theirs.objective)
    report = ours.timing.median.report
    stages = ", ".join(f"{stage} {report['seconds'][stage]:.3f}" for stage in ("read", "prepare", "solve", "write"))
    note = (
        f"{ours}, by {report['method']} on {report['device']} ({stages} s). LIBLINEAR: {'; '.join(map(str, peers))}"
        f"{remark}"
    )
    details = {
        "options": ours.options,
        "objective": ours.objective,
        "runs": [{"seconds": run.seconds, "report": run.report} for run in ours.timing.runs],
        "peers": [{"options": one.options, "seconds": one.timing.seconds, "objective": one.objective} for one in peers],
    }
    return Measurement(ours.seconds, theirs.seconds, "s", note, details)


def _command(track: Track, options: str) -> Command:
    start = treadle.command(track.settings, "train", track.device, track.cores)
    return [*start, *options.split(), track.data.train]


def _try(track: Track, options: str) -> dict[str, Any]:
    report = run_once(track.settings, [*_command(track, options), "/dev/null"], track.cores).report
    progress(f"    Treadle: {options} reaches {report['objective']:.10g}, with a gap of {report['gap']:.1e}")
    return report


def _reach(track: Track, solver: int, target: float) -> Finish:
    """Times the default settings if they reach the target, and otherwise the loosest --gap that is found to."""
    options, report, gap = f"-s {solver}", first_try(track, solver), math.inf
    while True:
        if report["objective"] <= target * (1 + treadle.OBJECTIVE_TOLERANCE):
            finish = time_options(track, solver, options)
            if finish.objective <= target * (1 + SUMMING_ERROR):
                return finish
        gap = float(f"{min(gap, report['gap']) / TIGHTENING:.0e}")
        if not (report["converged"] and gap >= LEAST_GAP):
            raise FailureError(f"{options} stops at {report['objective']:.12g}, and LIBLINEAR at {target:.12g}")
        options = f"-s {solver} --gap {gap:g}"
        report = _try(track, options)


def time_options(track: Track, solver: int, options: str) -> Finish:
    source, model = track.data.train, track.settings.scratch / "our.model"
    timing = time_command(track.settings, [*_command(track, options), model], source, model, track.cores)
    objective = objectives.of_model(track.data.arrays, model, solver)
    for run in timing.runs:
        claimed = run.report["objective"]
        judge.require_close("the reported and recomputed objectives", claimed, objective, treadle.OBJECTIVE_TOLERANCE)
    return Finish(options, timing, objective)
