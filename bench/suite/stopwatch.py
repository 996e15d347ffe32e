"""Runs one command and prints its wall time, peak memory and output as JSON.

usage: stopwatch.py TIMEOUT CORES TOLERATED_STATUS COMMAND...

It is a process of its own because Linux starts a child's peak memory at its parent's, and this parent is small.
"""

import json
import os
import resource
import signal
import subprocess
import sys
import time

OVERTIME = "still running"


def main() -> None:
    timeout, cores, tolerated_status, *command = sys.argv[1:]
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
    # subprocess's own timeout polls, which would blur the time. It kills the child on any exception.
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"{OVERTIME} after {timeout} s"))
    signal.alarm(int(timeout))
    started = time.perf_counter()
    try:
        child = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
    except OSError as error:
        sys.exit(error.strerror)
    seconds = time.perf_counter() - started
    if child.returncode not in (0, int(tolerated_status)):
        sys.exit(f"exit status {child.returncode}: {child.stderr or child.stdout}")
    peak_bytes = 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(json.dumps({"seconds": seconds, "peak_bytes": peak_bytes, "output": child.stdout}))


if __name__ == "__main__":
    main()
