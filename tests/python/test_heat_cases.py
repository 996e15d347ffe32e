"""Case files, options, reports and refusals."""

import re
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT
from pytest import approx  # noqa: PT013

ROD = "--size 1 --cells 10"
CASE = "size = 2\ncells = 8\nxmin = fixed:10\nxmax = fixed:30\nsteady = true\nprobe = 0.5\nprobe = 1\n"


def write_case(text, name="rod.case"):
    Path(name).write_bytes(text.encode())
    return name


@pytest.mark.parametrize(
    "text",
    [
        CASE,
        CASE.rstrip(),
        "\ufeff" + CASE.replace("\n", "\r\n"),
        CASE.replace("\n", "\r"),
        CASE.replace(" = ", "="),
        CASE.replace(" = ", "\t=\u00a0"),
        "# a rod = 3\n\n" + CASE.replace("\n", "  # it's so\n\n   "),
        CASE.replace("fixed:10", "'fixed:10' # quoted").replace("fixed:30", '"Fixed : 30"'),
        CASE.replace("steady = true", "steady"),
        CASE.replace("size = 2", "size = max(1, 2)").replace("cells = 8", "cells = 2^3"),
    ],
)
def test_a_case_file_in_any_dress(cpu_heat, text):
    assert cpu_heat.json(write_case(text))["probes"] == approx([15, 20])


def test_a_case_from_standard_input(cpu_heat):
    assert cpu_heat.json("-", input=CASE)["probes"] == approx([15, 20])


def test_the_command_line_wins_wherever_the_file_is_named(cpu_heat):
    report = cpu_heat.json(f"--xmax flux:4 --probe 2 {write_case(CASE)} --xmax flux:1 --probe=0")
    assert report["probes"] == approx([20, 10])


@pytest.mark.parametrize(
    ("in_file", "later", "expected"),
    [
        ("steady", "--time 2", {"time": 2}),
        ("steady", "--steps 3 --dt 0.001", {"steps": 3}),
        ("time = 5\nrtol = 1e-3", "--steps 3 --dt 0.001", {"time": 0.003}),
        ("steps = 3\ndt = 0.001", "--time 0.01", {"steps": 10}),
        ("steps = 3\ndt = 0.001\nhistory = probes.csv", "--steady", {"method": "steady"}),
        ("steps = 3\ndt = 0.001", "--steady=false", {"steps": 3}),
        ("conductivity = 9\ndensity = 1\nheat-capacity = 1\nsteps = 1", "--diffusivity 0.5", {"stable_dt": 0.0625}),
    ],
)
def test_a_later_choice_replaces_its_rivals_in_the_file(cpu_heat, in_file, later, expected):
    report = cpu_heat.json(f"{write_case(CASE.replace('steady = true', in_file))} {later}")
    assert {key: report[key] for key in expected} == approx(expected)


def test_an_array_is_found_beside_its_case_file(cpu_heat):
    Path("far").mkdir()
    np.save("far/start.npy", np.arange(4.0))
    case = write_case("size = 1\ncells = 4\ninitial = start.npy\nsteps = 0\n", "far/rod.case")
    assert cpu_heat.field(case).tolist() == [0, 1, 2, 3]
    assert "would overwrite the input" in cpu_heat.refuses(f"{case} -o far/start.npy")


def test_flux_convection_and_radiation_add_up(heat):
    rod = f"{ROD} --conductivity 50 --xmin fixed:600 --temperature-unit K --steady --probe 1"
    joined = heat.json(f"{rod} --xmax 'flux:1e+2 + convection:5+5:300+radiation:0.5:280'")
    repeated = heat.json(f"{rod} --xmax flux:100 --xmax convection:10:300 --xmax radiation:0.5:280")
    [surface] = joined["probes"]
    assert repeated["probes"] == [surface]
    assert joined["flows"]["xmax"] == approx(100 + 10 * (300 - surface) + 0.5 * 5.670374419e-8 * (280**4 - surface**4))


def test_values_may_be_negative_and_a_later_hold_wins(cpu_heat):
    field = cpu_heat.field("--size 4 --cells 4 --initial -5 --hold x>2:-1 --hold x>3:-x --steps 0")
    assert field.tolist() == [-5, -5, -1, -3.5]


def test_the_json_report_balances(heat, device):
    report = heat.json("--size 2,1 --cells 8,4 --initial 1 --source 3 --xmin flux:5 --steps 10 --dt 0.01 --probe 1,1")
    assert report["device"].startswith(device)
    expected = {"method": "explicit", "converged": True, "steps": 10, "time": 0.1, "dt": 0.01, "energy": 3.1}
    assert {key: report[key] for key in expected} == approx(expected)
    assert report["flows"] == approx({"xmin": 5, "xmax": 0, "ymin": 0, "ymax": 0, "source": 6, "held": 0})
    assert report["balance"]["heats"] == approx({name: 0.1 * flow for name, flow in report["flows"].items()})
    assert report["balance"]["initial_energy"] == approx(2)
    assert (report["size"], report["cells"], report["probe_errors"]) == ([2, 1], [8, 4], [None])
    assert set(report["seconds"]) == {"prepare", "solve", "write"}


def test_the_summary_repeats_the_inputs_with_their_units(cpu_heat):
    result = cpu_heat("--cells 8,8,8 --estimate-error", ROOT / "examples/quenched_cube.case")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    for line in ("conductivity 40 W/(m K)", "density 8000 kg/m^3", "heat-capacity 500 J/(kg K)", "initial 500 C"):
        assert line in lines
    assert "faces convection:800:20 (H in W/(m^2 K))" in lines
    assert "block 0.1 x 0.1 x 0.1 m, in 8 x 8 x 8 cells of 0.0125 x 0.0125 x 0.0125 m" in lines
    assert re.search(r"probe +2\d\d\.\d+ \+- [\d.]+ C at 0.05, 0.05, 0.05 m", result.stdout)
    assert {"xmin", "zmax", "energy", "imbalance", "error", "device"} <= {line.split()[0] for line in lines if line}
    assert not result.stderr


def test_quiet_prints_the_probes_alone(cpu_heat):
    assert [float(line) for line in cpu_heat(f"-q {write_case(CASE)}").stdout.splitlines()] == approx([15, 20])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--xmin flux:-1e6 --xmax radiation:1:300 --temperature-unit K --steady", "absolute zero"),
        ("--source exp(x) --xmin fixed:1 --steady --rtol 1e-30", "rounding"),
        ("--source 1e308 --steps 1000 --dt 0.004", "finite"),
    ],
)
def test_a_run_without_an_answer_is_reported_with_status_3(heat, options, reason):
    report = heat.json(f"{ROD} {options}", status=3)
    assert not report["converged"]
    assert reason in report["reason"]
    assert reason in heat(f"{ROD} {options}", status=3).stderr


def test_the_help_and_the_page_name_every_key(cpu_heat):
    keys = set(re.findall(r'\{"([a-z-]+)", &AS_', (ROOT / "src/io/case_keys.c").read_text()))
    assert len(keys) > 30
    for text in (cpu_heat("--help").stdout, (ROOT / "docs/heat.md").read_text()):
        assert keys <= set(re.findall(r"--([a-z-]+)", text))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (f"{ROD} --conductivity 0 --xmin fixed:0 --steady", "conductivity.*positive"),
        (f"{ROD} --conductivity 1 --density x-0.5 --heat-capacity 1 --time 1", "density.*positive"),
        (f"{ROD} --conductivity 1 --density 1 --heat-capacity -1 --time 1", "heat-capacity.*positive"),
        (f"{ROD} --diffusivity sqrt(-1) --time 1", "diffusivity"),
        (f"{ROD} --conductivity 5 --time 1", "density is missing"),
        (f"{ROD} --xmin flux:1 --steady", "single"),
        (f"{ROD} --faces periodic --steady", "single"),
        (f"{ROD} --xmin periodic --time 1", "xmax must be periodic"),
        (f"{ROD} --probe 1.5 --time 1", "probe.*outside"),
        (f"{ROD} --probe 0.5,0.5 --time 1", "probe.*dimension"),
        (f"{ROD} --steps 5 --dt 0.006", "unstable.*0.005 s"),
        (f"{ROD} --xmin radiation:0.9:20 --time 1", "temperature-unit"),
        (f"{ROD} --ymin fixed:0 --time 1", "no y axis"),
        (f"{ROD} --initial 2x --time 1", "initial.*column 2"),
        (ROD, "time.*steps.*steady"),
        (f"{ROD} --steady --time 1", "steady.*time"),
        ("--size 1,1,1 --cells 2e4,2e4,2e4 --time 1", "memory"),
        ("--size 1,1,1 --cells 2^40,2^40,2^40 --time 1", "memory"),
        ("", "case file or options"),
        ("--conductivty 5", "unknown key 'conductivty'.*'conductivity'"),
        ("--stedy --probe 1", "nearest is 'steady'"),
        ("--time --steady", "time: needs a value"),
        ("--size 1,1,1,1", "size: takes at most 3"),
        ("--size 1,0", "size: must be positive, not '0'"),
        ("--size 1,", "size: expected a finite number"),
        ("--cells 2.5", "cells: must be a whole number"),
        ("--time 1/0", "time: expected a finite number"),
        ("--time 10s", "not '10s'"),
        ("--dt -1", "dt: must be positive"),
        ("--rtol 1", "below 1"),
        ("--method fast", "auto, explicit or implicit"),
        ("--temperature-unit F", "C or K"),
        ("--xmin 100", "xmin: must be fixed:T"),
        ("--xmin convection:5", "expected convection:H:T"),
        ("--xmin insulated:5", "expected insulated"),
        ("--xmin fixed:1 --xmin flux:2", "flux cannot be added to fixed"),
        ("--faces flux:2+periodic", "periodic cannot be added to flux"),
        ("--hold x<1", "REGION:T"),
        ("--snapshots 2,1", "must rise"),
        ("--snapshots every:0", "must be positive"),
        (f"{ROD} --time 1 -o rod.jpg", "rod.jpg: unknown format"),
        (f"{ROD} --time 1 -o nowhere/rod.npy", "nowhere/rod.npy: cannot write"),
        (f"{ROD} --time 1 --checkpoint nowhere/state", "nowhere/state: cannot write"),
        (f"{ROD} --time 1 --probe 0 --history rod.csv -o rod.csv", "both the history and the output"),
        ("absent.case", "absent.case: cannot open"),
    ],
)
def test_a_refusal_names_its_cause(cpu_heat, options, cause):
    assert re.search(cause, cpu_heat.refuses(options))
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("heat_capacity = 5", "unknown key 'heat_capacity': the nearest is 'heat-capacity'"),
        ("Density = 5", "the nearest is 'density'"),
        ("density 5", "expected KEY = VALUE"),
        ("= 5", "expected KEY = VALUE"),
        ("density =", "density: needs a value"),
        ("source = 'x", "quotes"),
        ("cells = 9", "already given on line 2"),
        ("source = 1,5", "source: column 2"),
        ("probe = 3", "outside the body"),
        ("source = 1\0", "zero byte"),
    ],
)
def test_a_fault_in_a_case_file_names_its_line(cpu_heat, line, cause):
    message = cpu_heat.refuses(write_case(f"{CASE}{line}\n"))
    assert "rod.case: line 8: " in message
    assert cause in message
