"""Each loss as docs/losses.md defines it, and its optimum by SciPy. Nothing here cuts planes or sorts pairs."""

from functools import cached_property

import numpy as np
from scipy import optimize, sparse, special

SMOOTH = {  # of the score, the label and the parameter
    "squared-hinge": lambda f, y, p: np.maximum(1 - y * f, 0) ** 2,
    "huber-hinge": lambda f, y, p: np.select(
        [y * f > 1 + p, y * f < 1 - p], [0, 1 - y * f], (1 + p - y * f) ** 2 / 4 / p
    ),
    "logistic": lambda f, y, p: np.logaddexp(0, -y * f),
    "exponential": lambda f, y, p: np.exp(-y * f),
    "squared": lambda f, y, p: (f - y) ** 2,
    "squared-epsilon-insensitive": lambda f, y, p: np.maximum(abs(f - y) - p, 0) ** 2,
    "huber": lambda f, y, p: np.where(abs(f - y) <= p, (f - y) ** 2 / 2, p * (abs(f - y) - p / 2)),
    "poisson": lambda f, y, p: np.exp(f) - y * f,
    "log-cosh": lambda f, y, p: np.log(np.cosh(f - y)),  # these two are not built in
    "expectile": lambda f, y, p: np.where(y > f, p, 1 - p) * (f - y) ** 2,
}
KINKED = {  # sums of max(0, offset + slope f), as pairs of offset and slope
    "hinge": lambda y, p: [(1, -y)],
    "novelty": lambda y, p: [(p, -1)],
    "absolute": lambda y, p: [(y, -1), (-y, 1)],
    "epsilon-insensitive": lambda y, p: [(y - p, -1), (-y - p, 1)],
    "quantile": lambda y, p: [(p * y, -p), ((p - 1) * y, 1 - p)],
}
EXHAUSTIVELY = {"ftol": 0, "gtol": 0, "maxiter": 10**4, "maxcor": 30}
MOST_RESTARTS = 10  # L-BFGS-B sometimes gives up in a line search, far from the optimum
REFERENCE_ERROR = 1e-6  # how far above the true optimum SciPy's may lie


class Objective:
    """w'w / 2 + risk(w). A subclass gives `risk` and `minimiser`, and `gradient` if it is smooth or else `pieces`."""

    def __call__(self, weights):
        return np.sum(weights**2) / 2 + self.risk(weights)

    @cached_property
    def optimum(self):
        return self(self.minimiser())


class Smooth(Objective):
    def __init__(self, x, loss, costs):
        self.x, self.loss, self.costs, self.shape = x, loss, costs, x.shape[1:]

    def risk(self, weights):
        return np.sum(self.costs * self.loss(self.x @ weights))

    def gradient(self, weights, step=1e-6):
        scores = self.x @ weights
        return weights + self.x.T @ (self.costs * (self.loss(scores + step) - self.loss(scores - step)) / (2 * step))

    def minimiser(self):
        return optimize.minimize(self, np.zeros(self.x.shape[1]), jac=self.gradient, method="BFGS", tol=1e-9).x


class Softmax(Objective):
    """The weights have a column for each class, in rising order of label."""

    def __init__(self, x, labels, costs):
        self.x, self.own, self.costs = x, labels[:, None] == np.unique(labels), costs
        self.shape = (x.shape[1], self.own.shape[1])

    def risk(self, weights):
        return -self.costs @ special.log_softmax(self.x @ weights, axis=1)[self.own]

    def gradient(self, weights):
        return weights + self.x.T @ (self.costs[:, None] * (special.softmax(self.x @ weights, axis=1) - self.own))

    def minimiser(self):
        def value_and_gradient(flat):
            return self(flat.reshape(self.shape)), self.gradient(flat.reshape(self.shape)).ravel()

        found = optimize.minimize(value_and_gradient, np.zeros(self.shape).ravel(), jac=True, method="BFGS", tol=1e-9)
        return found.x.reshape(self.shape)


class Ramps(Objective):
    """The sum of costs * max(0, offsets + slopes w), whose dual has only a box for its constraints."""

    def __init__(self, offsets, slopes, costs):
        self.offsets, self.slopes, self.costs = offsets, slopes, np.broadcast_to(costs, offsets.shape)
        self.shape = slopes.shape[1:]

    def risk(self, weights):
        return self.costs @ np.maximum(self.offsets + self.slopes @ weights, 0)

    def pieces(self):
        offsets, slopes = self.costs * self.offsets, self.costs[:, None] * self.slopes.toarray()
        return np.stack([offsets, 0 * offsets], axis=1), np.stack([slopes, 0 * slopes], axis=1)

    def minimiser(self):
        slopes = self.slopes.toarray()

        def negated_dual(shares):
            weights = -shares @ slopes
            return weights @ weights / 2 - shares @ self.offsets, -self.offsets - slopes @ weights

        shares, box = 0 * self.costs, optimize.Bounds(0, self.costs)
        for _ in range(MOST_RESTARTS):
            found = optimize.minimize(negated_dual, shares, jac=True, bounds=box, options=EXHAUSTIVELY)
            shares, weights = found.x, -found.x @ slopes
            if self(weights) <= -found.fun * (1 + REFERENCE_ERROR):
                return weights
        raise AssertionError("SciPy did not close its own duality gap")


def minimise_maxima(offsets, slopes):
    """Minimises w'w / 2 + the sum over i of the greatest over k of offsets[i, k] + slopes[i, k] w, by SLSQP."""
    terms, pieces, size = slopes.shape
    rules = np.hstack([-slopes.reshape(-1, size), np.repeat(np.eye(terms), pieces, axis=0)])
    return optimize.minimize(
        lambda v: (v[:size] @ v[:size] / 2 + v[size:].sum(), np.append(v[:size], np.ones(terms))),
        np.append(np.zeros(size), offsets.max(axis=1)),
        jac=True,
        method="SLSQP",
        constraints=optimize.LinearConstraint(rules, offsets.ravel()),
        options={"ftol": 1e-10, "maxiter": 1000},
    ).x[:size]


class Multiclass(Objective):
    """The weights have a column for each class, and `margins` a row and a column, in rising order of label."""

    def __init__(self, x, labels, costs, margins=None):
        classes, own = np.unique(labels, return_inverse=True)
        identity = np.eye(len(classes))
        self.x, self.own, self.costs = x, identity[own], np.broadcast_to(costs, labels.shape)
        self.margins = (1 - identity if margins is None else np.array(margins))[own]
        self.shape = (x.shape[1], len(classes))

    def risk(self, weights):
        scores = self.x @ weights
        return self.costs @ ((self.margins + scores).max(axis=1) - (self.own * scores).sum(axis=1))

    def pieces(self):
        rows, classes = self.own.shape
        slopes = np.einsum("i,ij,ikm->ikjm", self.costs, self.x.toarray(), np.eye(classes) - self.own[:, None])
        return self.costs[:, None] * self.margins, slopes.reshape(rows, classes, -1)

    def minimiser(self):
        return minimise_maxima(*self.pieces()).reshape(self.shape)


class FBeta(Objective):
    """Lists every labelling, so it suits only a dozen rows."""

    def __init__(self, x, signs, cost, beta):
        rows, positive = len(signs), signs > 0
        chosen = np.arange(2**rows)[:, None] >> np.arange(rows) & 1
        score = (1 + beta**2) * (chosen @ positive) / (chosen.sum(axis=1) + beta**2 * positive.sum())
        self.offsets, self.slopes = cost * rows * (1 - score), cost * (chosen - positive) @ x
        self.shape = x.shape[1:]

    def risk(self, weights):
        return np.max(self.offsets + self.slopes @ weights)

    def pieces(self):
        return self.offsets[None], self.slopes[None]

    def minimiser(self):
        return minimise_maxima(*self.pieces())


def row_objective(loss, x, y, costs, parameter):
    if loss in SMOOTH:
        return Smooth(x, lambda scores: SMOOTH[loss](scores, y, parameter), costs)
    ramps = [np.broadcast_arrays(offset, slope, costs, y)[:3] for offset, slope in KINKED[loss](y, parameter)]
    offsets, slopes, costs = np.concatenate(ramps, axis=1, dtype=float)
    return Ramps(offsets, sparse.diags(slopes) @ sparse.vstack([x] * len(ramps)), costs)


def pair_objective(x, labels, groups, cost):
    """The mean hinge over the ordered pairs of each group, times C and the rows."""
    better, worse = np.nonzero((labels[:, None] > labels) & (groups[:, None] == groups))
    return Ramps(np.ones(len(better)), x[worse] - x[better], cost * len(labels) / len(better))
