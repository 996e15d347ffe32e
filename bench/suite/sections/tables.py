"""Reading CSV against pandas.read_csv with its C engine, and how reading grows with the rows, on every core allowed.

Treadle's time is the `read` that `treadle train` reports, and that of pandas is the call's. pandas wrote the tables,
and reads their text columns as categories. Each is the best of five, taken in turns, and the counts of rows and of
entries must agree. Memory is the peak of the whole command, which stops at a loose gap.
"""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from suite import treadle
from suite.cases import Case, FailureError, Measurement, UnavailableError, shared, times_as_long, times_faster
from suite.programs import Run, run_once
from suite.settings import Settings

ROWS, NUMBERS, RUNS, GROWTH = 500_000, 20, 5, 10
CATEGORIES = {"label": 3, "town": 1000, "kind": 20, "day": 7}


def cases(settings: Settings) -> Iterator[Case]:
    for kind in ("numbers", "text"):
        yield Case(f"reading CSV, {kind}", times_faster(3), partial(_race, settings, kind))
    for kind, title in (("numbers", "CSV, numbers"), ("text", "CSV, text"), ("libsvm", "LIBSVM")):
        for figure, unit in (("time", "s"), ("memory", "MB")):
            yield Case(
                f"ten times the rows of {title}, {figure}", times_as_long(12), partial(_grow, settings, kind, unit)
            )


def _pandas() -> Any:
    try:
        import pandas
    except ImportError as error:
        raise UnavailableError("pandas is not installed") from error
    return pandas


@shared
def _write(settings: Settings, kind: str, repeats: int) -> Path:
    """A tenth of the rows, so many times over."""
    rows, random = max(settings.scaled(ROWS) // GROWTH, 100), np.random.default_rng(0)
    columns: dict[str, object] = {"label": random.integers(2, size=rows)}
    if kind == "text":
        for name, count in CATEGORIES.items():
            columns[name] = np.char.add(f"{name} ", random.integers(count, size=rows).astype(str))
    for number in range(1 + NUMBERS - len(columns)):
        columns[f"x{number}"] = random.normal(size=rows).round(6)
    header, body = _pandas().DataFrame(columns).to_csv(index=False).split("\n", 1)
    if kind == "libsvm":
        lines = (enumerate(line.split(",")) for line in body.splitlines())
        header, body = "", "".join(" ".join(f"{i}:{x}" if i else x for i, x in line) + "\n" for line in lines)
    path = settings.scratch / f"{kind}-{repeats}"
    path.write_text(f"{header}\n{body * repeats}")
    return path


def _read(settings: Settings, kind: str, repeats: int) -> Run:
    options = [f"--categorical={name}" for name in CATEGORIES if kind == "text" and name != "label"]
    command = [*treadle.command(settings, "train", "cpu", None), "-s", 0, "--gap", 0.5, *options]
    return run_once(settings, [*command, _write(settings, kind, repeats), settings.scratch / "model"])


def _race(settings: Settings, kind: str) -> Measurement:
    path, pandas = _write(settings, kind, GROWTH), _pandas()
    types = dict.fromkeys(CATEGORIES, "category") if kind == "text" else None
    ours, theirs = [], []
    for _ in range(RUNS):
        report = _read(settings, kind, GROWTH).report
        ours.append(report["seconds"]["read"])
        started = time.perf_counter()
        frame = pandas.read_csv(path, engine="c", dtype=types)
        theirs.append(time.perf_counter() - started)
    if (report["rows"], report["entries"]) != (len(frame), (frame.drop(columns="label") != 0).to_numpy().sum()):
        raise FailureError("Treadle's rows are not those of pandas")
    note = f"{path.stat().st_size / 1e6:.0f} MB on {settings.threads} cores; pandas {pandas.__version__}"
    return Measurement(min(ours), min(theirs), "s", note, {"treadle": ours, "pandas": theirs})


@shared
def _runs(settings: Settings, kind: str) -> list[tuple[Run, Run]]:
    return [(_read(settings, kind, GROWTH), _read(settings, kind, 1)) for _ in range(RUNS)]


def _grow(settings: Settings, kind: str, unit: str) -> Measurement:
    long, short = (
        [run.report["seconds"]["read"] if unit == "s" else run.peak_bytes / 1e6 for run in runs]
        for runs in zip(*_runs(settings, kind), strict=True)
    )
    return Measurement(min(long), min(short), unit, "against a tenth of the rows", {"long": long, "short": short})
