"""treadle.heat, against the command and known solutions."""

import runpy
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT
from sklearn.exceptions import ConvergenceWarning
from treadle import heat

ROD = {"size": 1, "cells": 8, "steps": 2}


def assert_close(found, expected, atol=1e-12):
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=0, atol=atol, equal_nan=False)


def test_it_gives_what_the_command_does(treadle, device):
    result = heat(
        size=(0.6, 1),
        cells=(12, 20),
        conductivity="52 + x",
        density=7850,
        heat_capacity=460,
        initial=np.float32(20),
        source=1e4,
        hold=["x < 0.1 && y > 0.9 : 5"],
        temperature_unit="C",
        ymin="fixed:100",
        xmax=["convection:750:0", "radiation:0.9:0"],
        steps=50,
        dt=10,
        probes=[(0.6, 0.2), (0.3, 0.5)],
        estimate_error=True,
        output=Path("ours.npy"),
        device=device,
    )
    options = (
        "--size 0.6,1 --cells 12,20 --conductivity 52+x --density 7850 --heat-capacity 460 --initial 20 --source 1e4"
        " --hold x<0.1&&y>0.9:5 --temperature-unit C --ymin fixed:100 --xmax convection:750:0+radiation:0.9:0"
        " --steps 50 --dt 10 --probe 0.6,0.2 --probe 0.3,0.5 --estimate-error -o theirs.npy"
    )
    report = treadle.json("heat", *options.split(), "--device", device)
    for name in ("ours.npy", "theirs.npy"):
        assert_close(result.temperature, np.load(name), 0)
    for key in ("size", "cells", "probes", "probe_errors"):
        assert_close(getattr(result, key), report[key], 0)
    keys = ("field_error", "converged", "reason", "method", "device", "time", "steps", "dt", "stable_dt", "energy")
    assert {key: getattr(result, key) for key in (*keys, "flows")} == {key: report[key] for key in (*keys, "flows")}
    assert {key: getattr(result, key) for key in report["balance"]} == report["balance"]
    assert (result.snapshots, result.history, set(result.seconds)) == (None, None, set(report["seconds"]))


def test_a_wall_of_two_layers(device):
    layers = np.repeat([1, 3], 5)
    result = heat(size=2, conductivity=layers, xmin="fixed:0", xmax="fixed:4", steady=True, probes=[0.5], device=device)
    (x,) = result.centres
    assert_close(result.temperature, np.where(x < 1, 3 * x, 2 + x), 1e-7)
    assert_close(result.probes, [1.5], 1e-7)
    assert (result.method, result.probe_errors, result.field_error) == ("steady", None, None)
    assert result.residual <= 1e-10


@pytest.mark.parametrize(
    "form",
    [
        np.array,
        np.asfortranarray,
        np.ndarray.tolist,
        lambda field: field.astype(">f4"),
        lambda field: field[::-1][::-1],
    ],
)
def test_arrays_have_x_last_as_formulas_do(form):
    block = {"size": (4, 3, 2), "steps": 0}
    expected = heat(**block, cells=(4, 3, 2), initial="x + 10*y + 100*z")
    z, y, x = np.meshgrid(*expected.centres[::-1], indexing="ij")
    assert_close(expected.temperature, x + 10 * y + 100 * z)
    assert_close(heat(**block, initial=form(x + 10 * y + 100 * z)).temperature, expected.temperature)


def test_a_result_can_start_the_next_run_and_is_left_unchanged(device):
    plate = {"size": 1, "xmin": "fixed:1", "dt": 1e-3, "device": device}
    half = heat(**plate, cells=(6, 4), steps=10).temperature
    before = half.copy()
    half.flags.writeable = False
    assert_close(heat(**plate, initial=half, steps=10).temperature, heat(**plate, cells=(6, 4), steps=20).temperature)
    assert_close(half, before, 0)


def test_snapshots_and_a_history(device, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    times, rod = np.linspace(0, 0.1, 5), {"size": 1, "cells": 100, "faces": "fixed:0", "initial": "sin(pi*x)"}
    result = heat(**rod, time=0.1, snapshots=times[1::2], history=times, probes=[0.5, 0.25], device=device)
    decay = np.exp(-(np.pi**2) * times)[:, None]
    assert_close(result.history.times, times)
    assert_close(result.history.temperatures, decay * np.sin(np.pi * np.array([0.5, 0.25])), 1e-3)
    assert_close(result.snapshots.times, times[1::2])
    assert_close(result.snapshots.temperatures, decay[1::2] * np.sin(np.pi * result.centres[0]), 1e-3)
    assert list(tmp_path.iterdir()) == []


def test_a_restart_has_only_the_snapshots_that_follow_it():
    rod = {"size": 1, "cells": 4, "source": 1, "dt": 0.01}
    heat(**rod, steps=15, checkpoint="saved")
    result = heat(**rod, steps=30, restart="saved", snapshots=[0.1, 0.2, 0.3])
    assert_close(result.snapshots.times, [0.2, 0.3])
    assert_close(result.snapshots.temperatures[:, 0], [0.2, 0.3])


@pytest.mark.parametrize("outputs", [["a.npy"], ["a.npy", "b.csv"], []])
def test_parameters_win_over_a_case_file_whose_outputs_are_kept(outputs):
    lines = ["size = 1", "cells = max(1, (2)), 2^2", "steady", "source = 5", *(f"output = {name}" for name in outputs)]
    Path("plate.case").write_text("\n".join(lines))
    result = heat("plate.case", source=np.ones((4, 2)), time=1, snapshots=0.5)
    assert_close(result.temperature, np.ones((4, 2)), 1e-9)
    assert_close(result.snapshots.temperatures, np.full((1, 4, 2), 0.5), 1e-9)
    assert all(Path(name).exists() for name in outputs)
    with pytest.raises(ValueError, match=r"the cells need \(4, 2\)"):
        heat(Path("plate.case"), source=np.ones((2, 4)))


def test_stopping_short_is_a_warning_that_names_the_caller():
    with pytest.warns(ConvergenceWarning, match="did not converge") as warnings:
        result = heat(size=(1, 1), cells=20, source="exp(x)", xmin="fixed:1", steady=True, rtol=1e-30)
    assert (result.converged, warnings[0].filename) == (False, __file__)
    assert result.reason in str(warnings[0].message)


def test_the_librarys_warnings_are_pythons():
    with pytest.warns(UserWarning, match="absolute zero"):
        heat(size=1, cells=4, initial=1, source=-100, time=1, temperature_unit="K")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": None}, "size"),
        ({"size": [[1, 1]]}, "size must be a number or a list"),
        ({"size": (1, np.nan)}, "NaN"),
        ({"cells": 2.5}, "whole number"),
        ({"dt": [1, 2]}, "dt must be one value"),
        ({"dt": 1}, "stable"),
        ({"initial": np.ones(7)}, r"the cells need \(8,\)"),
        ({"initial": np.ones((8, 3)), "cells": (8, 3)}, r"the cells need \(3, 8\)"),
        ({"initial": np.ones(64), "size": (1, 1)}, "size has 2 lengths"),
        ({"initial": np.ones((2, 4)), "source": np.ones((4, 2))}, "but source has"),
        ({"initial": np.ones((1, 1, 1, 8))}, "must have the shape"),
        ({"initial": []}, "must have the shape"),
        ({"initial": [[1], [1, 2]]}, "initial is not an array"),
        ({"initial": np.full(8, np.nan)}, "NaN"),
        ({"initial": np.inf}, "infinity"),
        ({"initial": np.full(8, 1j)}, "real numbers"),
        ({"initial": np.sin}, "real numbers"),
        ({"initial": "sin(q)"}, "initial"),
        ({"diffusivity": -np.ones(8)}, "diffusivity"),
        ({"xmin": 100}, "such as 'fixed:100'"),
        ({"xmin": "hot"}, "xmin"),
        ({"probes": 0.5}, "list of places"),
        ({"probes": [2]}, "outside the body"),
        ({"probes": [(0.5, 0.5)]}, "the probe has 2"),
        ({"history": [0]}, "needs a probe"),
        ({"history": True, "probes": [0]}, "list of times"),
        ({"snapshots": [2e-3, 1e-3]}, "must rise"),
        ({"device": "tpu"}, "unknown device"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ValueError, match=cause):
        heat(**ROD | options)


@pytest.mark.parametrize(
    ("options", "error"),
    [({"case": "absent"}, OSError), ({"output": "absent/a.npy"}, OSError), ({"cells": (10**6,) * 3}, MemoryError)],
)
def test_other_failures(options, error):
    with pytest.raises(error):
        heat(**ROD | options)


def test_the_example_draws_its_plot(monkeypatch, capsys):
    pytest.importorskip("matplotlib")
    monkeypatch.setenv("TREADLE_DEVICE", "cpu")
    monkeypatch.setattr(sys, "argv", ["heat_plot.py", "plate.png"])
    runpy.run_path(str(ROOT / "examples" / "heat_plot.py"), run_name="__main__")
    assert Path("plate.png").read_bytes().startswith(b"\x89PNG")
    assert float(capsys.readouterr().out.split()[-1]) < 1e-6  # the imbalance
