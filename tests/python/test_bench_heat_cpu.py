"""The CPU's heat benchmarks, their baselines and their judges agree. Nothing here is timed."""

import sys

import numpy as np
import pytest
from harness import BUILD, ROOT

sys.path.insert(0, str(ROOT / "bench"))

from suite.quenches import CUBE, PLATE
from suite.sections import classic_rod, quench, stepping_cpu
from suite.settings import Settings


@pytest.fixture
def settings(tmp_path):
    return Settings(BUILD, tmp_path, tmp_path, None, tmp_path, None, threads=1, scale=1e-4, timeout=60)


@pytest.mark.parametrize("name", stepping_cpu.BODIES)
@pytest.mark.parametrize("precision", stepping_cpu.TOLERANCES)
def test_treadle_and_the_plain_loop_take_the_same_steps(settings, name, precision):
    found = stepping_cpu.measure(settings, name, precision, "one").details
    assert found["difference"] <= stepping_cpu.TOLERANCES[precision]


@pytest.mark.parametrize(
    ("body", "place", "temperature"),
    [(PLATE, (0.075, 0.15), 138.503397123), (CUBE, (0.05,) * 3, 241.299890316), (CUBE, (0.1,) * 3, 81.642660864)],
)
def test_the_series_give_the_known_temperatures(body, place, temperature):
    assert body.exact([np.array([along]) for along in place]).item() == pytest.approx(temperature, abs=1e-8)


@pytest.mark.parametrize(("body", "choice"), [(PLATE, quench.Choice(40, 960)), (CUBE, quench.Choice(24, 1300))])
def test_the_command_solves_the_quench_that_is_judged(settings, body, choice):
    assert quench.by_treadle(settings, body, choice).error <= quench.ERROR


def test_the_classic_rod_matches_its_arrays(settings):
    assert classic_rod.measure(settings, 1000, "cpu", 1).details["report"]["steps"] == classic_rod.STEPS
