"""Heat diffusion in rods, plates and blocks."""

import os
from collections.abc import Sequence
from contextlib import closing
from ctypes import byref
from typing import Literal

from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from treadle._arguments import finite_array
from treadle._c import heat as c
from treadle._context import borrow_context, owned, warn
from treadle._heat_case import Case
from treadle._heat_result import HeatResult, Recorder, collect

Path = str | os.PathLike[str]
Field = ArrayLike | Path
Texts = str | Sequence[str]

_NOT_KEYS = ("case", "probes", "snapshots", "history", "device", "threads")


def heat(
    case: Path | None = None,
    *,
    size: ArrayLike | None = None,
    cells: ArrayLike | None = None,
    conductivity: Field | None = None,
    density: Field | None = None,
    heat_capacity: Field | None = None,
    diffusivity: Field | None = None,
    initial: Field | None = None,
    source: Field | None = None,
    hold: Texts | None = None,
    temperature_unit: Literal["C", "K"] | None = None,
    faces: Texts | None = None,
    xmin: Texts | None = None,
    xmax: Texts | None = None,
    ymin: Texts | None = None,
    ymax: Texts | None = None,
    zmin: Texts | None = None,
    zmax: Texts | None = None,
    steady: bool | None = None,
    time: float | None = None,
    steps: int | None = None,
    dt: float | None = None,
    method: Literal["auto", "explicit", "implicit"] | None = None,
    rtol: float | None = None,
    precision: Literal["double", "float"] | None = None,
    probes: ArrayLike | None = None,
    estimate_error: bool | None = None,
    snapshots: ArrayLike | None = None,
    history: ArrayLike | None = None,
    output: Path | Sequence[Path] | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    restart: Path | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> HeatResult:
    """Solves rho c dT/dt = div(k grad T) + q in a box of equal cells, with a corner at the origin. Units are SI.

    The parameters are the options of `treadle heat`, which docs/heat.md describes. A run that does not converge is
    still returned, with a ConvergenceWarning.

    Parameters
    ----------
    case : path, optional
        A case file. The other parameters win over it.
    size, cells
        The lengths and the numbers of cells along x, y and z. One number stands for every axis. An array among the
        fields settles the cells.
    conductivity, density, heat_capacity, diffusivity, initial, source
        Each is a number, a formula of x, y and z, an array of shape (nx,), (ny, nx) or (nz, ny, nx), or the path of a
        .npy file. The source's formula may also use t.
    hold : str or list of str
        "REGION:T" keeps the cells where the formula REGION is true at T.
    faces, xmin, xmax, ymin, ymax, zmin, zmax : str or list of str
        "insulated", the default; "fixed:T", "flux:Q", "convection:H:T", "radiation:EMISSIVITY:T" or "periodic".
        Radiation needs `temperature_unit`.
    steady, time, steps, dt, method, rtol, precision
        Give `steady=True`, or `time`, or `steps` and `dt`.
    probes : array of shape (n, dimensions), or (n,) for a rod
        Places at which to report the temperature.
    estimate_error : bool
        Whether to solve on a coarser grid too, to estimate the errors of the probes and of the field.
    snapshots, history : rising times
        When to record the field, and the probes.
    output : path or list of paths
        Files for the final field and the snapshots: .npy, .csv, .vtk, .vti or .png.
    checkpoint, checkpoint_every, restart
        Where to save the state at the end and on Ctrl-C, how often besides, and where to go on from.
    device : "auto", "cpu", "gpu" or "gpu:N"
    threads : int, optional
        The default is every core that the process may use.
    """
    settings = {name: value for name, value in locals().items() if value is not None and name not in _NOT_KEYS}
    places = finite_array("probes", () if probes is None else probes)
    if places.ndim not in (1, 2):
        raise ValueError(f"probes must be a list of places, not of shape {places.shape}")
    with (
        borrow_context(device, threads) as context,
        owned(c.heat_case_destroy) as case_handle,
        owned(c.heat_result_destroy) as result_handle,
        closing(Recorder()) as recorder,
    ):
        problem = Case(context, case_handle, case)
        for name, value in (*settings.items(), *(("probe", place) for place in places)):
            problem.set(name, value)
        problem.settle_cells()
        if snapshots is not None:
            recorder.ask_for_snapshots(problem, snapshots)
        if history is not None:
            recorder.ask_for_history(problem, history)
        context.call(c.heat_run, case_handle, byref(result_handle))
        result = collect(result_handle, recorder)
    if not result.converged:
        warn(f"the heat run did not converge: {result.reason}", ConvergenceWarning)
    return result
