"""LIBLINEAR's files and objectives, written plainly in NumPy, to judge the command by."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse, special

SOLVER_NAMES = {
    0: "L2R_LR",
    1: "L2R_L2LOSS_SVC_DUAL",
    2: "L2R_L2LOSS_SVC",
    3: "L2R_L1LOSS_SVC_DUAL",
    4: "MCSVM_CS",
    5: "L1R_L2LOSS_SVC",
    6: "L1R_LR",
    7: "L2R_LR_DUAL",
    11: "L2R_L2LOSS_SVR",
    12: "L2R_L2LOSS_SVR_DUAL",
    13: "L2R_L1LOSS_SVR_DUAL",
    21: "ONECLASS_SVM",
}
SOLVER_NUMBERS = {name: number for number, name in SOLVER_NAMES.items()}
TRAINABLE = (0, 1, 2, 7, 11, 12)
LOGISTIC = (0, 6, 7)
REGRESSION = (11, 12, 13)


@dataclass
class Data:
    x: sparse.csr_matrix
    y: np.ndarray
    groups: np.ndarray | None = None

    @staticmethod
    def read(path):
        rows = [line.split() for line in Path(path).read_text().splitlines()]
        entries = np.array([word.split(":") for row in rows for word in row[1:]], dtype=float).reshape(-1, 2)
        starts = np.cumsum([0] + [len(row) - 1 for row in rows])
        x = sparse.csr_matrix((entries[:, 1], entries[:, 0].astype(int) - 1, starts))
        return Data(x, np.array([float(row[0]) for row in rows]))

    def text(self):
        entries = [f" {column + 1}:{value:.17g}" for column, value in zip(self.x.indices, self.x.data, strict=True)]
        groups = [""] * len(self.y) if self.groups is None else [f" qid:{group}" for group in self.groups]
        rows = zip(self.y, groups, self.x.indptr[:-1], self.x.indptr[1:], strict=True)
        return "".join(f"{label:.17g}{group}{''.join(entries[start:end])}\n" for label, group, start, end in rows)

    def write(self, path):
        Path(path).write_text(self.text())
        return self


@dataclass
class Model:
    solver: int
    labels: list
    bias: float
    weights: np.ndarray  # a row for each feature, then one for the bias
    rho: float = 0

    @staticmethod
    def read(path):
        head, body = Path(path).read_text().split("\nw\n")
        header = dict(line.split(" ", 1) for line in head.splitlines())
        labels = [int(label) for label in header.get("label", "").split()]
        solver, bias = SOLVER_NUMBERS[header["solver_type"]], float(header["bias"])
        shape = (int(header["nr_feature"]) + (bias >= 0), Model.columns_of(solver, len(labels)))
        weights = np.array(body.split(), dtype=float).reshape(shape)
        assert np.isfinite(weights).all()
        return Model(solver, labels, bias, weights, float(header.get("rho", 0)))

    @staticmethod
    def columns_of(solver, classes):
        return classes if classes > 2 or solver == 4 else 1

    @property
    def features(self):
        return len(self.weights) - (self.bias >= 0)

    def text(self):
        lines = [f"solver_type {SOLVER_NAMES[self.solver]}", f"nr_class {len(self.labels) or 2}"]
        lines += [f"label {' '.join(map(str, self.labels))}"] if self.labels else []
        lines += [f"nr_feature {self.features}", f"bias {self.bias:.17g}"]
        lines += [f"rho {self.rho:.17g}"] if self.solver == 21 else []
        lines += ["w", *("".join(f"{weight:.17g} " for weight in row) for row in self.weights)]
        return "\n".join(lines) + "\n"

    def design(self, data):
        """The rows as the model sees them: cut or padded to its features, then the bias."""
        x = data.x.copy()
        x.resize(len(data.y), self.features)
        return sparse.hstack([x, np.full((len(data.y), 1), self.bias)], format="csr") if self.bias >= 0 else x

    def predict(self, data):
        scores = self.design(data) @ self.weights
        if self.solver in REGRESSION:
            return scores[:, 0]
        if self.solver == 21:
            return np.where(scores[:, 0] > self.rho, 1, -1)
        return np.array(self.labels)[(scores[:, 0] <= 0) * 1 if len(self.labels) == 2 else scores.argmax(axis=1)]

    def probabilities(self, data):
        odds = special.expit(self.design(data) @ self.weights)
        return np.hstack([odds, 1 - odds]) if len(self.labels) == 2 else odds / odds.sum(axis=1, keepdims=True)


class Problem:
    """What a model was asked to minimise. Each column of the weights is a problem of its own."""

    def __init__(self, data, model, cost=1, tube=0.1, class_weights=None):
        self.x, self.solver, self.tube = model.design(data), model.solver, tube
        if model.solver in REGRESSION:
            self.targets, self.costs = data.y[:, None], cost
            return
        own_weight = np.array([(class_weights or {}).get(label, 1) for label in data.y])[:, None]
        positive = data.y[:, None] == np.array(model.labels[: model.weights.shape[1]])
        self.targets = np.where(positive, 1.0, -1.0)
        # One-vs-rest weighs only the positives; with two classes, each has its weight.
        self.costs = cost * (own_weight if len(model.labels) == 2 else np.where(positive, own_weight, 1))

    def losses_and_slopes(self, scores):
        if self.solver in REGRESSION:
            excess = np.maximum(np.abs(scores - self.targets) - self.tube, 0)
            return excess**2, 2 * excess * np.sign(scores - self.targets)
        margins = self.targets * scores
        if self.solver in LOGISTIC:
            return np.logaddexp(0, -margins), -self.targets * special.expit(-margins)
        shortfall = np.maximum(1 - margins, 0)
        return shortfall**2, -2 * self.targets * shortfall

    def objective(self, weights):
        return np.sum(weights**2) / 2 + np.sum(self.costs * self.losses_and_slopes(self.x @ weights)[0])

    def gradient(self, weights):
        return weights + self.x.T @ (self.costs * self.losses_and_slopes(self.x @ weights)[1])

    def gap(self, weights):
        excess = np.sum(self.gradient(weights) ** 2) / 2
        return excess / self.objective(weights) if excess != 0 else 0.0
