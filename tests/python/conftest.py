"""Fixtures. Every test runs in an empty folder of its own; `-m gpu` selects those that need a GPU."""

import os
import shutil
import sys
from functools import cache

import pytest

pytest.register_assert_rewrite("harness", "launching", "long_fits", "loss_fitting")

from harness import BUILD, ROOT, SHARED, TREADLE, Program  # noqa: E402
from heating import Heat  # noqa: E402

# The package comes from the source tree and its library from the build, here and in any Python that a test starts.
sys.path.insert(0, str(ROOT / "python"))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT / "python"), os.environ.get("PYTHONPATH")]))
os.environ["TREADLE_LIBRARY"] = str(BUILD / "libtreadle.so")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@cache
def has_gpu():
    return any(device["id"] == "gpu:0" and device["usable"] for device in Program(TREADLE).json("devices")["devices"])


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not has_gpu():
        pytest.skip("this machine has no usable GPU")


@pytest.fixture(scope="session")
def treadle():
    return Program(TREADLE)


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def device(request):
    return request.param


@pytest.fixture
def heat(device):
    return Heat(device)


@pytest.fixture(scope="session")
def cpu_heat():
    """For what does not depend on the device."""
    return Heat("cpu")


@pytest.fixture(scope="session")
def shared():
    """Gives the path of a reference file such as "data/libsvm/heart_scale", or skips the test."""

    def find(name):
        if not (SHARED / name).exists():
            pytest.skip("the reference files are absent: TREADLE_SHARED names their folder")
        return SHARED / name

    return find


def judge(name):
    return Program(shutil.which(name) or pytest.skip(f"{name} is not installed"))


@pytest.fixture(scope="session")
def liblinear_train():
    return judge("liblinear-train")


@pytest.fixture(scope="session")
def liblinear_predict():
    return judge("liblinear-predict")
