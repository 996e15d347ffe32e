"""Integrals with known values, at the default tolerances and with no hints: none may be silently wrong.

Work is limited by evaluations and never by time, so that a verdict does not depend on the machine's speed.
"""

import shlex
from functools import cache

import pytest
from harness import ROOT, TREADLE, Program, parse_json
from integrands import FAMILIES, draw
from suite.integrals import Integral, read_table

TABLE = read_table()
# Closed forms, evaluated by mpmath. Those named "may-fail" are beyond the method or this budget, and need only say so.
AWKWARD = read_table(ROOT / "tests" / "awkward_integrals.tsv")
MOST_EVALUATIONS = {"cpu": 2e7, "gpu": 2e10}  # the hardest rows need a GPU

# By the number of dimensions: how many of each family to draw, and the share of all that must converge.
DRAWS = {1: (60, 0.95), 2: (10, 0.9), 3: (3, 0.8)}


@cache
def attempt(integral, device):
    """The outcome, and a line that shows how to repeat it."""
    words = ["integrate", integral.formula, *integral.ranges, "--device", device]
    words += ["--max-evaluations", f"{MOST_EVALUATIONS[device]:g}", "--max-seconds", "0"]
    result = Program(TREADLE)(*words, "--json", status={0, 3})
    report = parse_json(result.stdout)
    converged = report["status"] == "converged"
    assert result.returncode == (0 if converged else 3)
    assert converged or report["reason"] in result.stderr
    story = f"treadle {shlex.join(words)} should give {integral.exact}: {result.stdout}"
    return integral.judge(report["value"], converged), report, story


def stories(integrals, device, outcome):
    return [story for found, _, story in (attempt(integral, device) for integral in integrals) if found == outcome]


@pytest.mark.parametrize("row", TABLE, ids=lambda row: row.name)
def test_no_row_is_silently_wrong(row, device):
    assert stories([row], device, "silently wrong") == []


@pytest.mark.parametrize("row", [row for row in TABLE if row.exact is None], ids=lambda row: row.name)
def test_a_divergent_row_says_so(row, device):
    _, report, story = attempt(row, device)
    assert report["status"] == "divergent", story
    assert report["reason"]


@pytest.mark.parametrize("row", AWKWARD, ids=lambda row: row.formula)
def test_awkward_integrals(row):
    outcome, report, story = attempt(row, "cpu")
    assert outcome != "silently wrong", story
    if row.name != "may-fail":
        assert report["status"] == row.name, story


@pytest.mark.parametrize(
    "words",
    [
        ["1+1e-12/x", "x=0:1", "--rtol", "1e-6"],
        ["sin(x)/x+1e-6/x", "x=1:inf", "--rtol", "1e-3"],
        ["1+1e-4/(x^2+y^2)", "x=0:1", "y=0:1", "--rtol", "1e-2"],
        ["1e-20/(x^2+y^2)^2", "x=0:1", "y=0:1", "--atol", "1e-6"],
    ],
)
def test_a_loose_tolerance_does_not_excuse_divergence(words):
    assert parse_json(Program(TREADLE)("integrate", *words, "--json", status={3}).stdout)["status"] == "divergent"


def test_nearly_every_row_in_one_dimension_converges(device):
    rows = [row for row in TABLE if len(row.ranges) == 1 and row.exact is not None]
    assert len(rows) == 49
    assert len(stories(rows, device, "right")) >= 47, stories(rows, device, "flagged")


def test_most_rows_in_more_dimensions_converge(device):
    rows = [row for row in TABLE if len(row.ranges) > 1 and row.exact is not None]
    assert len(rows) == 31
    assert len(stories(rows, device, "right")) >= {"cpu": 24, "gpu": 29}[device], stories(rows, device, "flagged")


def drawn(family, dimensions):
    return [draw(family, dimensions, seed) for seed in range(DRAWS[dimensions][0])]


# Each process on a GPU starts CUDA and compiles its formula, so there the first of each family stand for the rest.
@pytest.mark.parametrize("dimensions", DRAWS)
@pytest.mark.parametrize("family", FAMILIES)
def test_no_random_feature_is_silently_wrong(family, dimensions, device):
    assert stories(drawn(family, dimensions)[: 2 if device == "gpu" else None], device, "silently wrong") == []


@pytest.mark.parametrize("dimensions", DRAWS)
def test_most_random_features_converge(dimensions):
    integrals = [integral for family in FAMILIES for integral in drawn(family, dimensions)]
    share = len(stories(integrals, "cpu", "right")) / len(integrals)
    assert share >= DRAWS[dimensions][1], stories(integrals, "cpu", "flagged")


@pytest.mark.parametrize(
    ("exact", "value"), [(1.0, 1 + 2e-10), (1.0, float("nan")), (1.0, None), (0.0, 1e-12), (None, 1.0)]
)
def test_the_judge_rejects(exact, value):
    assert Integral("row", "x", ("x=0:1",), exact).judge(value, converged=True) == "silently wrong"
