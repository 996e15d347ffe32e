"""The table of integrals with known values, and what it takes to be right. The tests use it too."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

TABLE = Path(__file__).resolve().parents[2] / "tests" / "integrals.tsv"

# The exact values are those of the decimals as written, which a program has only to the nearest double.
ROUNDING = 1e-13

Outcome = Literal["right", "flagged", "silently wrong"]


@dataclass(frozen=True)
class Integral:
    name: str
    formula: str
    ranges: tuple[str, ...]
    exact: float | None  # None if it diverges or is undefined

    @property
    def tolerance(self) -> float:
        """Treadle's default."""
        return 1e-10 if len(self.ranges) == 1 else 1e-6

    def judge(self, value: float | None, converged: bool) -> Outcome:
        if not converged:
            return "flagged"
        if value is None or self.exact is None:
            return "silently wrong"
        allowed = (self.tolerance + ROUNDING) * abs(self.exact) if self.exact else ROUNDING
        return "right" if abs(value - self.exact) <= allowed else "silently wrong"


def read_table(path: Path = TABLE) -> list[Integral]:
    with path.open(newline="") as file:
        return [
            Integral(
                row["name"],
                row["formula"],
                tuple(row["ranges"].split()),
                None if row["exact"] in ("divergent", "undefined") else float(row["exact"]),
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]
