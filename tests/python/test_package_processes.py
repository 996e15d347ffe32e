"""The estimators among processes, threads and signals."""

import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest
import treadle
from estimator_samples import assert_same_fit, sample
from harness import ROOT, Program

python = Program(sys.executable, "-W", "error::UserWarning")
PRELUDE = f"""
import sys
sys.path.insert(0, {str(ROOT / "tests" / "python")!r})
from estimator_samples import *
"""


def run(script, prelude=PRELUDE, **options):
    return python("-c", prelude + textwrap.dedent(script), **options).stdout.split()


def test_a_parallel_search_after_the_parent_has_trained(device):
    """A forked child cannot use its parent's CUDA, so `auto` keeps it on the CPU."""
    script = f"""
        import joblib
        from sklearn.model_selection import GridSearchCV
        X, y = sample(2, rows=4000, columns=50)
        treadle.LinearSVC(device={device!r}).fit(X, y)
        for backend, device, jobs in ("loky", {device!r}, 1), ("loky", {device!r}, 2), ("multiprocessing", "auto", 2):
            search = GridSearchCV(treadle.LinearSVC(device=device), {{"C": [1e-5, 1]}}, cv=2, error_score="raise")
            with joblib.parallel_config(backend, n_jobs=jobs):
                print(f"{{search.fit(X, y).best_score_:.2f}}")
    """
    alone, *together = run(script)
    assert together == [alone, alone]
    assert float(alone) > 0.8


def test_threads_fit_at_once():
    problems = [sample(3, seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        fits = list(pool.map(lambda data: treadle.LogisticRegression().fit(*data), problems))
    for fit, data in zip(fits, problems, strict=True):
        assert_same_fit(fit, treadle.LogisticRegression().fit(*data), 0)


def test_another_thread_runs_during_a_fit_and_its_ctrl_c_ends_it():
    script = """
        import os, signal, threading, time
        X, y = sample(20, rows=4000, columns=300)
        estimator = treadle.LinearSVC(C=1e6, multi_class="crammer_singer", tol=0, max_iter=10**9, device="cpu")

        def interrupt():
            while sys._current_frames()[threading.main_thread().ident].f_code.co_name != "call_quietly":
                time.sleep(0.05)
            time.sleep(0.2)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt).start()
        try:
            estimator.fit(X, y)
        except KeyboardInterrupt:
            print(hasattr(estimator, "coef_"), treadle.Ridge().fit(X, y).gap_ < 1e-4)
    """
    assert run(script) == ["False", "True"]


def test_a_small_fit_never_starts_cuda(device):
    """On the GPU, the same question gets the other answer."""
    script = f"""
        from sklearn.base import clone
        from sklearn.datasets import load_iris
        for estimator in ESTIMATORS if {device == "cpu"} else [treadle.Ridge(device="gpu")]:
            clone(estimator).fit(*load_iris(return_X_y=True))
        print("libcuda.so" in open("/proc/self/maps").read())
    """
    assert run(script) == [str(device == "gpu")]


@pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")
@pytest.mark.parametrize("order", ["torch, treadle", "treadle, torch"])
def test_one_process_with_pytorch(order, device):
    script = f"""
        X, y = sample(2, rows=4000, columns=50)
        tensor = torch.tensor(X, device={"cuda" if device == "gpu" else "cpu"!r})
        before = (tensor.T @ tensor).cpu().numpy()
        fit = treadle.LogisticRegression(tol=1e-10).fit(tensor, torch.tensor(y))
        assert_same_fit(fit, treadle.LogisticRegression(tol=1e-10, device="cpu").fit(X, y), 1e-3)
        assert_close((tensor.T @ tensor).cpu().numpy(), before, 1e-9)
        print(fit.device_[:3])
    """
    assert run(script, f"import {order}" + PRELUDE) == [device]


def test_the_text_example_finds_a_good_model():
    *_, accuracy = python(ROOT / "examples" / "classify_text.py").stdout.split()
    assert float(accuracy) > 0.8
