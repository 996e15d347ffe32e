"""Searches for the generating vector of the lattice sequence, and prints src/integrate/qmc/lattice_vector.inc.

The search goes component by component. Each is chosen among all odd numbers below 2^24, so that the lattices of 2^10
to 2^24 points are all good by the weighted criterion P2. The odd residues of 2^m are the powers of 5 and their
negatives, and in that order the criterion of every candidate at once is a circular correlation. It takes two minutes.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 128
FIRST_LEVEL, LAST_LEVEL = 10, 24
PER_LINE = 5

Reals = NDArray[np.float64]


def weight(axis: int) -> float:
    """Falls slowly, since a late variable may matter as much as an early one, but enough to favour low orders."""
    return min(0.2, 0.6 / (axis + 1))


def powers_of_five() -> NDArray[np.int64]:
    powers = np.ones(1, dtype=np.int64)
    while len(powers) < 2 ** (LAST_LEVEL - 2):
        powers = np.concatenate([powers, powers * pow(5, len(powers), 2**LAST_LEVEL) % 2**LAST_LEVEL])
    return powers


class Level:
    """The points that the lattice of 2^level has and the one before lacks, less their mirror images."""

    def __init__(self, level: int, powers: NDArray[np.int64]) -> None:
        x = powers[: 2 ** max(level - 2, 0)] % 2**level / 2**level
        self.copies = 2 if level >= 2 else 1
        self.kernel: Reals = 2 * np.pi**2 * (x * x - x + 1 / 6)
        self.spectrum = np.fft.rfft(self.kernel)
        self.excess: Reals = np.zeros_like(x)  # the product over the chosen components, less 1

    def sums(self) -> Reals:
        correlation = np.fft.irfft(np.conj(np.fft.rfft(self.excess)) * self.spectrum, max(len(self.kernel), 2))
        return self.copies * correlation if len(self.kernel) > 1 else self.copies * self.excess * self.kernel

    def include(self, exponent: int, axis: int) -> None:
        self.excess += weight(axis) * np.roll(self.kernel, -exponent) * (1 + self.excess)


def best_exponent(levels: list[Level]) -> int:
    """Of the candidate whose additions to the criterion, each relative to the best at its level, have the least sum."""
    sums: Reals = np.zeros(1)
    score: Reals = np.zeros(1)
    for m, level in enumerate(levels):
        more = level.sums()
        sums = np.tile(sums, len(more) // len(sums)) + more
        score = np.tile(score, len(more) // len(score))
        if m >= FIRST_LEVEL:
            addition = sums + np.pi**2 / 3 / 2**m
            score += addition / addition.min()
    return int(score.argmin())


def high_bits(axis: int) -> int:
    """Larger lattices are beyond the search, and extend the last at random."""
    return int.from_bytes(hashlib.sha256(bytes([axis])).digest()[: (64 - LAST_LEVEL) // 8], "big") << LAST_LEVEL


def main() -> None:
    powers = powers_of_five()
    levels = [Level(m, powers) for m in range(LAST_LEVEL + 1)]
    print("/* Written by scripts/lattice_vector.py. */\n// clang-format off")
    for axis in range(DIMENSIONS):
        exponent = best_exponent(levels) if axis else 0
        for level in levels:
            level.include(exponent, axis)
        ends_line = axis % PER_LINE == PER_LINE - 1 or axis == DIMENSIONS - 1
        print(f"0x{high_bits(axis) | int(powers[exponent]):016x},", end="\n" if ends_line else " ", flush=True)


if __name__ == "__main__":
    main()
