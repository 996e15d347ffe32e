"""What a heat run gives back, as NumPy's arrays."""

import math
from ctypes import byref, c_double, c_void_p
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treadle._arguments import finite_array
from treadle._c import heat as c
from treadle._context import from_c
from treadle._heat_case import FACES, Case

Doubles = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Series:
    """`temperatures[i]` is at `times[i]`."""

    times: Doubles
    temperatures: Doubles


@dataclass(frozen=True, eq=False)
class HeatResult:
    """Heat is positive into the body: for each square metre of a rod's section, or each metre of a plate's depth."""

    temperature: Doubles = field(repr=False)  # of each cell at the end: (nx,), (ny, nx) or (nz, ny, nx)
    centres: tuple[Doubles, ...] = field(repr=False)  # of the cells, along x, y and z
    size: tuple[float, ...]
    cells: tuple[int, ...]
    probes: Doubles
    probe_errors: Doubles | None  # this and the next need estimate_error
    field_error: float | None
    converged: bool
    reason: str | None
    method: str
    device: str
    time: float
    steps: int
    dt: float  # of the last step
    stable_dt: float
    iterations: int
    residual: float
    energy: float
    initial_energy: float
    flows: dict[str, float]  # watts at the end, for each face, "source" and "held"
    heats: dict[str, float]  # joules since time 0, likewise
    imbalance: float
    seconds: dict[str, float]
    snapshots: Series | None = field(repr=False)  # of the field
    history: Series | None = field(repr=False)  # of the probes


def _times(name: str, given: Any) -> Doubles:
    times = finite_array(name, given)
    if isinstance(given, bool) or times.ndim > 1 or times.size == 0:
        raise ValueError(f"{name} must be a list of times, not {given!r}")
    return times.reshape(-1)


class Recorder:
    """The library gives snapshots and histories only as files, so they pass through a temporary folder."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._snapshot_times: Doubles | None = None
        self._has_history = False

    def _path(self, name: str) -> Path:
        self._folder = self._folder or TemporaryDirectory(prefix="treadle-")
        return Path(self._folder.name, name)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def ask_for_snapshots(self, case: Case, times: Any) -> None:
        self._snapshot_times = _times("snapshots", times)
        case.set("snapshots", self._snapshot_times)
        outputs = case.values_of("output")
        case.set("output", self._path("field.npy"))
        if len(case.values_of("output")) <= len(outputs):  # it has replaced a case file's
            case.set("output", outputs)

    def ask_for_history(self, case: Case, times: Any) -> None:
        case.set("history_times", _times("history", times))
        case.set("history", self._path("history.csv"))
        self._has_history = True

    def snapshots(self, shape: tuple[int, ...]) -> Series | None:
        """A run that was restarted, or that failed, lacks some."""
        if self._snapshot_times is None:
            return None
        paths = {int(path.stem.removeprefix("field-")): path for path in self._path("").glob("field-*.npy")}
        fields = np.empty((len(paths), *shape))
        for row, number in enumerate(sorted(paths)):
            fields[row] = np.load(paths[number])
            paths[number].unlink()  # the folder may be in memory
        return Series(self._snapshot_times[sorted(paths)], fields)

    def history(self, probes: int) -> Series | None:
        if not self._has_history:
            return None
        rows = [line.split(",") for line in self._path("history.csv").read_text().splitlines()[1:]]
        table = np.array(rows, np.float64).reshape(-1, 1 + probes)
        return Series(table[:, 0].copy(), table[:, 1:].copy())


def _probe(handle: c_void_p, number: int) -> tuple[float, float]:
    temperature, error = c_double(), c_double()
    c.heat_result_probe(handle, number, None, byref(temperature), byref(error))
    return temperature.value, error.value


def collect(handle: c_void_p, recorder: Recorder) -> HeatResult:
    report = c.HeatReport()
    c.heat_result_report(handle, byref(report))
    size, cells = tuple(report.lengths[: report.dimensions]), tuple(report.cells[: report.dimensions])
    temperature = np.empty(cells[::-1])
    c.heat_result_cells(handle, temperature.ctypes.data)
    probes = [_probe(handle, number) for number in range(report.probe_count)]
    has_errors, faces = not math.isnan(report.field_error), FACES[: 2 * report.dimensions]

    def ledger(at_faces: Any, source: float, held: float) -> dict[str, float]:
        return {**dict(zip(faces, at_faces, strict=False)), "source": source, "held": held}

    return HeatResult(
        temperature=temperature,
        centres=tuple((np.arange(count) + 0.5) * (length / count) for length, count in zip(size, cells, strict=True)),
        size=size,
        cells=cells,
        probes=np.array([value for value, _ in probes]),
        probe_errors=np.array([error for _, error in probes]) if has_errors else None,
        field_error=report.field_error if has_errors else None,
        converged=report.converged,
        reason=from_c(report.reason) or None,
        method=from_c(report.method),
        device=from_c(report.device),
        time=report.time,
        steps=report.steps,
        dt=report.step,
        stable_dt=report.stable_step,
        iterations=report.iterations,
        residual=report.residual,
        energy=report.energy,
        initial_energy=report.initial_energy,
        flows=ledger(report.face_flows, report.source_flow, report.held_flow),
        heats=ledger(report.face_heats, report.source_heat, report.held_heat),
        imbalance=report.imbalance,
        seconds={"prepare": report.prepare_seconds, "solve": report.solve_seconds, "write": report.write_seconds},
        snapshots=recorder.snapshots(temperature.shape),
        history=recorder.history(report.probe_count),
    )
