"""The risks of risks.py under an elastic net or with a free bias, and their optima by SciPy."""

import numpy as np
import risks
from scipy import optimize


class Penalised(risks.Objective):
    """l1_ratio |w|_1 + (1 - l1_ratio) w'w / 2 + risk(w). A free bias, the last row of w, is left out of both norms.

    The solvers see w as the difference of two halves that are not negative, whose sum stands for |w|.
    """

    def __init__(self, base, l1_ratio, free_bias):
        penalised = np.ones(base.shape)
        penalised[-1] = not free_bias
        self.base, self.l1, self.l2 = base, l1_ratio * penalised.ravel(), (1 - l1_ratio) * penalised.ravel()

    def __call__(self, weights):
        return self.l1 @ abs(weights.ravel()) + self.l2 @ weights.ravel() ** 2 / 2 + self.base.risk(weights)

    def minimiser(self):
        return self.joined(self.smooth_halves() if hasattr(self.base, "gradient") else self.kinked_halves())

    def joined(self, halves):
        return np.subtract(*halves.reshape(2, *self.base.shape))

    def penalty_and_gradient(self, halves):
        weights, l1 = self.joined(halves).ravel(), np.tile(self.l1, 2)
        return l1 @ halves + self.l2 @ weights**2 / 2, l1 + np.append(self.l2 * weights, -self.l2 * weights)

    def smooth_halves(self):
        def value_and_gradient(halves):
            weights, (penalty, gradient) = self.joined(halves), self.penalty_and_gradient(halves)
            slope = self.base.gradient(weights) - weights
            return penalty + self.base.risk(weights), gradient + np.append(slope, -slope)

        start, box = np.zeros(2 * len(self.l1)), optimize.Bounds(0, np.inf)
        return optimize.minimize(value_and_gradient, start, jac=True, bounds=box, options=risks.EXHAUSTIVELY).x

    def kinked_halves(self):
        """Each term of the risk gets a variable, held above all its pieces. None of these risks is ever negative."""
        offsets, slopes = self.base.pieces()
        (terms, pieces), size = offsets.shape, 2 * len(self.l1)
        slopes = slopes.reshape(terms * pieces, -1)
        rules = np.hstack([-slopes, slopes, np.repeat(np.eye(terms), pieces, axis=0)])
        if not self.l2.any():
            prices = np.concatenate([self.l1, self.l1, np.ones(terms)])
            return optimize.linprog(prices, -rules, -offsets.ravel()).x[:size]

        def value_and_gradient(point):
            penalty, gradient = self.penalty_and_gradient(point[:size])
            return penalty + point[size:].sum(), np.append(gradient, np.ones(terms))

        return optimize.minimize(
            value_and_gradient,
            np.append(np.zeros(size), offsets.max(axis=1)),
            jac=True,
            method="SLSQP",
            bounds=optimize.Bounds(0, np.inf),
            constraints=optimize.LinearConstraint(rules, offsets.ravel()),
            options={"ftol": 1e-10, "maxiter": 1000},
        ).x[:size]
