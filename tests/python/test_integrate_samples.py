"""The rules over samples, with SciPy as the judge."""

import io
from pathlib import Path

import numpy as np
import pytest
from harness import TREADLE, Program
from scipy import integrate

samples = Program(TREADLE, "integrate", "--samples")
RULES = ["trapezoid", "simpson"]


def write(*columns):
    np.savetxt("table", np.column_stack(columns), fmt="%.17g")
    return "table"


def uneven(count, start=0.0, end=2.0):
    steps = np.cumsum(np.random.default_rng(count).uniform(0.2, 1, count))
    return start + (end - start) * (steps - steps[0]) / (steps[-1] - steps[0])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("count", [2, 3, 4, 5, 6, 7, 100, 101])
@pytest.mark.parametrize("direction", [1, -1])
def test_values_agree_with_scipy(rule, count, direction):
    x, y = uneven(count), np.random.default_rng(0).uniform(1, 2, count)
    total, cumulative = getattr(integrate, rule), getattr(integrate, f"cumulative_{rule}", None)
    spaced = samples.json(write(direction * x, y), "--rule", rule, "--cumulative")
    stepped = samples.json(write(y), "--rule", rule, "--cumulative", "--step", direction * 0.3)
    for report, places in ((spaced, x), (stepped, 0.3 * np.arange(count))):
        assert (report["status"], report["method"], report["evaluations"]) == ("estimated", rule, count)
        assert report["value"] == report["cumulative"][-1]
        if cumulative is None:
            pytest.skip("SciPy before 1.12 has another Simpson's rule for an odd number of intervals")
        assert report["value"] == pytest.approx(direction * total(y, x=places), rel=1e-13)
        assert report["cumulative"] == pytest.approx(direction * cumulative(y, x=places, initial=0), rel=1e-13)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("count", [9, 10, 200, 201])
@pytest.mark.parametrize("spacing", [uneven, lambda count: np.linspace(0, 2, count)], ids=["uneven", "even"])
def test_the_error_covers_the_true_one_and_is_of_its_size(rule, count, spacing):
    x = spacing(count)
    report = samples.json(write(x, np.exp(x)), "--rule", rule)
    true_error = abs(report["value"] - np.expm1(2))
    assert true_error <= report["error"] <= (2.5 * true_error if spacing is not uneven else (2 / count) ** 2 * 4)


@pytest.mark.parametrize("rule", RULES)
def test_noise_shows_in_the_error(rule):
    noise = np.random.default_rng(0).normal(0, 1e-3, 1001)
    report = samples.json(write(1 + noise), "--step", 1e-3, "--rule", rule)
    assert abs(report["value"] - 1) <= report["error"] <= 2e-3


@pytest.mark.parametrize("rule", RULES)
def test_too_few_samples_have_no_error_estimate(rule):
    pair = samples.json(write([0, 2], [1, 3]), "--rule", rule)
    assert (pair["value"], pair["error"]) == (4, None)
    single = samples.json(write([5], [7]), "--rule", rule, "--cumulative")
    assert (single["value"], single["error"], single["cumulative"]) == (0, 0, [0])


def test_a_repeated_x_marks_a_jump():
    x = np.array([0, 1, 2, 3, 3, 4, 5])
    report = samples.json(write(x, x**2 + [0, 0, 0, 0, 10, 10, 10]), "--rule", "simpson", "--cumulative")
    assert report["cumulative"] == pytest.approx(x**3 / 3 + [0, 0, 0, 0, 0, 10, 20], rel=1e-14)


def test_the_cumulative_integral_is_csv_and_the_report_moves_aside():
    result = samples("-", "--cumulative", input='"time, s";speed\n0;0\n1;2\n3;2\n')
    assert result.stdout == '"time, s",integral\n0,0\n1,1\n3,5\n'
    assert result.stderr.splitlines()[0] == "5"
    assert samples("-", "--cumulative", "-q", "--step", "-1/2", input="2\n4\n").stdout == "x,integral\n0,0\n-0.5,-1.5\n"


def test_the_cumulative_integral_goes_to_a_file():
    report = samples.json(write([0, 1], [2, 4]), "--cumulative", "-o", "out")
    assert (report["value"], "cumulative" in report) == (3, False)
    assert Path("out").read_text() == "x,integral\n0,0\n1,3\n"
    assert "overwrite" in samples.refuses("table", "--cumulative", "-o", "table")


def test_a_long_table_through_a_pipe():
    x = np.linspace(0, np.pi, 100_001)
    text = "".join(f"{a!r},{b!r}\n" for a, b in zip(x.tolist(), np.sin(x).tolist(), strict=True))
    output = samples("-", "--cumulative", "--rule", "simpson", "--threads", 3, input=text).stdout
    found = np.loadtxt(io.StringIO(output), delimiter=",", skiprows=1)
    assert np.array_equal(found[:, 0], x)
    assert np.max(np.abs(found[:, 1] - (1 - np.cos(x)))) <= 1e-15


def test_a_sum_that_overflows_is_not_finite():
    report = samples.json(write([1e308] * 4), "--step", 1, status=3)
    assert (report["status"], report["value"]) == ("not-finite", None)


def test_unsorted_samples_are_refused_by_line():
    assert "standard input: line 6: x turns back" in samples.refuses("-", input="x y\n0 1\n\n2 1\n# note\n1 1\n")
