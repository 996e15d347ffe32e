"""Reading compressed LIBSVM text on two cores, against the decompressor alone writing to /dev/null.

The text is the first rows of the rcv1-shaped set, packed at each program's default level. Treadle's time is the `read`
that `treadle train` reports, and the model must be that of the plain text. Each is the best of three, taken in turns.
"""

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from suite import datasets, treadle
from suite.cases import Case, FailureError, Measurement, UnavailableError, times_as_long
from suite.programs import run_once
from suite.settings import Settings

CORES, ROWS, RUNS = 2, 40_000, 3


def cases(settings: Settings) -> Iterator[Case]:
    for program in ("gzip", "bzip2", "xz", "zstd"):
        yield Case(f"reading {program} on {CORES} cores", times_as_long(1.3), partial(_measure, settings, program))


def _packed(text: Path, program: str) -> Path:
    if not shutil.which(program):
        raise UnavailableError(f"{program} is not installed")
    packed = text.with_suffix(f".{program}")
    if not packed.exists():
        packed.write_bytes(subprocess.run([program, "-c", text], stdout=subprocess.PIPE, check=True).stdout)
    return packed


def _read_seconds(settings: Settings, source: Path, model: Path) -> float:
    command = [*treadle.command(settings, "train", "cpu", CORES), "-s", 0, "--gap", 0.5, source, model]
    return float(run_once(settings, command, CORES).report["seconds"]["read"])


def _measure(settings: Settings, program: str) -> Measurement:
    text = datasets.shaped(settings, "rcv1", ROWS).train
    packed, models = _packed(text, program), (settings.scratch / "packed.model", settings.scratch / "plain.model")
    ours, plain, theirs = [], [], []
    for _ in range(RUNS):
        ours.append(_read_seconds(settings, packed, models[0]))
        plain.append(_read_seconds(settings, text, models[1]))
        theirs.append(run_once(settings, ["sh", "-c", f'exec {program} -dc <"$0" >/dev/null', packed], CORES).seconds)
    if models[0].read_bytes() != models[1].read_bytes():
        raise FailureError("the model is not that of the plain text")
    sizes = f"{packed.stat().st_size / 1e6:.0f} MB of {text.stat().st_size / 1e6:.0f}"
    details = {"treadle": ours, "plain": plain, program: theirs}
    return Measurement(min(ours), min(theirs), "s", f"{sizes}; the plain text takes {min(plain):.3f} s", details)
