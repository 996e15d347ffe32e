"""Trains through the command, and checks its report against the model file."""

from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import TREADLE, Program, parse_json
from reference import Model, Problem

DEFAULT_GAP = 1e-4


@dataclass
class Fit:
    report: dict
    messages: str
    model: Model
    problem: Problem

    def assert_within(self, gap):
        assert self.report["converged"] is True, self.messages
        assert self.report["gap"] <= gap
        assert self.problem.gap(self.model.weights) <= gap * 1.001


def fit(data, *options, device="cpu", path=None, env=None, objective_within=1e-10, **problem):
    """Writes the file "model". `problem` repeats for the reference what `options` say about the objective."""
    if path is None:
        data.write(path := "data")
    result = Program(TREADLE)("train", "--device", device, "--json", *options, path, "model", env=env)
    report, model = parse_json(result.stdout), Model.read("model")
    reference = Problem(data, model, **problem)
    assert Path("model").read_text() == model.text()
    assert report["device"] == {"cpu": "cpu", "gpu": "gpu:0"}[device]
    assert report["objective"] == pytest.approx(reference.objective(model.weights), rel=objective_within, abs=0)
    assert report["converged"] or "warning" in result.stderr
    return Fit(report, result.stderr, model, reference)


def certified_fit(data, *options, within=DEFAULT_GAP, **settings):
    """A fit whose gap is the one that NumPy finds, and which that gap proves to be `within` of the optimum.
    NumPy cannot find the gap of coordinate descent from the weights, so that is judged by a second fit, by Newton."""
    result = fit(data, *options, **settings)
    if (first := result.report)["method"] == "descent":
        result = fit(data, "--solver", "newton", *options, **settings)
        assert first["converged"] is True
        assert first["gap"] <= within
        assert first["objective"] * (1 - first["gap"]) <= result.report["objective"] * (1 + 1e-12)
    result.assert_within(within)
    assert result.report["gap"] == pytest.approx(result.problem.gap(result.model.weights), rel=1e-3, abs=within * 1e-4)
    return result
