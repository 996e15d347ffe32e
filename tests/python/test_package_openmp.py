"""The package shares a process, and its OpenMP, with PyTorch, whose libgomp may be years older than the system's."""

import importlib.util
import re
import sys
from pathlib import Path

import pytest
from harness import BUILD, Program

# Fits on two threads, then again in a forked child and in the parent. The arguments are modules to import first.
FITS = """
import importlib, multiprocessing, sys
modules = {name: importlib.import_module(name) for name in sys.argv[1:]}
import numpy as np, treadle

rows = np.random.default_rng(0).normal(size=(20000, 50))
labels = rows[:, 0] + rows[:, 1] ** 2 > 1

def fit():
    model = treadle.LogisticRegression(device="cpu").fit(rows, labels)
    assert model.gap_ <= model.tol
    return model.coef_

def use_torch():
    if torch := modules.get("torch"):
        torch.set_num_threads(2)
        assert torch.ones(1 << 20).mul(2).sum() == 1 << 21

use_torch()
first = fit()
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert np.array_equal(pool.apply_async(fit).get(timeout=120), first)
use_torch()
assert np.array_equal(fit(), first)
print(open("/proc/self/maps").read())
"""


def files_mapped_while_fitting(*modules, **variables):
    return Program(sys.executable)("-c", FITS, *modules, env={"TREADLE_THREADS": "2", **variables}).stdout


@pytest.mark.parametrize("order", [("torch", "treadle"), ("treadle", "torch")], ids="-".join)
def test_beside_pytorch(order):
    if not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is not installed")
    assert "libtorch" in files_mapped_while_fitting(*order)


def test_under_a_libgomp_from_before_openmp_5(tmp_path):
    """The system's is made to look so, by spoiling the names of that version and of its function to pause."""
    found = re.search(r"libgomp\.so\.1 => (\S+)", Program("ldd")(BUILD / "libtreadle.so").stdout)
    if not found:
        pytest.skip("this build does not use libgomp")
    code = Path(found[1]).read_bytes()
    assert b"omp_pause_resource_all" in code
    old = tmp_path / "libgomp.so.1"
    old.write_bytes(code.replace(b"OMP_5.", b"OMP_X.").replace(b"omp_pause_resource_all", b"omp_pause_resource_not"))
    assert str(old) in files_mapped_while_fitting(LD_PRELOAD=str(old))
