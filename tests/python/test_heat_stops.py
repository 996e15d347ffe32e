"""Snapshots, histories, checkpoints and interruptions."""

import shlex
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import PATIENCE_SECONDS, ROOT, environment
from pytest import approx  # noqa: PT013

PLATE = (
    "--size 2,1 --cells 31,18 --diffusivity 1+x*y --initial sin(3*x) --source y*t --hold x+y<0.3:2 "
    "--xmax fixed:sin(40*t) --ymin convection:3:1 --probe 1,0.5"
)
WARMING = "--size 1 --cells 8 --initial 1 --source 2 --probe 0.5 --probe 1"  # at 1 + 2 t throughout
ENDLESS = "--size 1 --cells 500 --diffusivity 1e-3 --xmin fixed:sin(t) --dt 1e-3"


def without_timings(report):
    return {key: value for key, value in report.items() if key != "seconds"}


@pytest.mark.parametrize("method", ["explicit", "implicit"])
@pytest.mark.parametrize(("times", "expected"), [("0.1,1/3", [0.1, 1 / 3]), ("every:0.25", [0, 0.25, 0.5])])
def test_snapshots_and_histories_keep_their_times(heat, method, times, expected):
    stops = f"--snapshots {times} --history probes.csv --history-times {times}"
    heat(f"{WARMING} --time 0.5 --method {method} {stops} -o rod.npy -o rod.vtk")
    temperatures = 1 + 2 * np.array(expected)
    assert [np.load(path)[3] for path in sorted(Path().glob("rod-00?.npy"))] == approx(temperatures)
    assert len(list(Path().glob("rod-00?.vtk"))) == len(expected)
    assert np.load("rod.npy") == approx(np.full(8, 2))
    history = np.loadtxt("probes.csv", delimiter=",", skiprows=1)
    assert history == approx(np.column_stack([expected, temperatures, temperatures]))


def test_a_history_on_standard_output_moves_the_report(cpu_heat):
    result = cpu_heat(f"{WARMING} --time 1 --history -")
    assert np.loadtxt(result.stdout.splitlines(), delimiter=",", skiprows=1)[:, 0] == approx(np.linspace(0, 1, 101))
    assert "imbalance" in result.stderr


@pytest.mark.parametrize("run", ["--dt 1e-4", "--dt 1e-4 --precision float", "--dt 1e-3 --method implicit"])
def test_a_restart_gives_the_same_bits(heat, run):
    whole = heat.json(f"{PLATE} {run} --steps 100 -o whole.npy")
    heat(f"{PLATE} {run} --steps 37 --checkpoint state")
    heat(f"{PLATE} {run} --steps 60 --restart state --checkpoint state")
    resumed = heat.json(f"{PLATE} {run} --steps 100 --restart state -o resumed.npy")
    assert Path("resumed.npy").read_bytes() == Path("whole.npy").read_bytes()
    for key in ("probes", "energy", "steps", "time", "iterations"):
        assert resumed[key] == whole[key]
    assert resumed["balance"]["heats"] == approx(whole["balance"]["heats"], rel=1e-5)


def test_controlled_steps_restart_to_the_bits_of_a_run_with_the_same_stop(heat):
    whole = heat.json(f"{PLATE} --rtol 1e-4 --time 0.1 --snapshots 0.04 -o whole.npy")
    heat(f"{PLATE} --rtol 1e-4 --time 0.04 --checkpoint state")
    resumed = heat.json(f"{PLATE} --rtol 1e-4 --time 0.1 --restart state -o resumed.npy")
    assert Path("resumed.npy").read_bytes() == Path("whole.npy").read_bytes()
    assert without_timings(resumed) == without_timings(whole)


def interrupt(heat, options, sign, wait=0):
    """Sends SIGINT `wait` seconds after the file `sign` appears, and returns standard error."""
    command = [*heat.words, *shlex.split(options)]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        env=environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
    ) as process:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not Path(sign).exists() and process.poll() is None and time.monotonic() < deadline:
                time.sleep(0.01)
            time.sleep(wait)
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            process.kill()
    assert process.returncode == -signal.SIGINT, errors
    return errors


@pytest.mark.parametrize("method", ["explicit", "implicit"])
def test_an_interrupted_run_goes_on_to_the_same_bits(heat, method):
    rod = f"{ENDLESS} --method {method}"
    errors = interrupt(heat, f"{rod} --steps 1e12 --snapshots 0 -o rod.npy --checkpoint state", "rod-000.npy")
    assert "checkpoint state" in errors
    assert not Path("rod.npy").exists()
    steps = int(np.fromfile("state", np.int64)[17]) + 50  # the header's count of steps
    assert steps > 50
    assert np.array_equal(heat.field(f"{rod} --steps {steps} --restart state"), heat.field(f"{rod} --steps {steps}"))


def test_an_interrupt_among_snapshots_keeps_the_checkpoint(cpu_heat):
    plate = "--size 1,1 --cells 700 --steps 1e5 --dt 1e-8 --snapshots every:1e-8 -o plate.csv"
    assert "checkpoint state" in interrupt(cpu_heat, f"{plate} --checkpoint state", "plate-000000.csv")
    assert Path("state").exists()


def test_a_long_run_is_rescued_without_overwriting_anything(cpu_heat):
    Path("heat.checkpoint").write_text("older")
    errors = interrupt(cpu_heat, f"{ENDLESS} --steps 1e12 --snapshots 0 -o rod.npy", "rod-000.npy", wait=2.2)
    assert "heat-2.checkpoint" in errors
    assert Path("heat.checkpoint").read_text() == "older"
    assert "is already at" in cpu_heat.refuses(f"{ENDLESS} --steps 1 --restart heat-2.checkpoint")


def test_checkpoints_are_kept_along_the_way(cpu_heat):
    assert "state" in interrupt(cpu_heat, f"{ENDLESS} --steps 1e12 --checkpoint state --checkpoint-every 0.01", "state")


def test_a_checkpoint_of_version_1_is_still_read(cpu_heat):
    plate = "--size 2,1 --cells 4,3 --initial x*y --xmin fixed:1 --dt 0.01 --steps 9 --probe 1,1"
    result = cpu_heat(plate, "--restart", ROOT / "tests/after_5_steps.checkpoint")
    assert not result.stderr
    resumed, whole = cpu_heat.json(plate, "--restart", ROOT / "tests/after_5_steps.checkpoint"), cpu_heat.json(plate)
    assert (resumed["steps"], resumed["probes"]) == (9, approx(whole["probes"], rel=1e-14))
    assert resumed["balance"]["heats"] == approx(whole["balance"]["heats"], rel=1e-14)


def flip(place):
    return lambda data: data[:place] + bytes([data[place] ^ 2]) + data[place + 1 :]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (flip(0), "not a checkpoint"),
        (flip(16), "version 3"),
        (flip(37), "checksum"),
        (flip(-40), "checksum"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data[:100], "cut short"),
        (lambda _: b"", "not a checkpoint"),
    ],
)
def test_a_damaged_checkpoint_is_refused(cpu_heat, spoil, cause):
    cpu_heat(f"{WARMING} --steps 3 --checkpoint state")
    Path("state").write_bytes(spoil(Path("state").read_bytes()))
    assert cause in cpu_heat.refuses(f"{WARMING} --steps 6 --restart state")


def test_a_checkpoint_of_another_case_is_noticed(cpu_heat):
    cpu_heat(f"{WARMING} --steps 3 --checkpoint state")
    assert "another case" in cpu_heat.refuses(f"{WARMING} --cells 9 --steps 6 --restart state")
    assert "another case" in cpu_heat(f"{WARMING} --source 3 --steps 6 --restart state").stderr
