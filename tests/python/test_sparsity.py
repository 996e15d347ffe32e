"""Weights that should be 0 are exactly 0 at default settings, which keeps model files small."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from reference import Data, Model
from samples import labelled, matrix
from scipy import sparse

SIZE_LIMIT = 1.3
CLEAR_MARGIN = 1.1  # a row this far out is no support vector, even for a model that is only within the gap

read_once = cache(Data.read)


@pytest.fixture(scope="session", params=["generated", "reuters"])
def wide(request, tmp_path_factory, shared):
    """Sets in which many columns occur in just one row."""
    if request.param == "reuters":
        return shared("data/libsvm/reuters.train")
    path = tmp_path_factory.mktemp("sparsity") / "wide"
    common = labelled(matrix(600, 8, 1))
    Data(sparse.hstack([common.x, sparse.identity(600) / 2], format="csr"), common.y).write(path)
    return path


@pytest.mark.parametrize(("solver", "method"), [(1, "auto"), (1, "newton"), (3, "auto"), (3, "lagrangian")])
def test_a_column_that_no_support_vector_touches(treadle, liblinear_train, device, wide, solver, method):
    options = ("-s", solver, "-c", 10, "-B", 1, wide)
    treadle("train", "--solver", method, "--device", device, *options, "ours")
    liblinear_train(*options, "theirs")
    data, model = read_once(wide), Model.read("ours")
    margins = np.where(data.y == model.labels[0], 1, -1) * (model.design(data) @ model.weights)[:, 0]
    untouched = np.setdiff1d(data.x.indices, data.x[margins < CLEAR_MARGIN].indices)
    assert len(untouched) > 0
    assert np.count_nonzero(model.weights[untouched]) == 0
    assert Path("ours").stat().st_size <= SIZE_LIMIT * Path("theirs").stat().st_size


@pytest.mark.parametrize("method", ["auto", "newton"])
@pytest.mark.parametrize("solver", [5, 6])
def test_l1_keeps_about_as_few_weights_as_liblinear(treadle, liblinear_train, device, wide, solver, method):
    options = ("-s", solver, "-c", 4, wide)
    report = treadle.json("train", "--solver", method, "--device", device, *options, "ours")
    liblinear_train("-e", 1e-3, *options, "theirs")
    ours, theirs = (np.count_nonzero(Model.read(name).weights) for name in ("ours", "theirs"))
    assert report["nonzeros"] == ours
    assert 0 < ours <= SIZE_LIMIT * theirs
