"""Hashed features, with indices up to 2^31, against the same rows with their columns renumbered densely.

The whole of `treadle train -s 0` and of `treadle predict`, on the CPU. Each figure is the least of five runs, taken in
turns, and the predictions must agree.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from suite import treadle
from suite.cases import Case, FailureError, Measurement, shared, times_faster
from suite.programs import Run, run_once
from suite.settings import Settings

ROWS, ROW_ENTRIES, WORDS, SPAN, RUNS = 50_000, 40, 200_000, 2**31 - 2, 5
LEAST_RATIO = 0.5


def cases(settings: Settings) -> Iterator[Case]:
    for verb in ("train", "predict"):
        for figure, unit in (("time", "s"), ("memory", "MB")):
            yield Case(
                f"hashed features, {verb}, {figure}", times_faster(LEAST_RATIO), partial(_measure, settings, verb, unit)
            )


def _write_twins(settings: Settings) -> None:
    random = np.random.default_rng(0)
    words = (WORDS ** random.random((settings.scaled(ROWS), ROW_ENTRIES))).astype(int)  # Zipf's law
    labels = np.where(random.normal(size=WORDS)[words].sum(axis=1) > 0, 1, -1)
    hashed = random.choice(SPAN, WORDS, replace=False)[words]
    for name, columns in (("hashed", hashed), ("dense", np.searchsorted(np.unique(hashed), hashed))):
        with (settings.scratch / name).open("w") as file:
            for label, row in zip(labels, columns.tolist(), strict=True):
                print(label, *(f"{column + 1}:0.25" for column in sorted(set(row))), file=file)


@shared
def _runs(settings: Settings) -> dict[tuple[str, str], list[Run]]:
    _write_twins(settings)
    runs: dict[tuple[str, str], list[Run]] = {}
    for name in ("hashed", "dense") * RUNS:
        data, model, out = (str(settings.scratch / f"{name}{ending}") for ending in ("", ".model", ".out"))
        for verb, words in (("train", ["-s", "0", data, model]), ("predict", [data, model, out])):
            runs.setdefault((verb, name), []).append(
                run_once(settings, [*treadle.command(settings, verb, "cpu", None), *words])
            )
    if (settings.scratch / "hashed.out").read_bytes() != (settings.scratch / "dense.out").read_bytes():
        raise FailureError("the predictions differ")
    return runs


def _measure(settings: Settings, verb: str, unit: str) -> Measurement:
    runs = _runs(settings)
    ours, dense = (
        [run.seconds if unit == "s" else run.peak_bytes / 1e6 for run in runs[verb, name]]
        for name in ("hashed", "dense")
    )
    report = runs["train", "dense"][0].report
    note = f"{report['entries']:,} entries in {report['columns']:,} columns"
    return Measurement(min(ours), min(dense), unit, note, {"hashed": ours, "dense": dense})
