"""Starts a fit that does not end by itself, and resumes it from its checkpoint."""

import signal
import subprocess
import time
from contextlib import contextmanager

import pytest
from harness import PATIENCE_SECONDS, TREADLE, Program, environment
from loss_fitting import read_trace

ALWAYS = ("--checkpoint", "saved", "--checkpoint-every", 1e-9)
REQUEUED = ("--checkpoint", "saved", "--restart", "saved")
# Cutting planes without a line search close such a gap only after very many iterations.
ENDLESS = ("-s", 3, "-c", 100, "--solver", "plain-bundle", "--gap", 1e-15, "--max-iterations", 10**9)


def first_objective(trace_path):
    trace = read_trace(trace_path)
    return trace["objective"][trace["iteration"] == 0].sum()


def wait_for(is_true, process):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_true():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def started(*words):
    with subprocess.Popen(
        [str(word) for word in words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=environment(),
        preexec_fn=lambda: [signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGHUP)],
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def assert_resumes(program, *options):
    """From "saved", to the optimum of ENDLESS."""
    words = ("train", "-s", 3, "-c", 100, *options, "data", "model")
    cold = Program(TREADLE).json(*words, "--solver", "lagrangian", "--trace", "cold")
    resumed = program.json(*words, *REQUEUED, "--trace", "resumed")
    assert first_objective("resumed") <= first_objective("cold")
    assert resumed["converged"] is True
    assert resumed["objective"] == pytest.approx(cold["objective"], rel=1e-3)
