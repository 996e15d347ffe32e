"""Small problems for the Python estimators, and one estimator of each kind."""

import numpy as np
import treadle

ROWS, COLUMNS = 120, 9
ESTIMATORS = [
    treadle.LogisticRegression(),
    treadle.LogisticRegressionCV(Cs=3, cv=3),
    treadle.LinearSVC(),
    treadle.LinearSVR(),
    treadle.Ridge(),
    treadle.Lasso(alpha=0.01),
    treadle.ElasticNet(alpha=0.01),
    treadle.LinearClassifier(),
    treadle.LinearRegressor(),
    treadle.LinearRanker(),
]


def sample(classes=0, seed=0, rows=ROWS, columns=COLUMNS):
    """Half of X is 0. y has that many overlapping classes, of unequal sizes, or else values around 3."""
    random = np.random.default_rng(seed)
    X = (random.normal(size=(rows, columns)) + 0.3) * (random.random((rows, columns)) < 0.5)
    scores = X @ random.normal(size=(columns, max(1, classes))) + random.normal(size=(rows, max(1, classes)))
    return X, (scores + np.arange(classes) / 2).argmax(axis=1) if classes else scores[:, 0] + 3


def sample_for(estimator, **options):
    is_discrete = hasattr(estimator, "decision_function") or isinstance(estimator, treadle.LinearRanker)
    return sample(3 if is_discrete else 0, **options)


def assert_close(found, expected, tolerance):
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance, equal_nan=False)


def assert_same_fit(found, expected, tolerance):
    assert_close(found.coef_, expected.coef_, tolerance)
    assert_close(found.intercept_, expected.intercept_, tolerance)
