"""Runs treadle-mpi under Open MPI's launcher. A launch takes a third of a second, so each test makes few."""

import shutil
from functools import cache
from pathlib import Path

import pytest
from harness import BUILD, TREADLE, Program, parse_json

TREADLE_MPI = BUILD / "treadle-mpi"
SETTINGS = (
    "OMPI_ALLOW_RUN_AS_ROOT=1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    "OMPI_MCA_rmaps_base_oversubscribe=1",
    "OMPI_MCA_hwloc_base_binding_policy=none",
    "OMPI_MCA_mpi_yield_when_idle=1",  # other tests share the cores
    "OMP_WAIT_POLICY=passive",
    "OMPI_MCA_pml=ob1",  # with the next four, spares the search for networks and devices
    "OMPI_MCA_btl=self,vader",
    "OMPI_MCA_osc=sm",
    "OMPI_MCA_btl_vader_single_copy_mechanism=none",
    "HWLOC_COMPONENTS=-gl,-opencl",
    "OMPI_MCA_orte_execute_quiet=1",  # the launcher adds no words to a failure
    "OMPI_MCA_odls_base_sigkill_timeout=0",  # nor waits after it
)


@cache
def has_mpi():
    return TREADLE_MPI.exists() and bool(shutil.which("mpirun")) and "Open MPI" in Program("mpirun")("--version").stdout


def launcher():
    if not has_mpi():
        pytest.skip("treadle-mpi is not built, or Open MPI's mpirun is absent")
    return Program("env", *SETTINGS, "mpirun")


def on_ranks(count):
    return Program(*launcher().words, "-n", count, TREADLE_MPI)


def header(path):
    """What a model says before its weights."""
    return Path(path).read_text().split("\nw\n")[0]


def assert_trains_alike(ranks, *options, data="data", whole="data", device="cpu"):
    """On the ranks, and in one process on `whole`. Each bounds the other's objective. Returns the ranks' report."""
    shared = on_ranks(ranks)("train", "--json", "--device", device, *options, data, "model")
    alone = Program(TREADLE).json("train", "--device", "cpu", *options, whole, "alone")
    report = parse_json(shared.stdout)
    assert (report["ranks"], report["converged"], alone["converged"]) == (ranks, True, True), shared.stderr
    for key in ("rows", "columns", "entries", "loss", "cost"):
        assert report[key] == alone[key]
    for first, second in ((report, alone), (alone, report)):
        assert first["lower_bound"] <= second["objective"] + 1e-12 * abs(second["objective"])
    assert header("model") == header("alone")
    return report
