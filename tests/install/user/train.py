"""A user's script, which reports on the package that it finds."""

import importlib.metadata
import json

import treadle
from sklearn.datasets import load_iris

rows, labels = load_iris(return_X_y=True)
model = treadle.LogisticRegression(tol=1e-6).fit(rows, labels)
report = {
    "package": treadle.__file__,
    "versions": [treadle.__version__, importlib.metadata.version("treadle")],
    "accuracy": model.score(rows, labels),
    "gap": float(model.gap_),
}
print(json.dumps(report))
