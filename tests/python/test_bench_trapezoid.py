"""The trapezoid benchmark's programs, baselines and judge agree. Nothing here is timed."""

import json
import math
import sys

import numpy as np
import pytest
from harness import BUILD, ROOT, Program

sys.path.insert(0, str(ROOT / "bench"))

from suite import trapezoids
from suite.cases import FailureError
from suite.sections.trapezoid import by_arrays
from suite.trapezoids import Outcome

FORMULAS = {formula.text: formula for formula in (trapezoids.SQUARE, *trapezoids.TRANSCENDENTAL)}
INTERVALS = 1 << 16


def test_the_program_integrates_the_formulas_that_the_judge_knows():
    output = Program(BUILD / "treadle-bench-trapezoid-cpu")(INTERVALS).stdout
    lines = list(map(json.loads, output.splitlines()))
    assert [line["formula"] for line in lines if line["method"] == "treadle"] == list(FORMULAS)
    for line in lines:
        tolerance = trapezoids.TOLERANCE if line["method"] == "treadle" else 1e-12
        assert FORMULAS[line["formula"]].error(line["value"], INTERVALS) <= tolerance


@pytest.mark.parametrize("text", FORMULAS)
def test_the_array_form_is_the_same_rule(text):
    assert by_arrays(np, FORMULAS[text], INTERVALS).error <= trapezoids.TOLERANCE


@pytest.mark.parametrize(("ours", "theirs"), [(1e-13, 0), (math.nan, 0), (0, 1e-3)])
def test_a_wrong_value_fails_its_row(ours, theirs):
    with pytest.raises(FailureError):
        trapezoids.compare(Outcome(1, ours), Outcome(100, theirs))
