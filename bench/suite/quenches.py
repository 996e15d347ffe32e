"""Two hot steel boxes that cool through every face, and their exact temperatures as products of series."""

import math
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from suite.cases import FailureError

CONDUCTIVITY, DENSITY, HEAT_CAPACITY = 40.0, 8000.0, 500.0
DIFFUSIVITY = CONDUCTIVITY / (DENSITY * HEAT_CAPACITY)
INITIAL, AMBIENT = 500.0, 20.0
TERMS = 20  # the last is below 1e-100


@dataclass(frozen=True)
class Quench:
    title: str
    size: tuple[float, ...]
    transfer: float | None  # without one, the faces are at the ambient temperature
    time: float

    def cells(self, along_x: int) -> list[int]:
        """They are squares or cubes."""
        return [round(along_x * length / self.size[0]) for length in self.size]

    def stable_steps(self, along_x: int) -> float:
        """The fewest that Euler's method can take."""
        return self.time * 2 * len(self.size) * DIFFUSIVITY * (along_x / self.size[0]) ** 2

    def options(self, along_x: int) -> list[str | float]:
        """For `treadle heat`."""
        faces = f"fixed:{AMBIENT}" if self.transfer is None else f"convection:{self.transfer}:{AMBIENT}"
        grid = ["--size", ",".join(map(str, self.size)), "--cells", ",".join(map(str, self.cells(along_x)))]
        material: list[str | float] = ["--conductivity", CONDUCTIVITY, "--density", DENSITY]
        material += ["--heat-capacity", HEAT_CAPACITY]
        return [*grid, *material, "--initial", INITIAL, "--faces", faces, "--time", self.time]

    def exact(self, places: list[NDArray[np.float64]]) -> NDArray[np.float64]:
        """On a lattice, given by its places along each axis. The last index is x's."""
        factors = [self._slab(length / 2, along - length / 2) for length, along in zip(self.size, places, strict=True)]
        return AMBIENT + (INITIAL - AMBIENT) * reduce(np.multiply.outer, reversed(factors))

    def error(self, along_x: int, path: Path) -> float:
        """The largest of any cell in a .npy file."""
        pairs = zip(self.size, self.cells(along_x), strict=True)
        exact, found = self.exact([(np.arange(count) + 0.5) * length / count for length, count in pairs]), np.load(path)
        if found.shape != exact.shape:
            raise FailureError(f"{path} has the shape {found.shape}, not {exact.shape}")
        return float(np.max(np.abs(found - exact)))

    def _slab(self, half: float, from_centre: NDArray[np.float64]) -> NDArray[np.float64]:
        roots = (np.arange(TERMS) + 0.5) * math.pi
        if self.transfer is not None:
            biot = self.transfer * half / CONDUCTIVITY
            brackets = zip(roots - math.pi / 2, roots, strict=True)
            roots = np.array([brentq(lambda z: z * math.sin(z) - biot * math.cos(z), *ends) for ends in brackets])
        weights = 4 * np.sin(roots) / (2 * roots + np.sin(2 * roots))
        decays = np.exp(-(roots**2) * DIFFUSIVITY * self.time / half**2)
        return np.asarray(np.cos(np.outer(from_centre / half, roots)) @ (weights * decays))


PLATE = Quench("plate with cold edges", (0.1, 0.2), None, 100)
CUBE = Quench("quenched cube", (0.1, 0.1, 0.1), 800, 125)
