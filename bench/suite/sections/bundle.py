"""The bundle method, with C = 1 and no bias. Times are on the GPU and the rcv1-shaped set.

An iteration's time is the median, in --trace, of those that hold 45 to 55 planes. Its two products are Xw in float and
X'r in double, as treadle-bench-products times them. A solve's time is the best `solve` that five fresh processes
report; one CPU core runs once, and plain BMRM in CuPy (bench/cupy_bmrm.py) is warmed up first. A formula's first run
fills the kernel cache, and is shown apart. Iterations are counted on the GPU if there is one, and otherwise on the CPU;
a9a is data/libsvm/a9a.train in the folder that TREADLE_SHARED names.

Every objective is recomputed from its model, and neither side's lower bound may exceed the other's objective.
"""

import importlib.util
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from suite import bundles, datasets, judge, treadle
from suite.bundles import Bracket, Fit
from suite.cases import Case, Measurement, UnavailableError, shared, times_as_long, times_faster
from suite.programs import Command, run_once
from suite.sections import products
from suite.settings import Settings

BASELINE = Path(__file__).resolve().parents[2] / "cupy_bmrm.py"
GAPS = {"bundle": 1e-3, "plain-bundle": 1e-3, "newton": 1e-4}  # the defaults
RUNS = 5
PLANES = range(45, 56)
LONG_FIT = ("--gap", 1e-9, "--max-iterations", 150)  # goes on until it holds that many planes
RISKS = {"hinge": bundles.hinge, "logistic": bundles.logistic, "roc-area": bundles.roc_area}
FORMULAS = {"hinge": "max(0, 1 - y*f)", "logistic": "log(1 + exp(-y*f))"}


def cases(settings: Settings) -> Iterator[Case]:
    yield Case("hinge iteration, against its products", times_as_long(3), partial(_against_products, settings))
    yield Case("hinge solve, against one CPU core", times_faster(50), partial(_against_one_core, settings))
    yield Case("hinge solve, against plain BMRM in CuPy", times_faster(5), partial(_against_cupy, settings))
    for name in ("a9a", "gcide"):
        yield Case(f"line search against none, {name}", times_faster(2), partial(_against_plain, settings, name))
    yield Case("ROC-area iteration, against hinge", times_as_long(2), partial(_roc_against_hinge, settings))
    for loss, solver in (("hinge", "bundle"), ("logistic", "bundle"), ("logistic", "newton")):
        title = f"{loss} as a formula, {solver}"
        yield Case(title, times_as_long(1.15), partial(_formula_against_built_in, settings, loss, solver))


def _rcv1(settings: Settings) -> datasets.DataSet:
    treadle.require_gpu(settings)
    return datasets.shaped(settings, "rcv1")


@shared
def _solve(settings: Settings, loss: str, solver: str) -> Fit:
    options = ("--loss", loss, "--solver", solver)
    return bundles.fit(settings, _rcv1(settings), RISKS[loss], options, "gpu", RUNS).require_within(GAPS[solver])


@shared
def _iteration_milliseconds(settings: Settings, loss: str) -> float:
    trace = settings.scratch / "trace.csv"
    options = ("--loss", loss, "--solver", "bundle", *LONG_FIT, "--trace", trace)
    bundles.fit(settings, _rcv1(settings), RISKS[loss], options, "gpu")
    return bundles.iteration_milliseconds(trace, PLANES)


def _against_products(settings: Settings) -> Measurement:
    ours = _iteration_milliseconds(settings, "hinge")
    timed = {case["precision"]: case for case in products.report(settings, "rcv1")["cases"] if case["columns"] == 1}
    forward, back = timed["float"]["treadle_ms"][0], timed["double"]["treadle_ms"][1]
    note = f"{ours / (forward + back):.2f} times the products, which take {forward:.3f} + {back:.3f} ms"
    return Measurement(ours, forward + back, "ms", note)


def _roc_against_hinge(settings: Settings) -> Measurement:
    ours, hinge = (_iteration_milliseconds(settings, loss) for loss in ("roc-area", "hinge"))
    return Measurement(ours, hinge, "ms", f"{ours / hinge:.2f} times as long")


def _against_one_core(settings: Settings) -> Measurement:
    ours, options = _solve(settings, "hinge", "bundle"), ("--loss", "hinge", "--solver", "bundle")
    theirs = bundles.fit(settings, _rcv1(settings), bundles.hinge, options, "cpu", cores=1)
    ours.bracket.require_overlap(theirs.require_within(GAPS["bundle"]).bracket)
    details = {"runs": ours.reports, "baseline": theirs.reports}
    return Measurement(ours.seconds, theirs.seconds, "s", f"{ours}. One core: {theirs}", details)


def _against_cupy(settings: Settings) -> Measurement:
    data, weights = _rcv1(settings), settings.scratch / "cupy.npy"
    if importlib.util.find_spec("cupy") is None:
        raise UnavailableError("CuPy is not installed")
    ours = _solve(settings, "hinge", "bundle")
    command: Command = [sys.executable, BASELINE, data.prefix, weights, "--gap", GAPS["bundle"]]
    theirs = run_once(settings, command, variables={"OPENBLAS_NUM_THREADS": "1"}).report  # its matrices are small

    model = judge.Model(np.load(weights)[:, np.newaxis], [1])
    bracket = Bracket(theirs["bound"], bundles.objective(data.arrays, model, bundles.hinge))
    judge.require_at_most("CuPy's recomputed gap", bracket.gap, treadle.GAP_ALLOWANCE * GAPS["bundle"])
    ours.bracket.require_overlap(bracket)
    note = f"{ours}. CuPy: {theirs['iterations']} iterations, with {theirs['dual_seconds']:.3g} s in the dual"
    return Measurement(ours.seconds, min(theirs["seconds"]), "s", note, {"runs": ours.reports, "baseline": theirs})


def _against_plain(settings: Settings, name: str) -> Measurement:
    data = datasets.public(settings, name) if name == "a9a" else datasets.real(settings, name)
    device = "gpu" if treadle.card(settings) else "cpu"
    ours, plain = (
        bundles.fit(settings, data, bundles.hinge, ("--loss", "hinge", "--solver", solver), device)
        for solver in ("bundle", "plain-bundle")
    )
    # If the plain method stops short, its count is too low, which can only hurt the ratio.
    ours.require_within(GAPS["bundle"]).bracket.require_overlap(plain.bracket)
    details = {"runs": ours.reports, "baseline": plain.reports}
    return Measurement(ours.iterations, plain.iterations, "iterations", f"{ours}. Plain: {plain}", details)


def _formula_against_built_in(settings: Settings, loss: str, solver: str) -> Measurement:
    built_in, options = _solve(settings, loss, solver), ("--loss", FORMULAS[loss], "--solver", solver)
    cold, *warm = bundles.fit(settings, _rcv1(settings), RISKS[loss], options, "gpu", 1 + RUNS).reports
    ours = Fit(warm).require_within(GAPS[solver])
    ours.bracket.require_overlap(built_in.bracket)
    first, later = (report["seconds"]["prepare"] + report["seconds"]["solve"] for report in (cold, ours.best))
    note = f"{ours}. Built in: {built_in}. With preparation, {later:.3g} s, or {first:.3g} s on a cold kernel cache"
    details = {"cold": cold, "runs": warm, "baseline": built_in.reports}
    return Measurement(ours.seconds, built_in.seconds, "s", note, details)
