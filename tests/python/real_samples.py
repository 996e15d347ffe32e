"""Small parts of the real data sets that come with scikit-learn, with their features standardised."""

from functools import cache

import numpy as np
from reference import Data
from scipy import sparse
from sklearn import datasets


def standardised(values):
    return (values - values.mean(axis=0)) / values.std(axis=0)


def part(load, rows, columns):
    x, y = load(return_X_y=True)
    chosen = np.linspace(0, len(y) - 1, rows).astype(int)
    return Data(sparse.csr_matrix(standardised(x)[chosen, :columns]), y[chosen].astype(float))


@cache
def tumours(rows=120, columns=8):
    """Labels of 0 and 1, with 0 first."""
    return part(datasets.load_breast_cancer, rows, columns)


@cache
def signed_tumours():
    return Data(tumours().x, 2 * tumours().y - 1)


@cache
def wines():
    """Three classes, whose labels first appear in neither rising nor falling order."""
    data = part(datasets.load_wine, 60, 4)
    return Data(data.x, np.array([5.0, -2, 0])[data.y.astype(int)])


@cache
def progress(rows=120):
    """Of diabetes, in a year: from 0.25 to 3.5."""
    data = part(datasets.load_diabetes, rows, 10)
    return Data(data.x, data.y / 100)


@cache
def counts():
    return Data(progress().x, np.floor(2 * progress().y))


@cache
def grades():
    """Four grades, in groups whose rows are not together."""
    data = progress(60)
    return Data(data.x, np.floor(data.y), groups=np.arange(60) % 5 * 7)


@cache
def flowers():
    """Not standardised: novelty needs rows that lie to one side of the origin."""
    x, y = datasets.load_iris(return_X_y=True)
    return Data(sparse.csr_matrix(x[y == 1] / 10), np.ones(50))
