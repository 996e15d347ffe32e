"""The parts of the bundle method's benchmark: its baseline and its checks. Nothing here is timed."""

import math
from pathlib import Path

import numpy as np
import pytest
from cupy_bmrm import Bmrm
from samples import sample
from scipy import sparse
from sklearn.svm import LinearSVC
from suite import bundles, judge
from suite.arrays import Arrays
from suite.cases import FailureError


def test_the_baseline_brackets_the_optimum():
    data = sample().write("data")
    arrays = Arrays.parse(Path("data"))

    def objective(weights):
        return bundles.objective(arrays, judge.Model(weights[:, np.newaxis], [1]), bundles.hinge)

    reference = LinearSVC(loss="hinge", fit_intercept=False, tol=1e-9, max_iter=10**6, random_state=0)
    optimum = objective(reference.fit(data.x, data.y).coef_[0])
    solution = Bmrm(arrays, np, sparse).solve(1e-3)
    assert solution.bound <= optimum <= objective(solution.weights) <= solution.bound / (1 - 1e-3)


def test_roc_area_by_sorting_is_the_mean_over_pairs():
    scores, signs = np.random.default_rng(0).normal(size=50).round(1), np.repeat([1, -1], [20, 30])
    pairs = np.maximum(1 - scores[:20, np.newaxis] + scores[20:], 0)
    assert bundles.roc_area(scores, signs) == pytest.approx(50 * pairs.mean(), rel=1e-12)


@pytest.mark.parametrize("other", [(12, 13), (8, 9), (math.nan, 11), (10, math.nan)])
def test_fits_that_contradict_each_other_fail(other):
    with pytest.raises(FailureError):
        bundles.Bracket(10, 11).require_overlap(bundles.Bracket(*other))


def test_only_iterations_with_the_chosen_planes_count():
    Path("trace").write_text("seconds,planes\n0,0\n5,1\n6,2\n9,3\n20,4\n")
    assert bundles.iteration_milliseconds(Path("trace"), range(2, 4)) == 2000
    with pytest.raises(FailureError, match="the most was 4"):
        bundles.iteration_milliseconds(Path("trace"), range(5, 9))
