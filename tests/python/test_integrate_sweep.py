"""Sweeps: their rows, their output and their faults."""

import csv
import io
import itertools
import math
from pathlib import Path

import pytest
from harness import TREADLE, Program
from scipy.integrate import quad

integrate = Program(TREADLE, "integrate")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def column(rows, name):
    return [float(row[name]) for row in rows]


def test_a_sweep_agrees_with_scipy(device):
    result = integrate("sin(a*x)/(1+x^2)", "x=0:10", "--sweep", "a=1:100:5000", "--device", device)
    assert result.stdout.startswith("a,value,error,status\n1,")
    assert "rows         5000\nstatus       converged\n" in result.stderr
    rows = rows_of(result.stdout)
    assert [row["status"] for row in rows] == ["converged"] * 5000
    for row in rows[::97]:
        exact, _ = quad(lambda x: 1 / (1 + x * x), 0, 10, weight="sin", wvar=float(row["a"]), epsabs=0, epsrel=1e-12)
        assert float(row["value"]) == pytest.approx(exact, rel=1e-10, abs=0)
        assert 0 <= float(row["error"]) <= 1e-10 * abs(exact)


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("0:1:11", [step / 10 for step in range(11)]),
        ("pi:-pi:3", [math.pi, 0, -math.pi]),
        ("7:7:1", [7]),
        ("1:1e4:5:log", [1, 10, 100, 1000, 10000]),
        ("-8:-1:2^2:log", [-8, -4, -2, -1]),
    ],
)
def test_the_values_of_a_range(sweep, values):
    assert column(rows_of(integrate("a", "x=0:1", "--sweep", f"a={sweep}").stdout), "a") == values


def test_a_file_and_ranges_make_a_grid_and_reach_the_limits(device):
    Path("table").write_text("label,b,a\nfirst,1,2\nsecond,3,5\n")
    words = "k*a*b*c x=0:d k=2 --sweep c=1:2:2 --sweep-file table --columns a,b --sweep d=1:3:3"
    rows = rows_of(integrate(*words.split(), "--device", device).stdout)
    assert list(rows[0]) == ["a", "b", "c", "d", "value", "error", "status"]
    grid = [(*pair, c, d) for pair, c, d in itertools.product([(2, 1), (5, 3)], [1, 2], [1, 2, 3])]
    assert list(zip(*(column(rows, name) for name in "abcd"), strict=True)) == grid
    assert column(rows, "value") == pytest.approx([2 * math.prod(values) for values in grid], rel=1e-10)


def test_json_holds_the_rows_unless_a_file_does():
    words = ("x^p", "x=0:1", "--sweep-file", "-")
    report = integrate.json(*words, input="p\n1\n3\n")
    assert (report["rows"], report["failures"], report["status"]) == (2, 0, "converged")
    assert [row["parameters"] for row in report["results"]] == [{"p": 1}, {"p": 3}]
    assert [row["value"] for row in report["results"]] == pytest.approx([1 / 2, 1 / 4], rel=1e-10)
    assert report["evaluations"] == sum(row["evaluations"] for row in report["results"]) > 0

    assert "results" not in integrate.json(*words, "-o", "out", input="p\n1\n3\n")
    assert column(rows_of(Path("out").read_text()), "value") == [row["value"] for row in report["results"]]


def test_a_fixed_rule_is_swept_too():
    rows = rows_of(integrate("a*x^2", "x=0:1", "--sweep", "a=1:2:2", "--rule", "trapezoid", "-n", 2).stdout)
    assert [(row["value"], row["status"]) for row in rows] == [("0.375", "estimated"), ("0.75", "estimated")]


def test_one_bad_row_gives_status_3_and_the_others_are_kept():
    result = integrate("x^p", "x=0:1", "--sweep", "p=1:-2:4", "-o", "out", "-q", status=3)
    assert result.stdout == ""
    assert "2 of 4 rows not within tolerance, the first at p=-1: divergent" in result.stderr
    rows = rows_of(Path("out").read_text())
    assert [row["status"] for row in rows] == ["converged", "converged", "divergent", "divergent"]


def test_a_slight_pole_is_not_excused(device):
    words = ["integrate", "1+a/x", "x=0:1", "--sweep", "a=1e-14:1e-12:20", "--rtol", "1e-6", "--device", device]
    report = Program(TREADLE).json(*words, status={3})
    assert report["failures"] == 20


def test_the_bytes_do_not_change_from_run_to_run(device):
    words = ("exp(-a*x)", "x=0:inf", "--sweep", "a=1:2:3000", "--threads", 3, "--device", device)
    assert integrate(*words).stdout == integrate(*words).stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--sweep a=1:2", "NAME=FIRST:LAST:COUNT"),
        ("--sweep 1:2:3", "NAME=FIRST:LAST:COUNT"),
        ("--sweep a=1:2:3:linear", "NAME=FIRST:LAST:COUNT"),
        ("--sweep a=1:2:0", "COUNT"),
        ("--sweep a=0:1:0.1", "COUNT"),
        ("--sweep a=1:inf:3", "finite"),
        ("--sweep a=0:1:3:log", "log needs"),
        ("--sweep a=1:2:1e18", "too many rows"),
        (" ".join(f"--sweep {name}=1:2:1e4" for name in "abcde"), "too many rows"),
        ("--sweep a=1:2:3 a=1", "'a'"),
        ("--sweep a=1:2:3 --sweep x=1:2:3", "'x'"),
        ("--sweep a=1:2:3 --sweep value=1:2:3", "'value'"),
        ("--sweep a=1:2:3 --json -o -", "--json"),
        ("--sweep a=1:2:3 -o absent/out", "absent/out"),
        ("--sweep a=1:2:3 -o /dev/full", "/dev/full"),
        ("a=1:2:3", "--sweep"),
    ],
)
def test_wrong_sweeps(options, cause):
    assert cause in integrate.refuses("a*x", "x=0:1", *options.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\n2\n", "table: the first line must be a header"),
        ("a,mass (kg)\n1,2\n", "table: column 2: its header is not a parameter's name"),
        ("a\n1\nfew\n", "table: line 3: column 1: 'few' is not a number"),
        ("a,a\n1,2\n", "'a'"),
    ],
)
def test_wrong_files_leave_the_output_as_it_was(text, cause):
    Path("table").write_text(text)
    Path("out").write_text("old")
    assert cause in integrate.refuses("a*x", "x=0:1", "--sweep-file", "table", "-o", "out")
    assert Path("out").read_text() == "old"
