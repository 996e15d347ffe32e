"""Times load_svmlight_file, Treadle's and scikit-learn's, and prints the figures as JSON.

usage: load_svmlight.py FILE

The two take turns in one process, so that a busy machine slows both alike.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import sklearn.datasets
import treadle

ROUNDS = 3
TURNS_A_ROUND = 3  # of Treadle's, which are short enough for a passing disturbance to spoil


def timed(load: Callable[[str], Any], path: str, seconds: list[float]) -> list[Any]:
    started = time.perf_counter()
    matrix, labels = load(path)
    seconds.append(time.perf_counter() - started)
    return [matrix.shape, matrix.indptr, matrix.indices, matrix.data, labels]


def main() -> None:
    [path] = sys.argv[1:]
    ours: list[float] = []
    theirs: list[float] = []
    agree = True
    for _ in range(ROUNDS):
        expected = timed(sklearn.datasets.load_svmlight_file, path, theirs)
        for _ in range(TURNS_A_ROUND):
            agree &= all(map(np.array_equal, timed(treadle.load_svmlight_file, path, ours), expected))
    print(json.dumps({"treadle": ours, "scikit-learn": theirs, "agree": agree, "version": sklearn.__version__}))


if __name__ == "__main__":
    main()
