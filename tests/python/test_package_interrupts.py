"""Ctrl-C and the GIL. The jobs would last for years, and run in a child so that one that will not stop can be ended."""

import os
import sys

from harness import Program

# A second thread sends the signal once the main one is inside the library. It can do so only if the GIL is released:
# the switch interval is too long for Python to take the GIL from a thread, even in a callback.
SCRIPT = """
import math, os, signal, sys, threading, time
import numpy as np
import treadle
from treadle._c import heat, integrate, reading

device, *jobs = sys.argv[1:]
entered = threading.Event()
sys.setswitchinterval(1e6)
signal.signal(signal.SIGINT, signal.default_int_handler)


def watch(module, name):
    function = getattr(module, name)
    setattr(module, name, lambda *arguments: entered.set() or function(*arguments))


def interrupt():
    while entered.wait():
        entered.clear()
        time.sleep(0.05 if device == "cpu" else 1)  # by when a GPU has usually begun
        os.kill(os.getpid(), signal.SIGINT)


def read_a_silent_pipe():
    # Through the library itself, since load_svmlight_file would wait for a pipe in Python.
    with open(os.pipe()[0], "rb") as pipe:
        treadle._svmlight._read_with_library(pipe, False, None)


for module, name in [(heat, "heat_run"), (integrate, "integrate"), (integrate, "integrate_sweep")]:
    watch(module, name)
watch(reading, "dataset_read")
threading.Thread(target=interrupt, daemon=True).start()
for job in jobs:
    try:
        eval(compile(job, "job", "eval"))  # of a bare string, Python would remember the interrupt, and die of it
    except KeyboardInterrupt:
        print(job, flush=True)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
entered.set = lambda: None
print(treadle.integrate("2*x", 0, 3, device=device).status, treadle.heat(size=1, steps=3, device=device).steps)
"""

ON_EITHER_DEVICE = [
    "treadle.integrate('sin(x)', 0, 1, rule='midpoint', intervals=2**52, device=device)",
    "treadle.heat(size=(1, 1), cells=64, xmin='fixed:1', steps=2**50, device=device)",
]
ON_THE_CPU = [
    "treadle.integrate('sin(1e9*x*y)', (0, 1), (0, 1), rule='qmc', max_seconds=None, device=device)",
    "treadle.integrate('a*x', 0, 1, parameters={'a': range(99)}, rule='midpoint', intervals=2**52, device=device)",
    "treadle.integrate(math.sin, 0, 1, rule='midpoint', intervals=2**52)",
    "treadle.integrate(np.sin, 0, 1, rule='midpoint', intervals=2**52, vectorized=True)",
    "treadle.integrate(lambda x: time.sleep(1e8), 0, 1)",
    "treadle.heat(size=(1, 1), cells=64, xmin='fixed:1', steps=2**50, dt=1e-3, method='implicit', device=device)",
    "read_a_silent_pipe()",
]


def test_ctrl_c_from_another_thread_stops_each_job_and_leaves_the_package_working(device):
    jobs = ON_EITHER_DEVICE + (ON_THE_CPU if device == "cpu" else [])
    result = Program(sys.executable, "-c", SCRIPT)(device, *jobs, env={"PYTHONPATH": os.pathsep.join(sys.path)})
    assert result.stdout.splitlines() == [*jobs, "converged 3"]
    assert result.stderr == ""
