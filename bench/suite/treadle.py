"""Runs the treadle command, and believes none of its answers until they are recomputed."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from suite import judge
from suite.cases import UnavailableError, shared
from suite.datasets import DataSet
from suite.programs import Command, Timing, run_once, time_command
from suite.settings import Settings

DEFAULT_GAP = 1e-4
TIGHT_GAP = 1e-6

# The judge's copy of the data is rounded to float, which moves the objective and the gap a little.
OBJECTIVE_TOLERANCE = 1e-7
GAP_ALLOWANCE = 1.05


class ReportedFit(judge.Fit):
    """A fit whose runs each printed a JSON report."""

    @property
    def report(self) -> dict[str, Any]:
        return self.timing.median.report

    @property
    def stages(self) -> dict[str, float]:
        """The seconds of the median run, which add up to its whole time."""
        reported = self.report["seconds"]
        stages = {stage: reported[stage] for stage in ("read", "wait", "prepare", "solve", "write")}
        stages["prepare"] -= stages["wait"]
        return stages | {"the rest": self.timing.median.seconds - sum(stages.values())}

    @property
    def breakdown(self) -> str:
        times = ", ".join(f"{stage} {seconds:.3f}" for stage, seconds in self.stages.items())
        return f"on {self.report['device']}, {times} s; {self.report['products']} products; gap {self.score.gap:.1e}"

    @property
    def details(self) -> dict[str, Any]:
        runs = [
            {"seconds": run.seconds, "peak_bytes": run.peak_bytes, "report": run.report} for run in self.timing.runs
        ]
        return {"runs": runs, "recomputed": asdict(self.score)}


@shared
def devices(settings: Settings) -> list[dict[str, Any]]:
    """The usable ones."""
    listed = run_once(settings, [settings.build / "treadle", "devices", "--json"]).report["devices"]
    return [device for device in listed if device["usable"]]


def card(settings: Settings) -> str | None:
    """The first GPU's name."""
    return next((device["name"] for device in devices(settings) if device["id"] != "cpu"), None)


def require_gpu(settings: Settings) -> None:
    if card(settings) is None:
        raise UnavailableError("no usable GPU")


def gpu_unless_rehearsing(settings: Settings) -> str:
    """A run on part of the rows is a rehearsal, which the CPU can stand in for."""
    if settings.scale < 1 and card(settings) is None:
        return "cpu"
    require_gpu(settings)
    return "gpu"


def command(settings: Settings, verb: str, device: str, cores: int | None) -> Command:
    return [settings.build / "treadle", verb, "--json", "--device", device, "--threads", cores or settings.threads]


@shared
def train(settings: Settings, data: DataSet, device: str, gap: float, cores: int | None = None) -> ReportedFit:
    """Times logistic regression from file to model."""
    model = settings.scratch / f"{data.folder.name}-{device}-{gap}-{cores}.model"
    words = [*command(settings, "train", device, cores), "-s", 0, "--gap", gap, data.train, model]
    return judged(data, time_command(settings, words, data.train, model, cores), model, gap)


def judged(data: DataSet, timing: Timing, model: Path, gap: float) -> ReportedFit:
    """Checks the model of a timed fit, and what each run reported of it."""
    score = judge.score(data.arrays, judge.Model.read(model))
    judge.require_at_most("Treadle's recomputed gap", score.gap, GAP_ALLOWANCE * gap)
    for run in timing.runs:
        claimed = float(run.report["objective"])
        judge.require_close("the reported and recomputed objectives", claimed, score.objective, OBJECTIVE_TOLERANCE)
    return ReportedFit(timing, score, model)
