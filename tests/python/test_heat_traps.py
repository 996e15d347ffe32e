"""Cases in which a run could be wrong without saying so, or could destroy a file."""

import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

STEEL = "--conductivity 50 --density 8000 --heat-capacity 500 --initial 20"


@pytest.mark.parametrize("method", ["auto", "explicit", "implicit"])
@pytest.mark.parametrize(("when", "seconds"), [("t>1.4&&t<2.4", 1), ("t<0.1", 0.1)])
def test_open_steps_follow_a_short_pulse(cpu_heat, method, when, seconds):
    report = cpu_heat.json(f"--size 1,1 --cells 30 {STEEL} --source if({when},1e8,0) --time 60 --method {method}")
    assert report["mean"] - 20 == approx(25 * seconds, rel=0.01)


def test_open_steps_follow_a_fast_wave(cpu_heat):
    report = cpu_heat.json(f"--size 1,1 --cells 30 {STEEL} --xmin flux:1e5*sin(2*pi*t)^2 --time 16")
    assert report["balance"]["heats"]["xmin"] == approx(8e5, rel=0.01)


def test_given_steps_that_pass_a_pulse_are_warned_of(cpu_heat):
    result = cpu_heat(f"--size 1 --cells 10 {STEEL} --source if(t>1.4&&t<1.6,1e8,0) --steps 10 --dt 1")
    assert "too long to follow" in result.stderr


def test_a_second_heater_is_seen_while_the_first_is_on(cpu_heat):
    report = cpu_heat.json("--size 1 --cells 100 --source if(x<0.1||(x>0.6&&t>500&&t<510),1,0) --time 1000 --rtol 1e-5")
    assert report["mean"] == approx(104, rel=1e-5)


def test_the_estimate_counts_the_error_in_time(cpu_heat):
    rod = "--size 1 --cells 100 --initial sin(pi*x) --faces fixed:0 --time 0.1 --probe 0.5"
    report = cpu_heat.json(f"{rod} --rtol 1e-3 --estimate-error")
    assert 0.7 < report["probe_errors"][0] / abs(report["probes"][0] - math.exp(-0.1 * math.pi**2)) < 3


def test_the_estimate_counts_a_held_edge(cpu_heat):
    report = cpu_heat.json("--size 1 --cells 100 --hold x<0.2:100 --xmax fixed:0 --steady --probe 0.6 --estimate-error")
    assert 1 < report["probe_errors"][0] / abs(report["probes"][0] - 50) < 2


def test_the_estimate_names_an_axis_that_it_leaves_out(cpu_heat):
    result = cpu_heat("--size 1,1 --cells 100,2 --source 8 --ymin fixed:0 --steady --estimate-error")
    assert "leaves out the y axis" in result.stderr


def test_a_spoilt_run_spares_its_checkpoint(cpu_heat):
    rod = "--size 1 --cells 20 --initial x --method explicit --checkpoint state"
    cpu_heat(f"{rod} --time 0.1")
    kept = Path("state").read_bytes()
    cpu_heat(f"{rod} --time 50 --restart state --source 1e308", status=3)
    assert Path("state").read_bytes() == kept


def test_a_late_fault_keeps_the_history(cpu_heat):
    cpu_heat("--size 1 --cells 10 --time 1 --xmin fixed:sqrt(0.9-t) --probe 0 --history h.csv", status=1)
    assert np.loadtxt("h.csv", delimiter=",", skiprows=1)[50] == approx([0.5, math.sqrt(0.4)])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--initial s-000.npy -o s.npy --snapshots 0.05", "could overwrite"),
        ("-o a.csv --history ./a.csv", "as both"),
        ("-o b.csv --snapshots 0.05 --history b-000.csv", "could overwrite"),
        ("--restart state --history s-000.npy", "new name"),
    ],
)
def test_files_do_not_overwrite_each_other(cpu_heat, options, cause):
    np.save("s-000.npy", np.zeros(4))
    assert cause in cpu_heat.refuses(f"--size 1 --cells 4 --time 0.1 --probe 0 {options}")
