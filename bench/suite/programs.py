"""Runs and times other programs, Treadle and its baselines alike."""

import json
import os
import shlex
import statistics
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from suite import stopwatch
from suite.cases import FailureError, OvertimeError, UnavailableError
from suite.settings import Settings

Command = Sequence[str | float | Path]

# Repeating stops at the first of these that is reached: (runs, seconds spent).
ENOUGH = ((7, 0.0), (3, 1.0), (1, 6.0))


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str

    @property
    def report(self) -> dict[str, Any]:
        report: dict[str, Any] = json.loads(self.output)
        return report


@dataclass(frozen=True)
class Timing:
    runs: list[Run]

    @property
    def median(self) -> Run:
        """Of an even number, the slower of the middle two."""
        seconds = statistics.median_high(self.seconds)
        return self.runs[self.seconds.index(seconds)]

    @property
    def seconds(self) -> list[float]:
        return [run.seconds for run in self.runs]

    @property
    def is_enough(self) -> bool:
        return any(len(self.runs) >= runs and sum(self.seconds) >= seconds for runs, seconds in ENOUGH)


def built(settings: Settings, name: str) -> Path:
    program = settings.build / name
    if not program.exists():
        raise UnavailableError(f"{program} is not built")
    return program


def run_once(
    settings: Settings,
    command: Command,
    cores: int | None = None,
    tolerated_status: int = 0,
    variables: Mapping[str, str] | None = None,
) -> Run:
    """Pinned to `cores` cores, or to as many as there are threads. `variables` are added to the environment."""
    words = [str(word) for word in command]
    launcher = [sys.executable, "-I", "-S", stopwatch.__file__, str(settings.timeout), str(cores or settings.threads)]
    environment = {**os.environ, **(variables or {})}
    watched = subprocess.run(
        [*launcher, str(tolerated_status), *words], env=environment, capture_output=True, text=True, check=False
    )
    if watched.returncode != 0:
        error = OvertimeError if watched.stderr.startswith(stopwatch.OVERTIME) else FailureError
        raise error(f"{shlex.join(words)}: {watched.stderr.strip()}")
    return Run(**json.loads(watched.stdout))


def time_command(settings: Settings, command: Command, source: Path, result: Path, cores: int | None = None) -> Timing:
    """Times a command that reads `source` and writes `result`."""
    _bring_into_page_cache(source)
    timing = Timing([])
    while not timing.is_enough:
        result.unlink(missing_ok=True)  # or the run would pay for freeing the last one's file
        timing.runs.append(run_once(settings, command, cores))
    return timing


def _bring_into_page_cache(path: Path) -> None:
    buffer = bytearray(1 << 20)
    with path.open("rb", buffering=0) as file:
        while file.readinto(buffer):
            pass
