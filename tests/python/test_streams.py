"""Pipes, devices and interrupts."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import PATIENCE_SECONDS, TREADLE
from samples import sample


@pytest.fixture
def files(treadle):
    """The text of the data, and of the model and predictions that plain files give."""
    sample(rows=3000).write("data")
    treadle("train", "data", "model")
    treadle("predict", "data", "model", "output")
    return {name: Path(name).read_text() for name in ("data", "model", "output")}


@pytest.mark.parametrize(("source", "target"), [("-", "-"), ("/dev/stdin", "/dev/stdout")])
def test_in_a_pipeline_the_report_moves_to_standard_error(treadle, files, source, target):
    trained = treadle("train", source, target, input=files["data"])
    assert trained.stdout == files["model"]
    assert trained.stderr.startswith("objective")
    scored = treadle("predict", source, "model", target, input=files["data"])
    assert scored.stdout == files["output"]
    assert scored.stderr.startswith("Accuracy")


def test_model_from_standard_input(treadle, files):
    assert treadle("predict", "data", "-", "-", input=files["model"]).stdout == files["output"]


def test_named_pipes(treadle, files):
    os.mkfifo("in")
    os.mkfifo("out")
    with ThreadPoolExecutor() as pool:
        pool.submit(Path("in").write_text, files["data"])
        model = pool.submit(Path("out").read_text)
        treadle("train", "in", "out")
    assert model.result() == files["model"]
    assert Path("out").is_fifo()


def test_output_to_a_device(treadle, files):
    assert treadle.json("predict", "data", "model", "/dev/null")["rows"] == files["data"].count("\n")
    assert Path("/dev/null").is_char_device()


def interrupt(arguments, text, number, then_end_input):
    """Signals the command while it waits for more input, and checks that it dies of that signal."""
    with subprocess.Popen(
        [TREADLE, *arguments.split()], stdin=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        process.stdin.write(text.encode() * 10)
        process.stdin.flush()
        time.sleep(0.3)
        process.send_signal(number)
        if then_end_input:
            process.stdin.close()
        assert process.wait(PATIENCE_SECONDS) == -number


def contents(pattern):
    return {path.name: path.read_text() for path in Path().glob(pattern)}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("arguments", ["train - model", "predict - model output"])
def test_an_interrupted_pipeline_leaves_the_files_as_they_were(files, arguments, number):
    interrupt(arguments, files["data"], number, then_end_input=True)
    assert contents("*") == files


def test_an_interrupt_ends_a_wait_on_a_silent_pipe(files):
    interrupt("predict - model output", files["data"], signal.SIGTERM, then_end_input=False)
    assert contents("*") == files
