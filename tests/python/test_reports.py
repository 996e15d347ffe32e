"""What the commands print, and where."""

import os
import re
import subprocess
import time
from pathlib import Path

import pytest
from harness import TREADLE, environment, parse_json
from reference import Data
from samples import random_model, sample


def test_train_as_text(treadle):
    sample().write("data")
    result, report = treadle("train", "data"), treadle.json("train", "data")
    printed = dict(line.split()[:2] for line in result.stdout.splitlines())
    assert list(printed) == ["objective", "gap", "nonzeros", "device", "time"]
    assert float(printed["objective"]) == pytest.approx(report["objective"], rel=1e-9)
    assert float(printed["gap"]) == pytest.approx(report["gap"], rel=0.1, abs=0)
    assert (printed["device"], result.stderr) == ("cpu", "")


def test_train_as_json(treadle):
    data = sample().write("data")
    report = treadle.json("train", "-q", "-B", 1, "data")
    assert (report["rows"], report["columns"], report["entries"]) == (300, 20, data.x.nnz)
    assert report["model"] == "data.model"
    stages = [report["seconds"][stage] for stage in ("read", "prepare", "solve", "write")]
    assert min(stages) >= 0
    assert 0 < sum(stages) <= report["seconds"]["total"]
    assert 0 <= report["seconds"]["wait"] <= report["seconds"]["prepare"]


def test_quiet_prints_nothing(treadle):
    sample().write("data")
    for result in (treadle("train", "-q", "data"), treadle("predict", "-q", "data", "data.model", "output")):
        assert (result.stdout, result.stderr) == ("", "")


def test_score_lines(treadle):
    Path("data").write_text("1 1:2\n-1 1:-1\n-1 1:1\n")
    header = "nr_class 2\n{}nr_feature 1\nbias -1\nw\n1 \n"
    Path("classes").write_text("solver_type L2R_LR\n" + header.format("label 1 -1\n"))
    Path("values").write_text("solver_type L2R_L2LOSS_SVR\n" + header.format(""))
    assert treadle("predict", "data", "classes", "output").stdout == "Accuracy = 66.6667% (2/3)\n"
    assert treadle("predict", "data", "values", "output").stdout == (
        "Mean squared error = 1.66667 (regression)\nSquared correlation coefficient = 0.571429 (regression)\n"
    )


def test_json_has_null_for_what_is_not_a_number(treadle):
    data = sample(11)
    Data(data.x, data.y * 0).write("data")
    Path("model").write_text(random_model(11).text())
    assert treadle.json("predict", "data", "model", "output")["squared_correlation"] is None


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (b'a"b\\c\n\x01', 'a"b\\c\n\x01'),
        ("é€😀".encode(), "é€😀"),
        (b"\xff\xc3", "\ufffd" * 2),  # never valid, then cut short
        (b"\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80", "\ufffd" * 9),  # overlong, a surrogate, beyond Unicode
    ],
    ids=["escapes", "valid", "broken", "forbidden"],
)
def test_json_is_valid_whatever_the_file_name(treadle, name, shown):
    sample().write("data")
    output = treadle("train", "--json", "data", name, encoding="utf-8", errors="strict").stdout
    assert parse_json(output)["model"] == shown


@pytest.mark.parametrize("arguments", ["--version", "devices --json", "train data"])
def test_a_report_that_cannot_be_written_is_a_failure(treadle, arguments):
    sample().write("data")
    with Path("/dev/full").open("w") as full:
        assert "standard output" in treadle(*arguments.split(), stdout=full, status=1).stderr


def messages_of_a_slow_job(ends, *options):
    """Standard error, sent through a pipe or terminal, of a job that outlasts the delay before the bar appears."""
    reader, writer = ends
    command = [TREADLE, "train", *options, "-", "model"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=writer, env=environment(TERM="xterm")) as process:
        process.stdin.write(sample(rows=3000).text().encode())  # more than a pipe holds, so it has started
        time.sleep(0.3)
    assert process.returncode == 0
    os.write(writer, b"end")
    messages = b""
    while not messages.endswith(b"end"):
        messages += os.read(reader, 4096)
    for end in ends:
        os.close(end)
    return messages.decode().removesuffix("end")


def test_progress_shows_on_a_terminal_and_is_erased():
    messages = messages_of_a_slow_job(os.openpty())
    assert re.search("read|prepare|solve|write", messages)
    assert messages.endswith("\r\033[K")


def test_progress_shows_nowhere_else():
    assert messages_of_a_slow_job(os.pipe()) == ""
    assert messages_of_a_slow_job(os.openpty(), "-q") == ""
