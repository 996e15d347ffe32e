"""Trains with any loss through the command, and judges the report, the trace and the model by risks.py."""

import csv
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest
import risks
from harness import TREADLE, Program, parse_json
from penalties import Penalised
from reference import Data
from scipy import sparse

KINKED = (*risks.KINKED, "multiclass-hinge")
TIED = ("multiclass-hinge", "softmax")  # one objective holds every class
CLASSIFYING = ("hinge", "squared-hinge", "huber-hinge", "logistic", "exponential")
ROUNDING = 1e-9


@dataclass
class Task:
    """What a fit was asked to minimise."""

    data: Data
    loss: str
    parameter: float | None = None
    cost: float = 1
    bias: float = 1
    class_weights: dict = field(default_factory=dict)
    margins: list | None = None
    row_weights: np.ndarray | float = 1
    l1_ratio: float = 0
    free_bias: bool = False

    @cached_property
    def x(self):
        constant = np.full((len(self.data.y), int(self.bias >= 0)), self.bias)
        return sparse.hstack([self.data.x, constant], format="csr")

    @cached_property
    def objectives(self):
        """One for each class in rising order of label, under one-vs-rest; otherwise just one."""
        if self.l1_ratio == 0 and not self.free_bias:
            return self.l2_objectives
        return [Penalised(objective, self.l1_ratio, self.free_bias) for objective in self.l2_objectives]

    @cached_property
    def l2_objectives(self):
        x, y, plain_costs = self.x, self.data.y, self.cost * self.row_weights
        classes, costs = np.unique(y), plain_costs * np.array([self.class_weights.get(label, 1) for label in y])
        signs = np.where(y == classes[-1], 1.0, -1.0)
        if self.loss == "multiclass-hinge":
            return [risks.Multiclass(x, y, costs, self.margins)]
        if self.loss == "softmax":
            return [risks.Softmax(x, y, costs)]
        if self.loss == "f-beta":
            return [risks.FBeta(x, signs, self.cost, self.parameter)]
        if self.loss in ("roc-area", "ranking"):
            grouped = self.loss == "ranking" and self.data.groups is not None
            return [risks.pair_objective(x, y, self.data.groups if grouped else 0 * y, self.cost)]
        if self.loss not in CLASSIFYING:
            return [risks.row_objective(self.loss, x, y, plain_costs, self.parameter)]
        if len(classes) == 2:
            return [risks.row_objective(self.loss, x, signs, costs, self.parameter)]
        sides = [(np.where(y == label, 1.0, -1.0), np.where(y == label, costs, plain_costs)) for label in classes]
        return [risks.row_objective(self.loss, x, *side, self.parameter) for side in sides]

    def objective(self, weights):
        parts = [weights] if self.loss in TIED else weights.T
        return sum(objective(part) for objective, part in zip(self.objectives, parts, strict=True))


def read_weights(path):
    """Returns the labels, and columns in rising order of label. A single column points to the greater label."""
    head, body = Path(path).read_text().split("\nw\n")
    header = dict(line.split(" ", 1) for line in head.splitlines())
    labels, weights = [int(label) for label in header.get("label", "").split()], np.loadtxt(body.splitlines(), ndmin=2)
    assert np.isfinite(weights).all()
    if weights.shape[1] > 1:
        return labels, weights[:, np.argsort(labels)]
    return labels, -weights if labels and labels[0] < labels[1] else weights


@dataclass
class LossFit:
    task: Task
    report: dict
    messages: str
    labels: list
    weights: np.ndarray
    trace: dict  # an array for each column of the file

    @property
    def default_gap(self):
        return 1e-3 if self.task.loss in KINKED or "bundle" in self.report["method"] else 1e-4

    def assert_converged(self, gap=None):
        assert self.report["converged"] is True, self.messages
        assert self.report["gap"] <= (gap or self.default_gap)

    def assert_brackets(self, optimum):
        """The optimum lies between the bound and the objective, which is then within the gap of it."""
        assert self.report["lower_bound"] <= optimum + ROUNDING * abs(optimum)
        assert self.report["objective"] >= optimum - risks.REFERENCE_ERROR * abs(optimum)

    def assert_is_optimal(self, gap=None):
        self.assert_converged(gap)
        self.assert_is_honest()

    def assert_is_honest(self):
        """Against SciPy, at the end and at every iteration."""
        optima = np.array([objective.optimum for objective in self.task.objectives])
        self.assert_brackets(optima.sum())
        in_model_order = optima[np.argsort(np.argsort(self.labels))] if len(optima) > 1 else optima
        assert set(self.trace["fit"]) == set(range(len(optima)))
        optimum = in_model_order[self.trace["fit"].astype(int)]
        assert (self.trace["bound"] <= optimum + ROUNDING * abs(optimum)).all()
        assert (self.trace["objective"] >= optimum - risks.REFERENCE_ERROR * abs(optimum)).all()


def read_trace(path):
    names, *rows = csv.reader(Path(path).read_text().splitlines())
    return dict(zip(names, np.array(rows, dtype=float).T, strict=True))


def fit_task(task, *options, device="cpu", path=None):
    """Writes the files "model" and "trace". `options` repeat for the command what the task says, but for its bias."""
    if path is None:
        task.data.write(path := "data")
    if task.margins is not None:
        np.savetxt("costs", task.margins)
    words = ("--device", device, "--json", "--trace", "trace", "-B", task.bias, *options, path, "model")
    result = Program(TREADLE)("train", *words)
    report, (labels, weights) = parse_json(result.stdout), read_weights("model")
    objective, bound = report["objective"], report["lower_bound"]
    assert report["device"] == {"cpu": "cpu", "gpu": "gpu:0"}[device]
    assert report["cost"] == pytest.approx(task.cost, rel=1e-12)
    assert objective == pytest.approx(task.objective(weights), rel=ROUNDING, abs=0)
    assert report["gap"] == pytest.approx((objective - bound) / abs(objective), rel=1e-6, abs=1e-12)
    assert report["converged"] or "warning" in result.stderr
    return LossFit(task, report, result.stderr, labels, weights, read_trace("trace"))
