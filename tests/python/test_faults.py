"""Every output of every command, under a full disk, a closed folder, a closed pipe, a kill and Ctrl-C."""

import ctypes
import gzip
import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from harness import PATIENCE_SECONDS, TREADLE, environment
from samples import sample

ROD = "heat --size 1 --cells 50 --steps 2 --probe 0.5"
# The last word is the file. Those of the first list may be "-" instead.
STREAMS = [
    "train data out",
    "train data /dev/null --trace out",
    "train -C -s 2 -q data --path out",
    "predict data model out",
    "integrate x*a x=0:1 --sweep a=1:2:9 -o out",
    "integrate --samples table --cumulative -o out",
    "matvec A.mtx x.txt -o out",
    f"{ROD} --history out",
]
OUTPUTS = [
    *STREAMS,
    "matvec A.mtx x.txt -o out.npy",
    f"{ROD} --checkpoint out",
    *(f"{ROD} -o out.{ending}" for ending in ("npy", "csv", "vtk", "vti", "png")),
]


@pytest.fixture(autouse=True)
def _inputs(treadle):
    sample(rows=60).write("data")
    treadle("train", "data", "model")
    Path("table").write_text("0 1\n1 2.5\n2 3.25\n")
    Path("A.mtx").write_text("%%MatrixMarket matrix array real general\n2 1\n1.0625\n2.0625\n")
    Path("x.txt").write_text("3.03125\n")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))


def lose_roots_right_to_write():
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_full_disk_spares_the_old_file(treadle, command):
    words = command.split()
    Path(words[-1]).write_text("old")
    before = contents()
    result = treadle(*words, status=1, preexec_fn=limit_files)
    assert result.stderr == f"treadle: {words[-1]}: cannot write: File too large\n"
    assert contents() == before
    Path(words[-1]).unlink()
    Path(words[-1]).symlink_to("/dev/full")
    assert "No space left" in treadle(*words, status=1).stderr


@pytest.mark.parametrize("command", [*OUTPUTS, f"{ROD} --rescue out"])
def test_a_place_that_cannot_be_written_is_found_before_the_input_is_read(treadle, command):
    *words, name = command.replace(ROD, f"{ROD} --initial absent.npy").split()
    for path in ("data", "table", "A.mtx"):
        Path(path).unlink()
    Path(name).symlink_to(f"absent/{name}")
    for path in (f"absent/{name}", name, f"/proc/{name}"):
        assert f"{path}: cannot write" in treadle.refuses(*words, path)

    Path("closed").mkdir()
    Path("closed", name).write_text("old")
    Path("closed").chmod(0o555)
    if not subprocess.run(["test", "-w", "closed"], preexec_fn=lose_roots_right_to_write, check=False).returncode:
        pytest.skip("this user can write anywhere")
    assert "Permission denied" in treadle.refuses(*words, f"closed/{name}", preexec_fn=lose_roots_right_to_write)


@pytest.mark.parametrize("command", STREAMS)
def test_a_closed_pipe(treadle, command):
    words = [*command.split()[:-1], "-"]
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        treadle(*words, stdout=closed, status=-signal.SIGPIPE)
        assert "Broken pipe" in treadle(*words, stdout=closed, status=1, restore_signals=False).stderr


@pytest.mark.parametrize(
    ("command", "source"),
    [
        ("train data OUT", "data"),
        ("train --validate table --refit data OUT", "table"),
        ("train --weights table data --trace OUT", "table"),
        ("train -C --start model data --path OUT", "model"),
        ("predict data model OUT", "model"),
        ("predict - model OUT", "data"),
        ("integrate x*a x=0:1 --sweep-file table -o OUT", "table"),
        ("integrate --samples - --cumulative -o OUT", "table"),
        ("matvec A.mtx x.txt -o OUT", "A.mtx"),
        ("matvec A.mtx /dev/stdin -o OUT", "x.txt"),
        ("heat rod --history OUT", "rod"),
        ("heat rod --rescue OUT", "rod"),
        ("heat rod --source q.npy --checkpoint OUT", "q.npy"),
        ("heat rod --restart table -o OUT", "table"),
    ],
)
def test_an_input_is_never_an_output(treadle, command, source):
    Path("rod").write_text("size = 1\ncells = 4\nsteps = 2\nprobe = 0\n")
    np.save("q.npy", np.ones(4))
    Path("soft.csv").symlink_to(source)
    os.link(source, "hard.csv")
    before = contents()
    for output in ("./soft.csv", "hard.csv"):
        with Path(source).open() as stdin:
            assert "overwrite" in treadle.refuses(*command.replace("OUT", output).split(), stdin=stdin)
    assert contents() == before


def test_a_snapshot_does_not_follow_a_link_to_an_input(treadle):
    np.save("start.npy", np.ones(50))
    Path("rod-000.npy").symlink_to("start.npy")
    assert "overwrite" in treadle.refuses(*f"{ROD} --initial start.npy -o rod.npy --snapshots 0".split())


@contextmanager
def running(command):
    """The command, with pipes that are neither fed nor drained."""
    with subprocess.Popen(
        [TREADLE, *command.split()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment(TREADLE_DEVICE="cpu"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_kill_during_writing_spares_the_old_file():
    Path("out").write_text("old")
    before = contents()
    with running("predict - model out") as process:
        process.stdin.write(before[Path("data")] * 1000)  # returns when most has been scored
        process.stdin.flush()
        process.kill()
        assert process.wait(PATIENCE_SECONDS) == -signal.SIGKILL
    assert {path: text for path, text in contents().items() if not path.name.startswith(".treadle-")} == before


def test_a_truncated_archive_spares_the_old_file(treadle):
    Path("cut.gz").write_bytes(gzip.compress(Path("data").read_bytes() * 300, 1)[:-20])
    Path("out").write_text("old")
    before = contents()
    assert "cut.gz" in treadle.refuses("train", "cut.gz", "model")
    assert "cut.gz" in treadle.refuses("predict", "cut.gz", "model", "out")
    assert contents() == before


@pytest.mark.parametrize(
    "command",
    [
        "train - out",
        "train data pipe",
        "predict pipe model out",
        "info pipe",
        "matvec A.mtx x.txt -o pipe",
        "integrate x*a x=0:1 --sweep a=1:2:5000",
        f"{ROD} --restart pipe --checkpoint out",
        f"{ROD} --history pipe",
        "heat --size 1,1 --cells 300 --steps 1e9 --probe 0,0 --history out",
    ],
)
def test_an_interrupt_ends_a_wait_or_a_long_run(command):
    os.mkfifo("pipe")
    Path("out").write_text("old")
    with running(command) as process:
        time.sleep(0.15)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == -signal.SIGINT
    assert Path("out").read_text() == "old" or Path("heat.checkpoint").exists()
