"""The limits of docs/limits.md: past one comes a refusal that names it, also under a cap on memory."""

import gzip
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import capped
from samples import sample

CAP = capped(200)
MODEL = "solver_type L2R_LR\nnr_class {}\nlabel {}\nnr_feature {}\nbias -1\nw\n"
BANNER = "%%MatrixMarket matrix coordinate real general\n"
TIMED = "heat --size 1 --xmin fixed:1"


@pytest.fixture(autouse=True)
def _good_files(_in_empty_folder):
    Path("data").write_text("1 1:1\n2 1:2\n")
    Path("model").write_text(MODEL.format(2, "1 2", 1) + "1\n")
    Path("a.mtx").write_text(BANNER + "1 1 1\n1 1 2\n")
    Path("x").write_text("1\n")


@contextmanager
def endless_line(start, filler="1"):
    with subprocess.Popen(
        ["sh", "-c", 'printf %s "$0"; tr "\\0" "$1" </dev/zero', start, filler], stdout=subprocess.PIPE
    ) as writer:
        yield writer.stdout


@pytest.mark.parametrize(
    ("command", "start"),
    [
        ("train - out", "1 1:1\n2 1:"),
        ("train - out", "class,length\n1,"),
        ("train --weights - data out", "1\n"),
        ("predict - model out", "1 1:"),
        ("predict data - out", "solver_type "),
        ("predict data - out", MODEL.format(2, "1 2", 1)),
        ("matvec - x -o out", BANNER + "1 1 1\n"),
        ("matvec a.mtx - -o out", ""),
        ("heat -", "size = "),
        ("integrate --samples -", "0 0\n"),
    ],
)
def test_an_endless_line_is_refused_under_a_cap(treadle, command, start):
    with endless_line(start) as text:
        assert "256 MB" in treadle.refuses(*command.split(), stdin=text, **capped(60))
    assert not Path("out").exists()


def test_a_quote_that_never_closes_is_refused_under_a_cap(treadle):
    with endless_line("y,x\n" + "a,1\nb,2\n" * 5000 + '"a', filler="\n") as text:
        assert "256 MB" in treadle.refuses("train", "-", "out", stdin=text, **capped(40))


def test_an_archive_of_one_huge_line_is_refused_under_a_cap(treadle):
    Path("data.gz").write_bytes(gzip.compress(b"1 1:1\n2 1:") + gzip.compress(b"1" * 2**20) * 4096)
    assert "256 MB" in treadle.refuses("train", "data.gz", "out", **capped(60))


def test_an_endless_line_is_refused_without_a_cap(treadle):
    with endless_line("1 1:1\n2 1:") as text:
        assert "a line is longer than the limit of 256 MB" in treadle.refuses("train", "-", "out", stdin=text)


@pytest.mark.parametrize(
    "command", ["train {} out", "predict data {} out", "matvec {} x", "matvec a.mtx {}", "heat {}"]
)
def test_endless_zeros_are_refused(treadle, command):
    assert "/dev/zero" in treadle.refuses(*command.format("/dev/zero").split(), **CAP)


def labels(count):
    return " ".join(map(str, range(count)))


@pytest.mark.parametrize(
    ("command", "text", "limit"),
    [
        ("train - out", lambda: "1 2147483647:1\n", "2147483646"),
        ("train - out", lambda: "".join(f"{1000 * row} 1:1\n" for row in range(10**5)), "line 65537: the labels pass"),
        ("train - out", lambda: "y,x\n" + "".join(f"k{row},1\n" for row in range(10**5)), "65536"),
        ("train - out", lambda: ("1," * 2**20 + "1\n") * 2, "1048576"),
        ("train - out", lambda: f"y,{'x' * 5000}\n1,2\n", "4096"),
        ("predict data - out", lambda: MODEL.format(10**6, "1 2", 2**31 - 2), "65536"),
        ("predict data - out", lambda: MODEL.format(2, "1 2", 2**31), "2147483646"),
        ("predict data - out", lambda: MODEL.format(2**16, labels(2**16), 2**31 - 2), str(2**36)),
        ("predict data - out", lambda: MODEL.format(30, labels(30), 2**31 - 2) + ("1 " * 30 + "\n") * 9999, "cut off"),
        ("matvec - x", lambda: BANNER + f"{2**31} 1 1\n1 1 1\n", "2147483647"),
        ("matvec - x", lambda: BANNER + f"{10**8} 1 1\n1 1 1\n", "GB of memory"),
        ("matvec - x", lambda: BANNER + f"1 1 {10**15}\n" + "1 1 1\n" * 10**5, str(10**15)),
        ("integrate --samples -", lambda: "1 " * 70000, "65536"),
        ("heat -", lambda: f"size = 1\nsteps = 1\ninitial = {'x+' * 40000}1\n", "65536"),
    ],
)
def test_input_past_a_limit_is_refused(treadle, command, text, limit):
    assert limit in treadle.refuses(*command.split(), input=text(), **CAP)


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        (f"integrate {'(' * 300}x{')' * 300} x=0:1", "200"),
        (f"integrate {'+'.join(f'x*{n}' for n in range(4000))} x=0:1", "8192"),
        (f"integrate 1 {' '.join(f'x{n}=0:1' for n in range(129))}", "128"),
        ("integrate a*b*x x=0:1 --sweep a=0:1:99999 --sweep b=0:1:99999", "2147483647"),
        ("integrate a*b*x x=0:1 --sweep a=0:1:9999 --sweep b=0:1:9999", "memory"),
        ("heat --size 1,1,1 --cells 99999 --steps 1", "the limit is 7.04e+13"),
        ("heat --size 1,1,1 --cells 400 --steps 1", "too large for memory"),
        (f"{TIMED} --time 1 --dt 1e-18", "the limit is 4.5e+15"),
        ("train --threads 1025 data out", "1024"),
    ],
    ids=lambda value: value[:40],
)
def test_options_past_a_limit_are_refused(treadle, command, limit):
    assert limit in treadle(*command.split(), status=1, **CAP).stderr.splitlines()[0]


@pytest.mark.parametrize(
    "command",
    [
        "train -s 0 -v 3 large",
        "heat --size 1,1 --cells 300 --xmin fixed:1 --steady",
        "integrate a*x x=0:1 --sweep a=0:1:3000 -o out",
    ],
)
def test_many_threads_under_any_cap_finish_or_say_why(treadle, command):
    sample(rows=3000, columns=100).write("large")
    statuses = set()
    for megabytes in (24, 30, 40, 60, 200):
        result = treadle(*command.split(), "--threads", 64, status={0, 1}, **capped(megabytes))
        assert result.returncode == 0 or (result.stderr.startswith("treadle") and "memory" in result.stderr)
        statuses.add(result.returncode)
    assert 0 in statuses
