"""Finds the build and runs its programs."""

import json
import os
import resource
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TREADLE_BUILD", ROOT / "build")).resolve()
SHARED = Path(os.environ.get("TREADLE_SHARED", ROOT.parent / "shared")).resolve()
TREADLE = BUILD / "treadle"
PATIENCE_SECONDS = 300  # only so that a hang ends


def parse_json(text):
    """Parses one JSON object, refusing the NaN and Infinity that Python would let through."""

    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    parsed = json.loads(text, parse_constant=refuse)
    assert isinstance(parsed, dict)
    return parsed


def environment(**changes):
    """This process's environment, without the settings that would change the command's defaults."""
    kept = {name: value for name, value in os.environ.items() if name not in ("TREADLE_DEVICE", "TREADLE_THREADS")}
    return kept | changes


def capped(megabytes):
    """Options for a call that runs as under `ulimit -v`, which leaves no room for CUDA. Idle threads sleep."""
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20)),
        "env": {"TREADLE_DEVICE": "cpu", "OMP_WAIT_POLICY": "passive"},
    }


class Program:
    """A command line, to which each call adds arguments."""

    def __init__(self, *words):
        self.words = words

    def __call__(self, *arguments, status=0, env=None, **options):
        """Runs it and checks the exit status, or set of them. `env` adds variables; the rest go to subprocess.run."""
        command = [os.fsdecode(word) if isinstance(word, bytes) else str(word) for word in (*self.words, *arguments)]
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "errors": "replace"}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        result = subprocess.run(
            command, env=environment(**(env or {})), timeout=PATIENCE_SECONDS, check=False, **(defaults | options)
        )
        allowed = status if isinstance(status, set) else {status}
        assert result.returncode in allowed, f"{command} exited with {result.returncode}: {result.stderr}"
        return result

    def json(self, *arguments, **options):
        """Runs it with --json and returns the object."""
        return parse_json(self(*arguments, "--json", **options).stdout)

    def refuses(self, *arguments, **options):
        """Checks for exit status 1, one line on standard error and no output, and returns that line."""
        result = self(*arguments, status=1, **options)
        assert not result.stdout
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr
