"""Generated data and models. The same arguments always give the same ones."""

import numpy as np
from reference import REGRESSION, Data, Model
from scipy import sparse


def matrix(rows, columns, density):
    random = np.random.default_rng(1)
    return sparse.random(rows, columns, density, format="csr", random_state=random, data_rvs=random.standard_normal)


def labelled(x, labels=(1, -1)):
    """Noisy labels from a planted model, in classes of unequal size, or regression targets if `labels` is None."""
    random = np.random.default_rng(2)
    scores = x @ random.standard_normal((x.shape[1], len(labels or [0])))
    scores = scores / (scores.std() or 1) + random.normal(scale=0.7, size=scores.shape)
    if labels is None:
        return Data(sparse.csr_matrix(x), scores[:, 0] + 0.5)
    y = np.array(labels, dtype=float)[(scores + np.linspace(0, 0.8, len(labels))).argmax(axis=1)]
    y[: len(labels)] = labels  # fixes the order in which they first appear
    return Data(sparse.csr_matrix(x), y)


def labels_for(solver, labels=(1, -1)):
    return None if solver in REGRESSION else labels


def sample(solver=0, labels=(1, -1), rows=300, columns=20, density=0.4):
    return labelled(matrix(rows, columns, density), labels_for(solver, labels))


def random_model(solver, labels=(1, -1), features=20, bias=1.5):
    if solver == 21:
        labels, bias = (), -1
    labels = list(labels_for(solver, labels) or ())
    shape = (features + (bias >= 0), Model.columns_of(solver, len(labels)))
    return Model(solver, labels, bias, np.random.default_rng(3).standard_normal(shape), rho=0.25)
