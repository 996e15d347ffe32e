"""The benchmark's own parts: its data, its baseline and its checks. Nothing here is timed."""

import math
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from cupy_newton import Newton
from harness import BUILD, Program
from scipy import sparse
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression
from suite import judge
from suite.arrays import Arrays
from suite.cases import Case, FailureError, Measurement, UnavailableError, run_case, times_faster
from suite.programs import run_once

generate = Program(BUILD / "treadle-generate")


@pytest.fixture
def arrays():
    generate("demo", "set.svm", "--rows", 1000, "--arrays", "set")
    return Arrays.load(Path("set"))


def test_the_generator_writes_the_same_bytes_on_any_number_of_threads():
    for threads in ("1", "3"):
        generate("rcv1", threads, "--rows", 2000, env={"OMP_NUM_THREADS": threads})
    assert Path("1").read_bytes() == Path("3").read_bytes()


def test_held_out_rows_carry_on_from_the_training_rows():
    generate("demo", "train", "--rows", 500, "--test", "test")
    generate("demo", "both", "--rows", 600)
    assert Path("train").read_bytes() + Path("test").read_bytes() == Path("both").read_bytes()


@pytest.mark.parametrize(("shape", "columns", "length"), [("rcv1", 47_236, 73), ("url", 3_231_961, 116)])
def test_a_set_has_its_promised_shape_in_text_and_in_arrays(shape, columns, length):
    generate(shape, "set.svm", "--rows", 1500, "--arrays", "set")
    matrix, labels = load_svmlight_file("set.svm", zero_based=False)
    assert matrix.shape == (1500, pytest.approx(columns, rel=0.01))
    assert matrix.nnz == pytest.approx(1500 * length, rel=0.05)
    assert set(labels) == {-1, 1}
    np.testing.assert_allclose(matrix.data if shape == "url" else matrix.power(2).sum(axis=1), 1, rtol=1e-6)
    for found in (Arrays.load(Path("set")), Arrays.parse(Path("set.svm"))):
        np.testing.assert_array_equal(found.start, matrix.indptr)
        np.testing.assert_array_equal(found.index, matrix.indices)
        np.testing.assert_array_equal(found.label, labels)
        np.testing.assert_allclose(found.value, matrix.data, rtol=2e-7)


def test_the_generator_prints_numbers_as_printf_does(arrays):
    entries = [word for word in Path("set.svm").read_text().split() if ":" in word]
    assert entries == list(map("{}:{:.8g}".format, (arrays.index + 1).tolist(), arrays.value.tolist()))


@pytest.mark.parametrize("arguments", [[], ["round", "set"], ["demo", "set", "--rows", "0"], ["demo", "absent/set"]])
def test_the_generator_refuses(arguments):
    generate.refuses(*arguments)


def test_the_baseline_reaches_the_optimum(arrays):
    matrix = sparse.csr_matrix((arrays.value.astype(float), arrays.index, arrays.start))
    reference = LogisticRegression(fit_intercept=False, tol=1e-10).fit(matrix, arrays.label).coef_[0]
    optimum = reference @ reference / 2 + np.logaddexp(0, -arrays.label * (matrix @ reference)).sum()
    weights = Newton(arrays, np, sparse).solve(1e-6)
    assert weights.dtype == np.float32
    score = judge.score(arrays, judge.Model(weights.astype(float)[:, np.newaxis], [1]))
    assert score.gap <= 1e-6
    assert score.objective == pytest.approx(optimum, rel=1e-6)


def test_the_score_does_not_depend_on_how_the_rows_are_shared_out(arrays, monkeypatch):
    model = judge.Model(np.random.default_rng(0).normal(size=(arrays.columns, 2)), [1, -1])
    whole = judge.score(arrays, model)
    monkeypatch.setattr(judge, "ENTRIES_PER_TASK", 3000)
    assert vars(judge.score(arrays, model)) == pytest.approx(vars(whole), rel=1e-12)


@pytest.mark.parametrize(("first", "second"), [(1, 1.1), (math.nan, 1), (1, math.nan), (math.inf, math.inf)])
def test_agreement_rejects(first, second):
    with pytest.raises(FailureError):
        judge.require_close("the objectives", first, second, 0.01)


def test_a_model_with_nan_fails_its_row(arrays):
    weights = np.zeros((arrays.columns, 1))
    weights[7] = math.nan
    gap = judge.score(arrays, judge.Model(weights, [1])).gap
    assert run_case(Case("row", None, lambda: judge.require_at_most("the gap", gap, math.inf))).verdict == "failed"


@pytest.mark.parametrize(("baseline", "verdict"), [(2.0, "met"), (1.9, "missed"), (math.nan, "missed")])
def test_a_bar_decides_the_verdict(baseline, verdict):
    assert run_case(Case("row", times_faster(2), lambda: Measurement(1.0, baseline, "s", ""))).verdict == verdict


def test_a_missing_baseline_skips_its_row_and_says_why():
    def measure():
        raise UnavailableError("no such program")

    result = run_case(Case("row", times_faster(2), measure))
    assert (result.verdict, result.reason) == ("skipped", "no such program")


@pytest.mark.parametrize(("command", "cause"), [(["false"], "exit status 1"), (["sleep", 60], "still running")])
def test_a_program_that_crashes_or_hangs_is_a_failure(command, cause):
    with pytest.raises(FailureError, match=cause):
        run_once(SimpleNamespace(timeout=2, threads=1), command)
