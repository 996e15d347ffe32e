"""treadle.integrate, against known integrals."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from treadle import integrate

pytestmark = pytest.mark.filterwarnings("error")
INF = math.inf


def assert_right(result, exact, rtol=1e-10):
    assert np.all(result.status == "converged")
    assert np.all(abs(result.value - exact) <= rtol * abs(exact))
    assert np.all(result.error <= rtol * abs(exact) * 1.01)


def test_a_formula_gives_what_the_command_does(treadle, device):
    result = integrate("exp(-x^2)", -INF, INF, device=device)
    report = treadle.json("integrate", "exp(-x^2)", "x=-inf:inf", "--device", device)
    assert_right(result, math.sqrt(math.pi))
    for key in ("value", "error", "status", "reason", "method", "statistical", "bounded", "evaluations", "device"):
        assert getattr(result, key) == report[key]
    assert (tuple(result), float(result), result.converged) == ((result.value, result.error), result.value, True)


@pytest.mark.parametrize(
    ("formula", "ranges", "exact"),
    [
        ("x", [(0, 2)], 2),
        ("x", [Fraction(1, 2), 10**30], 5e59),
        ("x", [np.array([2, 0])], -2),
        ("sin(x)", [np.float32(0), "pi"], 2),
        ("x*y^2", [(0, 1), [0, "x"]], 1 / 15),
        ("x*y^2*z^3", [(0, 1)] * 3, 1 / 24),
        ("x1*x4", [(0, 1), (0, 1), (0, 1), (0, 2)], 1),
        ("r", [{"r": (0, 1), "angle": (0, "2*pi")}], math.pi),
    ],
)
def test_every_way_to_give_ranges(formula, ranges, exact):
    assert_right(integrate(formula, *ranges), exact, 1e-6)


@pytest.mark.parametrize(
    ("function", "lower", "upper", "exact"),
    [
        (math.log, 0, 1, -1),
        (lambda x: 1 / math.sqrt(x), 0, 1, 2),
        (lambda x: math.sin(x) / x, -1, 1, 2 * 0.946083070367183),
        (lambda x: math.log(1 - x), 0, 1, -1),
        (lambda x: x / math.expm1(x), 0, INF, math.pi**2 / 6),
        (lambda x: math.exp(-(x**2)), -INF, INF, math.sqrt(math.pi)),
        (lambda x: 1 / (1 + x**4), 0, INF, math.pi / math.sqrt(8)),
        (lambda x: math.exp(-x) / math.sqrt(x), 0, INF, math.sqrt(math.pi)),
        (lambda x: x > 0.3, 0, 1, 0.7),
        (lambda x: np.float32(2), 0, 1, 2),
        (lambda x: np.array([x]), 0, 1, 0.5),
        (lambda x: Fraction(1, 4), 0, 1, 0.25),
    ],
)
def test_scalar_functions(function, lower, upper, exact):
    assert_right(integrate(function, lower, upper), exact)


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_function_gets_its_variables_then_args_then_parameters(vectorized):
    def function(x, y, table, key, *, top):
        assert isinstance(x, np.ndarray if vectorized else float)
        return table[key] * top * x * y**2

    ranges = (0, "top"), (0, "x")
    result = integrate(function, *ranges, args=({"k": 3}, "k"), parameters={"top": 2}, vectorized=vectorized)
    assert_right(result, 3 * 2 * 2**5 / 15, 1e-6)
    assert (result.bounded, result.device) == (False, "cpu")


def test_args_need_not_be_a_tuple():
    assert_right(integrate(math.pow, 0, 1, args=3), 0.25)


def test_a_vectorized_function_may_keep_and_change_its_arrays():
    kept = []

    def function(x):
        x **= 2
        kept.append((x, x.copy()))
        return np.repeat(np.sin(x), 2)[::2]

    assert_right(integrate(function, 0, 10, vectorized=True), 0.5836708999296233)
    assert len(kept) > 1
    assert all((array == copy).all() for array, copy in kept)


def test_a_sweep_of_a_formula(device):
    powers, tops = np.arange(4)[:, None], [1.0, 2, 3]
    result = integrate("k*x^p", 0, "top", parameters={"p": powers, "top": tops, "k": 2}, device=device)
    assert result.value.shape == result.status.shape == result.evaluations.shape == (4, 3)
    assert_right(result, 2 * np.power(tops, powers + 1) / (powers + 1))
    assert result.converged.all()


def test_a_sweep_of_a_function_stays_on_the_calling_thread():
    threads, powers = set(), np.arange(40.0)[::-2]
    result = integrate(lambda x, p: threads.add(threading.get_ident()) or x**p, 0, 1, parameters={"p": powers})
    assert_right(result, 1 / (powers + 1))
    assert threads == {threading.get_ident()}


def test_a_fixed_rule_is_an_estimate_and_gives_no_warning():
    result, x = integrate("exp(x)", 0, 1, rule="trapezoid", intervals=1e2), np.linspace(0, 1, 101)
    assert (result.status, result.method, result.converged) == ("estimated", "trapezoid", True)
    assert result.value == pytest.approx((np.exp(x[1:]) + np.exp(x[:-1])).sum() / 200, rel=1e-14)


def test_the_seed_decides_random_points():
    first, again, other = (integrate("exp(x*y)", (0, 1), (0, 1), rule="qmc", rtol=1e-3, seed=n) for n in (1, 1, 2**63))
    assert first.statistical
    assert first.value == again.value != other.value
    assert_right(other, 1.3179021514544038, 1e-3)


@pytest.mark.parametrize(
    ("integrand", "options", "status"),
    [
        ("sin(1/x)", {"max_evaluations": 200}, "evaluation-limit"),
        ("1/(x-0.3)^2", {}, "divergent"),
        (lambda x: math.nan, {}, "not-finite"),
    ],
)
def test_stopping_short_is_a_warning_that_names_the_caller(integrand, options, status):
    with pytest.warns(ConvergenceWarning, match=status) as warnings:
        result = integrate(integrand, 0, 1, **options)
    assert (result.status, result.converged, warnings[0].filename) == (status, False, __file__)
    assert result.reason in str(warnings[0].message)


def test_a_sweep_warns_once_and_keeps_its_good_rows():
    with pytest.warns(ConvergenceWarning, match=r"2 of 3 integrals .* \(divergent\)") as warnings:
        result = integrate("x^p", 0, 1, parameters={"p": [1, -2, -3]})
    assert (len(warnings), result.converged.tolist()) == (1, [True, False, False])
    assert result.value[0] == pytest.approx(0.5)


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("error", [KeyError("mine"), SystemExit(3), KeyboardInterrupt()])
def test_what_a_function_raises_ends_the_call_at_once(error, vectorized):
    calls = []

    def function(x):
        calls.append(x)
        raise error

    with pytest.raises(type(error)) as raised:
        integrate(function, 0, 1, vectorized=vectorized)
    assert (raised.value, len(calls)) == (error, 1)
    assert_right(integrate(math.exp, 0, 1), math.e - 1)


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (lambda x: math.sqrt(0.9 - x), ValueError),
        (lambda x: 1 / (x < 0.9), ZeroDivisionError),
        (lambda x: math.exp(1000 * x), OverflowError),
        (lambda x: int("a") if x == 0 else 1, ValueError),
    ],
)
def test_an_error_of_arithmetic_is_raised_where_it_matters_and_any_other_always(function, error):
    with pytest.raises(error):
        integrate(function, -1, 1)


def test_a_function_may_integrate_and_threads_may_at_once():
    def nested(top):
        return integrate(lambda x: integrate(lambda y: x * y, 0, x).value, 0, top, rule="gauss", intervals=2).value

    with ThreadPoolExecutor(3) as pool:
        assert [nested(1), *pool.map(nested, [2, 3, 4])] == pytest.approx([top**4 / 8 for top in (1, 2, 3, 4)])


def test_a_function_runs_whatever_the_default_device(monkeypatch):
    monkeypatch.setenv("TREADLE_DEVICE", "gpu")
    assert integrate(math.exp, 0, 1).device == "cpu"


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("2x", 0, 1), {}, "column 2"),
        (("x\0", 0, 1), {}, "NUL"),
        (("x",), {}, "1 to 128 ranges"),
        (("x1", *[(0, 1)] * 129), {}, "1 to 128 ranges"),
        (("x", 1), {}, "must be a pair"),
        (("x", (0, 1, 2)), {}, "must be a pair"),
        (("x", [(0, 1), (0, 1)]), {}, "must be a pair"),
        (("x", {1: (0, 1)}), {}, "named by a string"),
        (("x", 0, math.nan), {}, "upper limit of x is not a number"),
        (("x", 1j, 1), {}, "lower limit of x must be real"),
        (("x", None, 1), {}, "lower limit of x must be real"),
        (("x", (0, 1), (0, abs)), {}, "not a function"),
        (("x", 0, 1), {"args": (1,)}, "args is for a function"),
        (("a*x", 0, 1), {"parameters": {"a": [1, math.nan]}}, "NaN"),
        (("a*x", 0, 1), {"parameters": {"a": []}}, "empty"),
        (("a*b", 0, 1), {"parameters": {"a": [1, 2], "b": [1, 2, 3]}}, "shape"),
        (("x", 0, 1), {"rtol": -1}, "rtol"),
        (("x", 0, 1), {"atol": math.nan}, "atol"),
        (("x", 0, 1), {"max_evaluations": 2**64}, "max_evaluations"),
        (("x", 0, 1), {"seed": -1}, "seed"),
        (("x", 0, 1), {"rule": "best"}, "rule must be one of"),
        (("x", 0, 1), {"intervals": 8}, "for a fixed rule"),
        (("x", 0, 1), {"rule": "gauss", "rtol": 1e-3}, "no rtol"),
        ((abs, 0, 1), {"device": "gpu"}, "GPU"),
        ((lambda x: None, 0, 1), {}, "real numbers, not None"),
        ((lambda x: "1", 0, 1), {}, "real numbers"),
        ((lambda x: x * 1j, 0, 1), {}, "real numbers"),
        ((lambda x: np.exp(x * 1j), 0, 1), {}, "real numbers"),
        ((lambda x: [x, x], 0, 1), {}, "one number"),
        ((np.sum, 0, 1), {"vectorized": True}, "shape"),
        ((lambda x: x[1:], 0, 1), {"vectorized": True}, "shape"),
        ((lambda x: x * 1j, 0, 1), {"vectorized": True}, "real numbers"),
    ],
)
def test_refusals(arguments, options, cause):
    with pytest.raises(ValueError, match=cause):
        integrate(*arguments, **options)


def test_the_integrand_must_be_a_formula_or_a_function():
    with pytest.raises(TypeError, match="formula or a function"):
        integrate(np.ones(3), 0, 1)
